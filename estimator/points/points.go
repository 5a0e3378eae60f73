// Package points holds a team's scale of story points, and what can be said
// about an estimate on it: its confidence and the chance of each value.
package points

import (
	"math"
	"strconv"
)

// Given is a plain number of points: a value of a scale, or whatever a team
// gave an issue, such as 0.5, 4 or 40. Zero means "none".
type Given float64

// Teaches reports whether g says anything about size. Zero and blank do not.
func (g Given) Teaches() bool { return g > 0 && !math.IsInf(float64(g), 1) }

func (g Given) String() string { return strconv.FormatFloat(float64(g), 'f', -1, 64) }

// Rounded returns g to nine decimals. Sums go through it, so that 0.1 and 0.2
// make 0.3.
func (g Given) Rounded() Given {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(float64(g), 'f', 9, 64), 64) // It reads its own format.
	return Given(rounded)
}

// Confidence says how likely the team's answer is to be near an estimate, as
// Scale.Near defines it.
type Confidence string

// The levels of confidence.
const (
	Low    Confidence = "low"
	Medium Confidence = "medium"
	High   Confidence = "high"
)
