package points

import (
	"encoding/json"
	"fmt"
	"math"
)

// Distribution is the probability of each step of the scale. The zero
// Distribution means "none".
type Distribution [Steps]float64

// IsZero reports whether d is none.
func (d Distribution) IsZero() bool { return d == Distribution{} }

// Normalized returns d scaled to sum to 1. None stays none.
func (d Distribution) Normalized() Distribution {
	var sum float64
	for _, mass := range d {
		sum += mass
	}
	if sum > 0 {
		for step := range d {
			d[step] /= sum
		}
	}
	return d
}

// Median returns the value that minimises the expected absolute error.
func (d Distribution) Median() Points {
	var below float64
	for step, mass := range d.Normalized() {
		if below += mass; below >= 0.5 {
			return At(step)
		}
	}
	return Points{}
}

// Near returns the probability of lying within one step of p.
func (d Distribution) Near(p Points) float64 {
	var near float64
	for step, mass := range d {
		if At(step).StepsFrom(p) <= 1 {
			near += mass
		}
	}
	return near
}

// MarshalJSON writes an object keyed by points, in the order of the scale, to
// four decimals.
func (d Distribution) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for step, mass := range d {
		out = fmt.Appendf(out, `"%d":%g,`, scale[step], math.Round(mass*1e4)/1e4)
	}
	out[len(out)-1] = '}'
	return out, nil
}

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
		d[p.Step()] = mass
	}
	return nil
}
