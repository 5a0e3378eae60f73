package trackers

import (
	"regexp"
	"strconv"
	"strings"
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

// Labels spells marks as label names, and reads them back.
type Labels struct {
	// Points is the team's pattern, with {n} for the number: "points/{n}".
	Points string
	// Separator stands between a slot and its value in the other labels.
	Separator string
}

const number = `(\d{1,4}(?:[.,]\d{1,2})?)`

var (
	bareNumber   = regexp.MustCompile(`^` + number + `$`)
	commonPoints = regexp.MustCompile(`^(?:(?:story[ _-]?points?|points?|pts?|sp|estimate)[ /:=_-]*` + number +
		`|` + number + `[ _-]*(?:story[ _-]?points?|points?|pts?|sp))$`)
)

// Values returns the values that the bot may write into a label slot.
func (s Slot) Values() []string {
	switch s {
	case ConfidenceLabel:
		return []string{string(points.Low), string(points.Medium), string(points.High)}
	case CarbonLabel:
		return []string{"under-0.01", "under-0.1", "under-1", "over-1"}
	default:
		values := make([]string, points.Steps)
		for step := range values {
			values[step] = points.At(step).String()
		}
		return values
	}
}

// Name returns the name of the label for mark.
func (l Labels) Name(mark Mark) string {
	switch {
	case mark.Label != "":
		return mark.Label
	case mark.Slot == PointsLabel:
		return strings.Replace(l.Points, "{n}", mark.Value, 1)
	default:
		return string(mark.Slot) + l.Separator + mark.Value
	}
}

// Mark returns the mark that a label stands for, if any. Beside the team's
// pattern it knows the common ones: "sp/3", "3 points", "estimate: 3".
func (l Labels) Mark(name string) (Mark, bool) {
	mark, ok := l.read(strings.ToLower(strings.TrimSpace(name)))
	if ok && !strings.EqualFold(l.Name(mark), name) {
		mark.Label = name
	}
	return mark, ok
}

func (l Labels) read(name string) (Mark, bool) {
	for _, slot := range []Slot{ConfidenceLabel, CarbonLabel} {
		for _, value := range slot.Values() {
			if mark := (Mark{Slot: slot, Value: value}); name == l.Name(mark) {
				return mark, true
			}
		}
	}
	before, after, _ := strings.Cut(strings.ToLower(l.Points), "{n}")
	digits, starts := strings.CutPrefix(name, before)
	digits, ends := strings.CutSuffix(digits, after)
	if !starts || !ends || !bareNumber.MatchString(digits) {
		match := commonPoints.FindStringSubmatch(name)
		if match == nil {
			return Mark{}, false
		}
		digits = match[1] + match[2]
	}
	n, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	return Mark{Slot: PointsLabel, Value: points.Given(n).String()}, err == nil
}
