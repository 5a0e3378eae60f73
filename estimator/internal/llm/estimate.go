package llm

import (
	"regexp"
	"strconv"

	"pointbot/estimator/points"
)

// Answer is a model's estimate of one story. The zero Answer means that it gave none.
type Answer struct {
	// Points is always on the scale.
	Points points.Given
	// Loose says that the model gave a range, or a number off the scale.
	Loose     bool
	Reasoning string
	// Complexity, Effort and Risk are the rubric's factors. All are set, or none.
	Complexity, Effort, Risk points.Given
	// Source is the story's own entry in a rubric reply.
	Source string
}

// These are the keys under which models put their points and their reasons, in order of preference.
var (
	pointsKeys    = []string{"points", "story_points", "storypoints", "predicted_sp", "estimate", "size"}
	reasoningKeys = []string{"reasoning", "explanation"}
)

// Estimate reads the points of one story, from the last JSON object that has them. If no
// object has, it looks for them in the reply's prose.
func (r Reply) Estimate(scale points.Scale) Answer {
	text := r.spoken()
	answered := findObjects(text, func(o object) bool { return o.answer(scale).Points > 0 })
	if len(answered) > 0 {
		return answered[len(answered)-1].answer(scale)
	}
	// Prose is not trusted if it was cut off, or if the model declined with {"points": null}.
	declined := findObjects(text, func(o object) bool { return o.has("points") })
	if r.Cut || len(declined) > 0 {
		return Answer{}
	}
	return readProse(text, scale)
}

// answer reads the object's points and reasoning.
func (o object) answer(scale points.Scale) Answer {
	answer := readPoints(o.text(pointsKeys...), scale)
	answer.Reasoning = o.text(reasoningKeys...)
	return answer
}

// jsonNumber matches a number as JSON writes it, such as "8", "-0.5" or "1e3".
var jsonNumber = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d+)?$`)

// readPoints reads a field that should hold a number, but may hold "8 points" or "5-8".
func readPoints(field string, scale points.Scale) Answer {
	if !jsonNumber.MatchString(field) {
		return readProse(field, scale)
	}
	number, _ := strconv.ParseFloat(field, 64) // A number that is too large comes back as infinity.
	return answerOf(number, scale)
}

// answerOf returns the value on the scale that is nearest to a number.
func answerOf(number float64, scale points.Scale) Answer {
	given := points.Given(number)
	return Answer{Points: scale.Snap(given), Loose: !scale.Has(given)}
}
