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

// The sizes that plot.svg.tmpl leaves for the chart and for the matrix.
const (
	chartWidth, chartHeight = 460.0, 280.0
	matrixSize              = 280
)

type plot struct {
	Title             string
	Estimates, Median []mark
	XTicks, YTicks    []mark
	Steps             []mark
	Cells             []cell
	// Cell is the size of a cell's square, and where its count stands in it.
	Cell struct{ Side, TextX, TextY int }
}

// mark is a position with its label.
type mark struct {
	X, Y  float64
	Label string
}

type cell struct {
	X, Y, Count int
	// Shade is the cell's share of the largest.
	Shade    float64
	Diagonal bool
}

// WriteSVG draws the error over time beside the median's, and the confusion matrix.
func (s Summary) WriteSVG(w io.Writer) error {
	drawing, err := template.New("plot").Parse(plotTemplate)
	if err != nil {
		return err
	}
	p := plot{Title: fmt.Sprintf("%s: %s (%d issues)", s.name(), s.Verdict, s.Issues)}
	p.chart(s.OverTime)
	confusion := s.ScaleConfusion
	for step := range points.Steps {
		if s.Scale.IsZero() {
			confusion = append(confusion, s.Confusion[step][:])
		}
	}
	p.matrix(s.Scale, confusion)
	return drawing.Execute(w, p)
}

func (p *plot) chart(periods []Period) {
	const ticks = 4
	top := 1.0
	for _, period := range periods {
		top = max(top, math.Ceil(period.MAE), math.Ceil(period.MedianMAE))
	}
	y := func(mae float64) float64 { return math.Round(chartHeight * (1 - mae/top)) }
	for i := range ticks + 1 {
		mae := top * float64(i) / ticks
		p.YTicks = append(p.YTicks, mark{Y: y(mae), Label: strconv.FormatFloat(mae, 'g', 4, 64)})
	}
	issues := 0
	for i, period := range periods {
		x := math.Round(chartWidth * (float64(i) + 0.5) / float64(len(periods)))
		p.Estimates = append(p.Estimates, mark{X: x, Y: y(period.MAE)})
		p.Median = append(p.Median, mark{X: x, Y: y(period.MedianMAE)})
		issues += period.Issues
		label := period.Until.Format(time.DateOnly)
		if period.Until.IsZero() {
			label = strconv.Itoa(issues)
		}
		if i%(len(periods)/(ticks+1)+1) == 0 {
			p.XTicks = append(p.XTicks, mark{X: x, Label: label})
		}
	}
}

func (p *plot) matrix(scale points.Scale, confusion [][]int) {
	largest, cellSize := 1, matrixSize/scale.Len()
	p.Cell.Side, p.Cell.TextX, p.Cell.TextY = cellSize-1, cellSize/2, cellSize/2+4
	for _, row := range confusion {
		largest = max(largest, slices.Max(row))
	}
	for actual, row := range confusion {
		middle := float64(actual*cellSize + cellSize/2)
		p.Steps = append(p.Steps, mark{X: middle, Y: middle, Label: scale.Name(scale.At(actual))})
		for estimate, count := range row {
			p.Cells = append(p.Cells, cell{estimate * cellSize, actual * cellSize, count, float64(count) / float64(largest), actual == estimate})
		}
	}
}
