package web

// This file has what the dashboard's charts share. The charts are SVG, and all their positions and lengths are
// percentages of the chart's size. So they fit any width while their text keeps its size, and they need no inline
// style, which the Content-Security-Policy forbids.

import (
	"fmt"
	"math"
	"strconv"
)

// axisSteps is the most steps into which a vertical axis is divided.
const axisSteps = 4

// percentOf returns part as a percentage of whole, to one decimal. It returns 0 if whole is 0.
func percentOf[N ~float64](part, whole N) float64 {
	if whole == 0 {
		return 0
	}
	return math.Round(float64(part/whole)*1000) / 10
}

// svgPoint formats one point for the attribute "points" of a polyline or a polygon. It ends with a space, so that
// points can be concatenated.
func svgPoint(x, y float64) string {
	return fmt.Sprintf("%g,%g ", x, y)
}

// axis is a chart's vertical axis, which starts at 0.
type axis struct {
	// top is the value at the chart's upper edge.
	top   float64
	ticks []tick
}

// tick is a labelled grid line on an axis.
type tick struct {
	Y     float64
	Label string
}

// newAxis returns an axis that ends at a round number at or above the highest value.
func newAxis(highest float64) axis {
	step := roundStep(highest / axisSteps)
	steps := int(math.Ceil(highest / step))
	a := axis{top: step * float64(steps)}
	for i := range steps + 1 {
		value := step * float64(i)
		a.ticks = append(a.ticks, tick{Y: a.y(value), Label: strconv.FormatFloat(value, 'g', 6, 64)})
	}
	return a
}

// y returns the position of a value on the axis. In SVG that is measured from the top.
func (a axis) y(value float64) float64 {
	return percentOf(a.top-value, a.top)
}

// roundStep rounds a number up to 1, 2 or 5 times a power of ten.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}
