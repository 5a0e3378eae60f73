// Package points holds the story point scale, and what can be said about an
// estimate on it: its confidence and its distribution.
package points

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Steps is the number of values on the scale.
const Steps = 7

var scale = [Steps]int{1, 2, 3, 5, 8, 13, 21}

// Points is a value on the scale 1, 2, 3, 5, 8, 13, 21. The zero Points means
// "none", and is null in JSON.
type Points struct {
	value int
}

// New returns n as Points, or an error if n is off the scale.
func New(n int) (Points, error) {
	if !slices.Contains(scale[:], n) {
		return Points{}, fmt.Errorf("%d is not one of 1, 2, 3, 5, 8, 13, 21", n)
	}
	return Points{n}, nil
}

// Snap returns the value on the scale that is nearest to x. Ties go down.
func Snap(x float64) Points {
	step := 0
	for step < Steps-1 && x > float64(scale[step]+scale[step+1])/2 {
		step++
	}
	return At(step)
}

// At returns the value at a step of the scale, counted from 0. A step beyond
// either end gives that end.
func At(step int) Points {
	return Points{scale[min(max(step, 0), Steps-1)]}
}

// Int returns the number of points, or 0 for none.
func (p Points) Int() int { return p.value }

// Step returns the position of p on the scale, from 0, or -1 for none.
func (p Points) Step() int { return slices.Index(scale[:], p.value) }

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
	var n *int
	if err := json.Unmarshal(data, &n); err != nil || n == nil {
		*p = Points{}
		return err
	}
	read, err := New(*n)
	*p = read
	return err
}

// Given is a number of points as a team gave it. It may be off the scale,
// such as 0.5, 4 or 40.
type Given float64

// Teaches reports whether g says anything about size. Zero and blank do not.
func (g Given) Teaches() bool { return g > 0 && !math.IsInf(float64(g), 1) }

// Snap returns the value on the scale that is nearest to g.
func (g Given) Snap() Points { return Snap(float64(g)) }

func (g Given) String() string { return strconv.FormatFloat(float64(g), 'f', -1, 64) }

// Confidence says how likely the team's answer is to lie within one step of
// an estimate.
type Confidence string

// The levels of confidence.
const (
	Low    Confidence = "low"
	Medium Confidence = "medium"
	High   Confidence = "high"
)
