package points

import (
	"slices"
	"strings"
	"unique"
)

// MaxSteps is the most values that a scale can have.
const MaxSteps = 20

// Scale is the values that a team gives its stories: 2 to 20 numbers above 0
// in rising order, all with names or none. The zero Scale is 1, 2, 3, 5, 8,
// 13, 21. Scales are as cheap to copy as a pointer, and compare with ==.
type Scale struct {
	table unique.Handle[table]
}

type table struct {
	len    int
	values [MaxSteps]Given
	names  [MaxSteps]string
}

var fibonacci = table{len: Steps, values: [MaxSteps]Given{1, 2, 3, 5, 8, 13, 21}}

// scaleOf takes values that are already checked. Names may be nil.
func scaleOf(values []Given, names []string) Scale {
	t := table{len: len(values)}
	copy(t.values[:], values)
	copy(t.names[:], names)
	if t == fibonacci {
		return Scale{}
	}
	return Scale{unique.Make(t)}
}

// IsZero reports whether s is the default scale.
func (s Scale) IsZero() bool { return s == Scale{} }

// Equal reports whether s and other have the same values and names.
func (s Scale) Equal(other Scale) bool { return s == other }

// Len returns the number of values.
func (s Scale) Len() int {
	if s.IsZero() {
		return fibonacci.len
	}
	return s.table.Value().len
}

// Values returns the numbers, from small to large.
func (s Scale) Values() []Given {
	values := make([]Given, s.Len())
	for step := range values {
		values[step] = s.At(step)
	}
	return values
}

// At returns the value at a step, counted from 0. A step beyond either end
// gives that end.
func (s Scale) At(step int) Given {
	step = min(max(step, 0), s.Len()-1)
	if s.IsZero() {
		return fibonacci.values[step]
	}
	return s.table.Value().values[step]
}

// slack is the relative error that comparisons allow, so that 0.15 is exactly
// between 0.1 and 0.2, as 15 is between 10 and 20.
const slack = 1 + 1e-12

// Step returns the position of the value nearest to g. Ties go down.
func (s Scale) Step(g Given) int {
	step, last := 0, s.Len()-1
	for step < last && g > (s.At(step)+s.At(step+1))/2*slack {
		step++
	}
	return step
}

// Snap returns the value nearest to g. Ties go down.
func (s Scale) Snap(g Given) Given { return s.At(s.Step(g)) }

// Has reports whether g is one of the values.
func (s Scale) Has(g Given) bool { return s.Snap(g) == g }

// Around returns the values on either side of g: two, or one if g is on the
// scale or beyond an end.
func (s Scale) Around(g Given) []Given {
	step := s.Step(g)
	switch {
	case g < s.At(step):
		return slices.Compact([]Given{s.At(step - 1), s.At(step)})
	case g > s.At(step):
		return slices.Compact([]Given{s.At(step), s.At(step + 1)})
	}
	return []Given{g}
}

// HasNames reports whether the values have names.
func (s Scale) HasNames() bool { return !s.IsZero() && s.table.Value().names[0] != "" }

// Name returns what people call g: its name if it has one, or else the number.
func (s Scale) Name(g Given) string {
	if s.HasNames() && s.Has(g) {
		return s.table.Value().names[s.Step(g)]
	}
	return g.String()
}

// Names returns the Name of each value, from small to large.
func (s Scale) Names() []string {
	names := make([]string, s.Len())
	for step := range names {
		names[step] = s.Name(s.At(step))
	}
	return names
}

// List returns the names for use in a sentence: "S, M or L".
func (s Scale) List() string {
	names := s.Names()
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// Near reports whether a and b are close enough for one to count as a right
// estimate of the other. This is what confidence promises. Both are snapped
// first.
//
// On the default scale it means within one step, which covers three values of
// seven. Other scales get about the same share: with fewer than five values
// only the same value is near, and with ten or more so are values two to four
// steps apart, if the larger is at most half as large again.
func (s Scale) Near(a, b Given) bool { return s.NearSteps(s.Step(a), s.Step(b)) }

// NearSteps is Near for positions on the scale.
func (s Scale) NearSteps(a, b int) bool {
	low, high := min(a, b), max(a, b)
	reach := 3 * s.Len() / (2 * Steps)
	return high-low <= reach && (high-low <= 1 || s.At(high) <= 1.5*s.At(low)*slack)
}

// NearWords says what Near means on this scale, to follow a verb such as
// "were": "within one step".
func (s Scale) NearWords() string {
	if !s.NearSteps(0, 1) {
		return "exactly right"
	}
	for step := range s.Len() - 2 {
		if s.NearSteps(step, step+2) {
			return "close"
		}
	}
	return "within one step"
}

// LargeFrom returns the smallest value that is too large for one story. The
// top three tenths of the values are, and always the last: 13 and 21 by default.
func (s Scale) LargeFrom() Given { return s.At(s.Len() - max(1, 3*s.Len()/10)) }

// TooLarge reports whether a story of g points should be split.
func (s Scale) TooLarge(g Given) bool { return g >= s.LargeFrom() }

// Placeholder returns the answer for a story about which nothing is known: the
// middle value, or the lower of the two.
func (s Scale) Placeholder() Given { return s.At((s.Len() - 1) / 2) }
