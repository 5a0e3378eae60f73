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
	// table is interned, so equal scales share one handle. The default scale has the zero handle.
	table unique.Handle[table]
}

// table holds a scale's values and names. It uses arrays, because unique.Make
// needs a comparable type.
type table struct {
	len    int
	values [MaxSteps]Given
	names  [MaxSteps]string
}

var fibonacci = table{len: Steps, values: [MaxSteps]Given{1, 2, 3, 5, 8, 13, 21}}

// scaleOf builds a scale without checking its values or names. Names may be nil.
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

// slack is a factor that makes up for rounding errors when values are compared.
// With it, 0.15 counts as exactly between 0.1 and 0.2, as 15 is between 10 and 20.
const slack = 1 + 1e-12

// Step returns the position of the value nearest to g. Ties go down.
func (s Scale) Step(g Given) int {
	step := 0
	last := s.Len() - 1
	// Go up for as long as g is above the midpoint between this value and the next.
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
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// Near reports whether a and b are close enough for one to count as a right
// estimate of the other. A confidence level says how often that is so. Both
// numbers are first moved to the nearest value of the scale.
//
// On the default scale it means within one step, which covers three values of
// seven. Other scales get about the same share. On a scale of fewer than five
// values, only equal values are near. On one of ten or more, values that are two
// to four steps apart are near too, if the larger is at most 1.5 times the smaller.
func (s Scale) Near(a, b Given) bool { return s.NearSteps(s.Step(a), s.Step(b)) }

// NearSteps is Near for positions on the scale.
func (s Scale) NearSteps(a, b int) bool {
	// largestRatio is how many times larger one value may be than another that is near it but not next to it.
	const largestRatio = 1.5
	low := min(a, b)
	high := max(a, b)
	// reach is the most steps that near values can be apart: half of three sevenths of the scale.
	reach := 3 * s.Len() / (2 * Steps)
	if high-low > reach {
		return false
	}
	return high-low <= 1 || s.At(high) <= largestRatio*s.At(low)*slack
}

// NearWords says what Near means on this scale. The words complete a sentence
// such as "80% of the estimates were within one step".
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
// largest three tenths of the values are too large, and so is always the last
// one. On the default scale those are 13 and 21.
func (s Scale) LargeFrom() Given {
	largeValues := max(1, 3*s.Len()/10)
	return s.At(s.Len() - largeValues)
}

// TooLarge reports whether a story of g points should be split.
func (s Scale) TooLarge(g Given) bool { return g >= s.LargeFrom() }

// Placeholder returns the answer for a story about which nothing is known: the
// middle value, or the lower of the two middle values.
func (s Scale) Placeholder() Given { return s.At((s.Len() - 1) / 2) }
