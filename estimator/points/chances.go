package points

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
)

// Chances is the probability of each value of a scale. It knows the scale's
// numbers but not their names. The zero Chances means "none".
type Chances struct {
	scale  Scale
	masses [MaxSteps]float64
}

// NewChances returns the chances on a scale. Masses holds the probability of
// each value, from small to large. If it is too short, the rest are 0.
func NewChances(scale Scale, masses []float64) Chances {
	var c Chances
	copy(c.masses[:scale.Len()], masses)
	if c.IsZero() {
		return c
	}
	c.scale = scale
	if scale.HasNames() {
		// JSON does not hold the names. Without them, chances that are written and read back stay equal.
		c.scale = scaleOf(scale.Values(), nil)
	}
	return c
}

// IsZero reports whether c is none.
func (c Chances) IsZero() bool { return c == Chances{} }

// Equal reports whether c and other have the same values and masses.
func (c Chances) Equal(other Chances) bool { return c == other }

// Scale returns the numbers that the chances are for.
func (c Chances) Scale() Scale { return c.scale }

// Masses returns the probability of each step of the scale.
func (c Chances) Masses() []float64 { return c.masses[:c.scale.Len()] }

// Of returns the probability of g, which is 0 off the scale.
func (c Chances) Of(g Given) float64 {
	if !c.scale.Has(g) {
		return 0
	}
	return c.masses[c.scale.Step(g)]
}

// Normalized returns c scaled to sum to 1. None stays none.
func (c Chances) Normalized() Chances {
	var sum float64
	for _, mass := range c.masses {
		sum += mass
	}
	if sum > 0 {
		for step := range c.masses {
			c.masses[step] /= sum
		}
	}
	return c
}

// Median returns the smallest value that reaches half of the probability,
// together with the values below it. Of all single answers, it is on average
// the fewest points off. It is 0 for none.
func (c Chances) Median() Given {
	var cumulative float64
	for step, mass := range c.Normalized().masses {
		cumulative += mass
		if cumulative >= 0.5 {
			return c.scale.At(step)
		}
	}
	return 0
}

// Near returns the probability of the values that Scale.Near counts as near g.
func (c Chances) Near(g Given) float64 {
	var near float64
	at := c.scale.Step(g)
	for step, mass := range c.Masses() {
		if c.scale.NearSteps(step, at) {
			near += mass
		}
	}
	return near
}

// MarshalJSON writes an object keyed by points, in the order of the scale, to
// four decimals.
func (c Chances) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for step, mass := range c.Masses() {
		rounded := math.Round(mass*1e4) / 1e4
		out = fmt.Appendf(out, `"%v":%g,`, c.scale.At(step), rounded)
	}
	out[len(out)-1] = '}' // The brace replaces the last comma.
	return out, nil
}

// UnmarshalJSON reads what MarshalJSON writes. The keys are the scale.
func (c *Chances) UnmarshalJSON(data []byte) error {
	var byKey map[string]float64
	if err := json.Unmarshal(data, &byKey); err != nil {
		return err
	}
	byValue := make(map[Given]float64, len(byKey))
	for key, mass := range byKey {
		value, err := strconv.ParseFloat(key, 64)
		if err != nil || !Given(value).Teaches() {
			return fmt.Errorf("%.40q is not a number of points", key)
		}
		if err := checkMass(mass); err != nil {
			return err
		}
		byValue[Given(value)] = mass
	}
	if len(byValue) > MaxSteps {
		return fmt.Errorf("a distribution has at most %d values, not %d", MaxSteps, len(byValue))
	}
	values := slices.Sorted(maps.Keys(byValue))
	masses := make([]float64, len(values))
	for step, value := range values {
		masses[step] = byValue[value]
	}
	*c = NewChances(scaleOf(values, nil), masses)
	return nil
}

func checkMass(mass float64) error {
	if mass < 0 {
		return fmt.Errorf("%v is not a probability", mass)
	}
	return nil
}
