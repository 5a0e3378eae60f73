package trackers

import (
	"strconv"
	"time"

	"pointbot/estimator/points"
)

// Slot is a place on an issue where the bot reads or writes one value. It is
// either a field or a group of labels, such as the points labels.
type Slot string

// The slots.
const (
	PointsLabel     Slot = "points"
	ConfidenceLabel Slot = "confidence"
	CarbonLabel     Slot = "gco2"
	// PointsField is the team's story points field.
	PointsField Slot = "field"
	// EstimateField is a field that is reserved for the bot. If an issue has one,
	// estimates are written there and not into PointsField.
	EstimateField Slot = "estimate-field"
)

// IsField reports whether s is a field rather than a label.
func (s Slot) IsField() bool { return s == PointsField || s == EstimateField }

// HoldsPoints reports whether the values of s are story points.
func (s Slot) HoldsPoints() bool { return s == PointsLabel || s.IsField() }

// Values returns the values that the bot may write into a label slot. For points
// it uses the default scale. Use Labels.Marks for a project's own scale.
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

// Mark is one value in one slot, such as the label "points/5" or a 5 in the
// story points field.
type Mark struct {
	Slot Slot `json:"slot"`
	// Value is a number as points.Given formats it, a confidence such as "low", or
	// a range of grams of CO2 such as "under-0.1".
	Value string `json:"value"`
	// Label is the label's actual name, such as "sp/3". It is set only if that
	// differs from the name that the bot would write for the value.
	Label string `json:"label,omitempty"`
}

// Points returns the mark's story points, or 0 if it holds something else.
func (m Mark) Points() points.Given {
	if !m.Slot.HoldsPoints() {
		return 0
	}
	number, err := strconv.ParseFloat(m.Value, 64)
	if err != nil {
		return 0
	}
	return points.Given(number)
}

// Change records that a mark was added to an issue or removed from it. Replacing
// a value gives two changes: a removal and then an addition.
type Change struct {
	Mark  Mark
	Added bool
	By    User
	At    time.Time
	// Opening is true if the author added the mark when opening the issue.
	Opening bool
	// LabelID identifies the label even after it is renamed. On a tracker whose
	// labels have no ids it is the label's name. For a field it is empty.
	LabelID string
}
