package web

import (
	"cmp"
	"fmt"
	"slices"

	"pointbot/internal/planning/forecast"
)

// burnUp shows the points done so far, and the range in which the rest may be.
type burnUp struct {
	Ticks []tick
	// Done and Likely are the points of polylines, and Range those of a polygon.
	Done, Likely, Range string
	TotalY              float64
	// DueX is 0 without a due date.
	DueX     float64
	From, To string
}

// newBurnUp returns nil unless the forecast is of a sprint that has points.
func newBurnUp(f forecast.Forecast) *burnUp {
	if len(f.BurnUp) == 0 || f.Total() == 0 {
		return nil
	}
	first := f.BurnUp[0].Date
	last := slices.MaxFunc([]forecast.Date{{Time: first.AddDate(0, 0, 1)}, f.At, f.Due, f.Finish.P85}, func(a, b forecast.Date) int { return a.Compare(b.Time) })
	chart := &burnUp{From: f.Day(first), To: f.Day(last)}
	var top float64
	chart.Ticks, top = axis(f.Total())
	x := func(date forecast.Date) float64 {
		return percentOf(date.Sub(first.Time).Hours(), last.Sub(first.Time).Hours())
	}
	at := func(date forecast.Date, points float64) string {
		return fmt.Sprintf("%g,%g ", x(date), percentOf(top-points, top))
	}
	chart.Done = at(first, 0)
	for _, total := range f.BurnUp {
		chart.Done += at(total.Date, total.Points)
	}
	if chart.TotalY = percentOf(top-f.Total(), top); f.Due.After(first.Time) {
		chart.DueX = x(f.Due)
	}
	if !f.Finish.P50.IsZero() {
		chart.Likely = at(f.At, f.Done) + at(f.Finish.P50, f.Total())
		chart.Range = chart.Likely + at(f.Finish.P85, f.Total())
	}
	return chart
}

// velocityChart has a bar for each sprint or, with too few sprints, for each week.
type velocityChart struct {
	Unit     string
	Bars     []velocityBar
	From, To string
}

type velocityBar struct {
	Name, Milestone, Week       string
	Points                      float64
	X, Middle, Y, Width, Height float64
}

func newVelocityChart(f forecast.Forecast) *velocityChart {
	chart := &velocityChart{Unit: "week"}
	if f.Velocity.Usual != nil {
		chart.Unit = "sprint"
		for _, sprint := range f.Velocity.Sprints {
			chart.Bars = append(chart.Bars, velocityBar{Name: sprint.Name, Milestone: sprint.ID, Points: sprint.Points})
		}
	} else {
		for _, week := range f.Velocity.Weeks {
			chart.Bars = append(chart.Bars, velocityBar{Name: "Week from " + f.Day(week.Date), Week: week.Date.String(), Points: week.Points})
		}
	}
	if len(chart.Bars) == 0 {
		return nil
	}
	highest := slices.MaxFunc(chart.Bars, func(a, b velocityBar) int { return cmp.Compare(a.Points, b.Points) }).Points
	slots := float64(len(chart.Bars))
	for i := range chart.Bars {
		bar := &chart.Bars[i]
		bar.X, bar.Middle, bar.Width = percentOf(float64(i)+0.15, slots), percentOf(float64(i)+0.5, slots), percentOf(0.7, slots)
		bar.Height = percentOf(bar.Points, highest)
		bar.Y = percentOf(cmp.Or(highest, 1)-bar.Points, cmp.Or(highest, 1))
	}
	chart.From, chart.To = chart.Bars[0].Name, chart.Bars[len(chart.Bars)-1].Name
	return chart
}
