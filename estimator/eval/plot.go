package eval

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
	"time"

	"pointbot/estimator/points"
)

//go:embed plot.svg.tmpl
var plotTemplate string

// These are the sizes, in pixels, that plot.svg.tmpl leaves for the chart and for the matrix.
const (
	chartWidth  = 460.0
	chartHeight = 280.0
	matrixSize  = 280
)

// plot is the data of plot.svg.tmpl.
type plot struct {
	Title  string
	Chart  chart
	Matrix matrix
}

// chart has two lines: the error of the estimates over time, and that of the team's median.
type chart struct {
	Estimates, Median []position
	XTicks, YTicks    []position
}

// position is a point in the drawing. It has a label if it is a tick on an axis.
type position struct {
	X, Y  float64
	Label string
}

// matrix is the confusion matrix, drawn as a grid of squares.
type matrix struct {
	// Ticks serve both axes, which have the same steps.
	Ticks []position
	Cells []cell
	// Side is the length of a square's side. TextX and TextY place the count within its square.
	Side, TextX, TextY int
}

type cell struct {
	X, Y, Count int
	// Shade is Count divided by the largest count.
	Shade float64
	// Diagonal is true where the estimate equals the team's points.
	Diagonal bool
}

// WriteSVG draws the error of the estimates and of the median over time, and the confusion matrix.
func (s Summary) WriteSVG(w io.Writer) error {
	drawing, err := template.New("plot").Parse(plotTemplate)
	if err != nil {
		return err
	}
	confusion := s.ScaleConfusion
	if s.Scale.IsZero() {
		for step := range points.Steps {
			confusion = append(confusion, s.Confusion[step][:])
		}
	}
	return drawing.Execute(w, plot{
		Title:  fmt.Sprintf("%s: %s (%d issues)", s.name(), s.Verdict, s.Issues),
		Chart:  newChart(s.OverTime),
		Matrix: newMatrix(s.Scale, confusion),
	})
}

func newChart(periods []Period) chart {
	const (
		yIntervals = 4
		maxXTicks  = 5
	)
	top := 1.0
	for _, period := range periods {
		top = max(top, math.Ceil(period.MAE), math.Ceil(period.MedianMAE))
	}
	yOf := func(mae float64) float64 { return math.Round(chartHeight * (1 - mae/top)) }

	var c chart
	for i := range yIntervals + 1 {
		mae := top * float64(i) / yIntervals
		c.YTicks = append(c.YTicks, position{Y: yOf(mae), Label: strconv.FormatFloat(mae, 'g', 4, 64)})
	}
	periodsPerTick := len(periods)/maxXTicks + 1
	issuesSoFar := 0
	for i, period := range periods {
		x := math.Round(chartWidth * (float64(i) + 0.5) / float64(len(periods)))
		c.Estimates = append(c.Estimates, position{X: x, Y: yOf(period.MAE)})
		c.Median = append(c.Median, position{X: x, Y: yOf(period.MedianMAE)})
		issuesSoFar += period.Issues
		if i%periodsPerTick != 0 {
			continue
		}
		label := period.Until.Format(time.DateOnly)
		if period.Until.IsZero() {
			label = strconv.Itoa(issuesSoFar)
		}
		c.XTicks = append(c.XTicks, position{X: x, Label: label})
	}
	return c
}

func newMatrix(scale points.Scale, confusion [][]int) matrix {
	const (
		gap = 1
		// A text is placed by its baseline, which lies this far below its middle.
		baselineOffset = 4
	)
	cellSize := matrixSize / scale.Len()
	m := matrix{
		Side:  cellSize - gap,
		TextX: cellSize / 2,
		TextY: cellSize/2 + baselineOffset,
	}
	largest := 1
	for _, row := range confusion {
		largest = max(largest, slices.Max(row))
	}
	for actual, row := range confusion {
		middle := float64(actual*cellSize + cellSize/2)
		m.Ticks = append(m.Ticks, position{X: middle, Y: middle, Label: scale.Name(scale.At(actual))})
		for estimate, count := range row {
			m.Cells = append(m.Cells, cell{
				X:        estimate * cellSize,
				Y:        actual * cellSize,
				Count:    count,
				Shade:    float64(count) / float64(largest),
				Diagonal: actual == estimate,
			})
		}
	}
	return m
}
