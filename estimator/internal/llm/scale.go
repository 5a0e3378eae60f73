package llm

import (
	"math"
	"strings"

	"pointbot/estimator/points"
)

// This file holds the methods that the templates call to describe the team's scale.

// stretch maps a step from one scale to another, given how many values each has. The first
// step stays the first, the last stays the last, and the others are spread evenly.
func stretch(step, fromSteps, toSteps int) int {
	return int(math.Round(float64(step*(toSteps-1)) / float64(fromSteps-1)))
}

// Level is a value of the scale that a prompt describes.
type Level struct {
	// Value is the number, with its name if it has one, as in "5 (L)".
	Value string
	// Size chooses one of the templates' seven descriptions, from 0 (trivial) to 6 (system-wide).
	Size int
}

// Levels returns the values to describe: all of a short scale, and seven of a long one.
func (s PromptSettings) Levels() []Level {
	count := min(s.Scale.Len(), points.Steps)
	levels := make([]Level, count)
	for i := range levels {
		value := s.Scale.At(stretch(i, count, s.Scale.Len()))
		levels[i].Value = value.String()
		if s.Scale.HasNames() {
			levels[i].Value += " (" + s.Scale.Name(value) + ")"
		}
		// Each level covers an equal part of the seven descriptions, and gets the one in the
		// middle of its part. So three levels get the descriptions 1, 3 and 5.
		levels[i].Size = (2*i + 1) * points.Steps / (2 * count)
	}
	return levels
}

// Numbers lists the scale's values with commas, but with lastSeparator before the last one.
func (s PromptSettings) Numbers(lastSeparator string) string {
	var numbers []string
	for _, value := range s.Scale.Values() {
		numbers = append(numbers, value.String())
	}
	last := len(numbers) - 1
	return strings.Join(numbers[:last], ", ") + lastSeparator + numbers[last]
}

// NumberType is the type of the scale's values in a JSON schema.
func (s PromptSettings) NumberType() string {
	for _, value := range s.Scale.Values() {
		if float64(value) != math.Trunc(float64(value)) {
			return "number"
		}
	}
	return "integer"
}

// ReasoningField is the name of the reply's field for the model's reasons.
func (s PromptSettings) ReasoningField() string {
	if s.Explanation {
		return "explanation"
	}
	return "reasoning"
}
