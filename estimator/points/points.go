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

// Teaches reports whether g says anything about a story's size, so that the
// history can learn from it. Only a finite number above 0 does.
func (g Given) Teaches() bool { return g > 0 && !math.IsInf(float64(g), 1) }

func (g Given) String() string { return strconv.FormatFloat(float64(g), 'f', -1, 64) }

// Rounded returns g to nine decimals. Sums are rounded with it, so that 0.1
// plus 0.2 is 0.3 and not 0.30000000000000004.
func (g Given) Rounded() Given {
	text := strconv.FormatFloat(float64(g), 'f', 9, 64)
	rounded, _ := strconv.ParseFloat(text, 64) // ParseFloat accepts whatever FormatFloat writes.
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
