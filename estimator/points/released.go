package points

import (
	"encoding/json"
	"fmt"
	"strconv"
)

// This file holds the types that know only the default scale. They are kept
// for programs that use them, and convert to Given and Chances.

// Steps is the number of values on the default scale.
const Steps = 7

// Points is a value on the default scale: 1, 2, 3, 5, 8, 13, 21. The zero
// Points means "none", and is null in JSON.
type Points struct {
	value int
}

// New returns n as Points, or an error if n is off the default scale.
func New(n int) (Points, error) {
	if !(Scale{}).Has(Given(n)) {
		return Points{}, fmt.Errorf("%d is not one of 1, 2, 3, 5, 8, 13, 21", n)
	}
	return Points{n}, nil
}

// Snap returns the value on the default scale that is nearest to x. Ties go down.
func Snap(x float64) Points { return At(Scale{}.Step(Given(x))) }

// Snap returns the value on the default scale that is nearest to g.
func (g Given) Snap() Points { return Snap(float64(g)) }

// Points returns the value on the default scale that is nearest to g. Unlike
// Snap, it turns 0 into the zero Points, which means "none".
func (g Given) Points() Points {
	if g == 0 {
		return Points{}
	}
	return g.Snap()
}

// At returns the value at a step of the default scale, counted from 0. A step
// beyond either end gives that end.
func At(step int) Points { return Points{int(Scale{}.At(step))} }

// Int returns the number of points, or 0 for none.
func (p Points) Int() int { return p.value }

// Given returns the number of points, or 0 for none.
func (p Points) Given() Given { return Given(p.value) }

// Step returns the position of p on the scale, from 0, or -1 for none.
func (p Points) Step() int {
	if p.IsZero() {
		return -1
	}
	return Scale{}.Step(p.Given())
}

// StepsFrom returns how many steps of the scale lie between p and other.
func (p Points) StepsFrom(other Points) int {
	return max(p.Step()-other.Step(), other.Step()-p.Step())
}

// IsZero reports whether p is none.
func (p Points) IsZero() bool { return p.value == 0 }

// Equal reports whether p and other are the same value.
func (p Points) Equal(other Points) bool { return p == other }

func (p Points) String() string { return strconv.Itoa(p.value) }

// MarshalJSON writes the number, or null for none.
func (p Points) MarshalJSON() ([]byte, error) {
	if p.IsZero() {
		return []byte("null"), nil
	}
	return []byte(p.String()), nil
}

// UnmarshalJSON reads null or a number on the scale.
func (p *Points) UnmarshalJSON(data []byte) error {
	*p = Points{}
	var n *int
	if err := json.Unmarshal(data, &n); err != nil {
		return err
	}
	if n == nil {
		return nil
	}
	read, err := New(*n)
	if err != nil {
		return err
	}
	*p = read
	return nil
}

// Distribution is the probability of each step of the default scale. The zero
// Distribution means "none".
type Distribution [Steps]float64

// Chances returns d as Chances on the default scale.
func (d Distribution) Chances() Chances { return NewChances(Scale{}, d[:]) }

// Distribution returns c on the default scale. The probability of a value that
// the default scale lacks goes to the nearest value that it has.
func (c Chances) Distribution() Distribution {
	var d Distribution
	for step, mass := range c.Masses() {
		nearest := c.scale.At(step).Snap()
		d[nearest.Step()] += mass
	}
	return d
}

// IsZero reports whether d is none.
func (d Distribution) IsZero() bool { return d == Distribution{} }

// Normalized returns d scaled to sum to 1. None stays none.
func (d Distribution) Normalized() Distribution { return d.Chances().Normalized().Distribution() }

// Median returns the middle of the distribution, as Chances.Median does.
func (d Distribution) Median() Points { return d.Chances().Median().Points() }

// Near returns the probability of lying within one step of p.
func (d Distribution) Near(p Points) float64 {
	if p.IsZero() {
		return d[0] // The zero Points is at step -1, so only the first value is within one step of it.
	}
	return d.Chances().Near(p.Given())
}

// MarshalJSON writes an object keyed by points, in the order of the scale, to
// four decimals.
func (d Distribution) MarshalJSON() ([]byte, error) { return d.Chances().MarshalJSON() }

// UnmarshalJSON reads what MarshalJSON writes.
func (d *Distribution) UnmarshalJSON(data []byte) error {
	var masses map[int]float64
	if err := json.Unmarshal(data, &masses); err != nil {
		return err
	}
	*d = Distribution{}
	for n, mass := range masses {
		p, err := New(n)
		if err != nil {
			return err
		}
		if err := checkMass(mass); err != nil {
			return err
		}
		d[p.Step()] = mass
	}
	return nil
}
