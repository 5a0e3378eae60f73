package trackers

import (
	"strconv"
	"time"

	"pointbot/estimator/points"
)

// Slot is a place on an issue that holds one value.
type Slot string

// The slots.
const (
	PointsLabel     Slot = "points"
	ConfidenceLabel Slot = "confidence"
	CarbonLabel     Slot = "gco2"
	// PointsField is the team's story points field.
	PointsField Slot = "field"
	// EstimateField is a field that is set aside for the bot. Where an issue
	// has one, estimates go there and not into PointsField.
	EstimateField Slot = "estimate-field"
)

// IsField reports whether s is a field rather than a label.
func (s Slot) IsField() bool { return s == PointsField || s == EstimateField }

// HoldsPoints reports whether the values of s are story points.
func (s Slot) HoldsPoints() bool { return s == PointsLabel || s.IsField() }

// Mark is a value in a slot.
type Mark struct {
	Slot Slot `json:"slot"`
	// Value is a number as points.Given spells it, a confidence, or a band of
	// grams such as "under-0.1".
	Value string `json:"value"`
	// Label is the label's name where it is not the one that the bot would
	// write for the value: "sp/3".
	Label string `json:"label,omitempty"`
}

// Points returns the points that m stands for, or 0.
func (m Mark) Points() points.Given {
	n, err := strconv.ParseFloat(m.Value, 64)
	if err != nil || !m.Slot.HoldsPoints() {
		return 0
	}
	return points.Given(n)
}

// Change is the coming or going of a mark. A replaced value is a removal and
// then an addition.
type Change struct {
	Mark  Mark
	Added bool
	By    User
	At    time.Time
	// Opening says that the issue was opened with the mark, by its author.
	Opening bool
	// LabelID identifies the label through a rename. It is the label's name on a
	// tracker whose labels have no ids, and empty for a field.
	LabelID string
}

// Values returns the values that the bot may write into a label slot. Points
// are those of the default scale; Labels.Marks knows the team's.
func (s Slot) Values() []string { return s.valuesOn(points.Scale{}) }

func (s Slot) valuesOn(scale points.Scale) []string {
	switch s {
	case ConfidenceLabel:
		return []string{string(points.Low), string(points.Medium), string(points.High)}
	case CarbonLabel:
		return []string{"under-0.01", "under-0.1", "under-1", "over-1"}
	default:
		values := make([]string, scale.Len())
		for step := range values {
			values[step] = scale.At(step).String()
		}
		return values
	}
}
