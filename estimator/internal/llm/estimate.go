package llm

import (
	"regexp"
	"strconv"

	"pointbot/estimator/points"
)

// Answer is a model's estimate of one story. The zero Answer is none.
type Answer struct {
	Points points.Given
	// Loose says that the model gave a range, or a number off the scale.
	Loose     bool
	Reasoning string
	// The rubric's factors are all set, or none.
	Complexity, Effort, Risk points.Given
	// Source is the story's own entry in a rubric reply.
	Source string
}

// maxReply is how much of a reply is read, from its end: far more than any
// call's limit of tokens lets a model write.
const maxReply = 256 << 10

func (r Reply) spoken() string {
	text := spoken(r.Text)
	return text[max(0, len(text)-maxReply):]
}

// Estimate reads the points of one story. The last JSON object that has them
// wins; prose counts only without one, and only if the model finished it.
func (r Reply) Estimate(scale points.Scale) Answer {
	text := r.spoken()
	if found := objects(text, func(o object) bool { return o.answer(scale).Points > 0 }); len(found) > 0 {
		return found[len(found)-1].answer(scale)
	}
	declined := objects(text, func(o object) bool { return o.has("points") })
	if r.Cut || len(declined) > 0 {
		return Answer{}
	}
	return stated(text, scale)
}

func (o object) answer(scale points.Scale) Answer {
	answer := value(o.text("points", "story_points", "storypoints", "predicted_sp", "estimate", "size"), scale)
	answer.Reasoning = o.text("reasoning", "explanation")
	return answer
}

var jsonNumber = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d+)?$`)

// value reads a field that should hold a number, and may hold "8 points" or "5-8".
func value(field string, scale points.Scale) Answer {
	if jsonNumber.MatchString(field) {
		x, _ := strconv.ParseFloat(field, 64) // One that is too large comes back as infinity.
		return answerOf(x, scale)
	}
	return stated(field, scale)
}

func answerOf(x float64, scale points.Scale) Answer {
	return Answer{Points: scale.Snap(points.Given(x)), Loose: !scale.Has(points.Given(x))}
}
