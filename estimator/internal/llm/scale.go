package llm

import (
	"math"
	"slices"
	"strings"

	"pointbot/estimator/points"
)

// This file has what the templates say of the scale.

// stretch returns the step of a scale of to values that lies where step lies on one of from values.
func stretch(step, from, to int) int {
	return int(math.Round(float64(step*(to-1)) / float64(from-1)))
}

// Level is a value of the scale, with one of the seven descriptions of size in the templates.
type Level struct {
	// Value is the number, with its name if it has one.
	Value string
	Size  int
}

// Levels returns the values to describe: all of a short scale, and seven of a long one.
func (b Brief) Levels() []Level {
	steps := b.Scale.Len()
	levels := make([]Level, min(steps, points.Steps))
	for i := range levels {
		value := b.Scale.At(stretch(i, len(levels), steps))
		// A short scale's ends cover more than the extremes of size.
		levels[i] = Level{Value: value.String(), Size: (2*i + 1) * points.Steps / (2 * len(levels))}
		if b.Scale.HasNames() {
			levels[i].Value += " (" + b.Scale.Name(value) + ")"
		}
	}
	return levels
}

// Numbers lists the scale's values, with last before the last one.
func (b Brief) Numbers(last string) string {
	var numbers []string
	for _, value := range b.Scale.Values() {
		numbers = append(numbers, value.String())
	}
	return strings.Join(numbers[:len(numbers)-1], ", ") + last + numbers[len(numbers)-1]
}

// NumberType is the type of the scale's values in a JSON schema.
func (b Brief) NumberType() string {
	if slices.ContainsFunc(b.Scale.Values(), func(value points.Given) bool { return float64(value) != math.Trunc(float64(value)) }) {
		return "number"
	}
	return "integer"
}

// ReasoningField is the name of the reply's field for the model's reasons.
func (b Brief) ReasoningField() string {
	if b.Explanation {
		return "explanation"
	}
	return "reasoning"
}
