package trackers

import (
	"strings"

	"pointbot/estimator/points"
	"pointbot/internal/planning/pointslabel"
)

// Labels spells marks as label names, and reads them back.
type Labels struct {
	// Points is the team's pattern, with {n} for the number, or for its name on
	// a scale with names: "points/{n}".
	Points string
	// Separator stands between a slot and its value in the other labels.
	Separator string
	Scale     points.Scale
}

// Spelling is how one project writes points.
type Spelling struct {
	// Pattern is as Labels.Points. An empty one stands for the tracker's own.
	Pattern string
	Scale   points.Scale
}

// Speller is a Tracker whose projects can each have their own Spelling.
type Speller interface {
	// SpellWith must be called before the tracker is used.
	SpellWith(spelling func(Project) Spelling)
}

// Marks returns every mark that the bot may write into the label slots.
func (l Labels) Marks(slots ...Slot) []Mark {
	var marks []Mark
	for _, slot := range slots {
		for _, value := range slot.valuesOn(l.Scale) {
			marks = append(marks, Mark{Slot: slot, Value: value})
		}
	}
	return marks
}

// Name returns the name of the label for mark.
func (l Labels) Name(mark Mark) string {
	switch {
	case mark.Label != "":
		return mark.Label
	case mark.Slot == PointsLabel && l.Scale.HasNames():
		return strings.Replace(l.Points, "{n}", l.Scale.Name(mark.Points()), 1)
	case mark.Slot == PointsLabel:
		return strings.Replace(l.Points, "{n}", mark.Value, 1)
	default:
		return string(mark.Slot) + l.Separator + mark.Value
	}
}

// Mark returns the mark that a label stands for, if any. Beside the team's
// pattern it knows the common ones: "sp/3", "3 points", "estimate: 3", "size/M".
func (l Labels) Mark(name string) (Mark, bool) {
	mark, ok := l.read(strings.ToLower(strings.TrimSpace(name)))
	if ok && !strings.EqualFold(l.Name(mark), name) {
		mark.Label = name
	}
	return mark, ok
}

func (l Labels) read(name string) (Mark, bool) {
	for _, mark := range l.Marks(ConfidenceLabel, CarbonLabel) {
		if name == l.Name(mark) {
			return mark, true
		}
	}
	given, ok := l.readPattern(name)
	if !ok {
		given, ok = pointslabel.Read(name, l.Scale)
	}
	if !ok {
		return Mark{}, false
	}
	return Mark{Slot: PointsLabel, Value: given.String()}, true
}

func (l Labels) readPattern(name string) (points.Given, bool) {
	before, after, _ := strings.Cut(strings.ToLower(l.Points), "{n}")
	value, starts := strings.CutPrefix(name, before)
	value, ends := strings.CutSuffix(value, after)
	_, isNumber := points.Scale{}.Read(value)
	if !starts || !ends || isNumber && !pointslabel.IsNumber(value) {
		return 0, false
	}
	return l.Scale.Read(value)
}
