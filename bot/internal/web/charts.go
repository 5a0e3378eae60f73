package web

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"pointbot/bot/internal/report"
	"pointbot/estimator/eval"
	"pointbot/estimator/points"
)

// The charts are SVG, placed in percent: they fit any width while their text
// keeps its size, and they need no inline style.

// percentOf is a length, rounded for the page.
func percentOf[N ~float64](part, whole N) float64 {
	if whole == 0 {
		return 0
	}
	return math.Round(float64(part/whole)*1000) / 10
}

type lineChart struct {
	// Bot and Median are the points of a polyline.
	Bot, Median string
	Ticks       []tick
	From, To    string
	// Window is the number of issues in each average.
	Window int
}

type tick struct {
	Y     float64
	Label string
}

// newLineChart returns nil for too few periods to make a line.
func newLineChart(periods []eval.Period) *lineChart {
	if len(periods) < 2 {
		return nil
	}
	chart := &lineChart{From: day(periods[0].Until, "older"), To: day(periods[len(periods)-1].Until, "newer"), Window: periods[0].Issues}
	highest := 1.0
	for _, period := range periods {
		highest = max(highest, period.MAE, period.MedianMAE)
	}
	var top float64
	chart.Ticks, top = axis(highest)
	var bot, median strings.Builder
	for i, period := range periods {
		x := percentOf(float64(i), float64(len(periods)-1))
		fmt.Fprintf(&bot, "%g,%g ", x, percentOf(top-period.MAE, top))
		fmt.Fprintf(&median, "%g,%g ", x, percentOf(top-period.MedianMAE, top))
	}
	chart.Bot, chart.Median = bot.String(), median.String()
	return chart
}

// axis returns the ticks from 0 to a round number above the highest value, and that number.
func axis(highest float64) (ticks []tick, top float64) {
	step := roundStep(highest / 4)
	steps := int(math.Ceil(highest / step))
	top = step * float64(steps)
	for i := range steps + 1 {
		value := step * float64(i)
		ticks = append(ticks, tick{Y: percentOf(top-value, top), Label: strconv.FormatFloat(value, 'g', 6, 64)})
	}
	return ticks, top
}

// roundStep rounds up to 1, 2 or 5 times a power of ten.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

func day(at time.Time, undated string) string {
	if at.IsZero() {
		return undated
	}
	return at.Format("2 Jan 2006")
}

type errorBar struct {
	Name, Class  string
	Error, Width float64
}

func errorBars(a report.Accuracy) []errorBar {
	longest := max(a.MAE, a.MedianMAE)
	return []errorBar{
		{"The bot", "bot", a.MAE, percentOf(a.MAE, longest)},
		{"A fixed guess", "median", a.MedianMAE, percentOf(a.MedianMAE, longest)},
	}
}

// milestoneBar has what is done in front of the total.
type milestoneBar struct {
	report.Milestone
	DoneEnd, End float64
}

func milestoneBars(milestones []report.Milestone) (bars []milestoneBar) {
	var longest points.Given
	for _, m := range milestones {
		longest = max(longest, m.Total)
	}
	for _, m := range milestones {
		bars = append(bars, milestoneBar{Milestone: m, DoneEnd: percentOf(m.Done, longest), End: percentOf(m.Done+m.Remaining, longest)})
	}
	return bars
}
