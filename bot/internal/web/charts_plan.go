package web

import (
	"cmp"
	"slices"
	"strings"

	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// burnUpChart draws the points that are done in a sprint so far, and when the rest is likely to be done.
type burnUpChart struct {
	Unit  workload.Unit
	Ticks []tick
	// Done is the points of the polyline of the work that is done.
	Done string
	// Likely is the points of the polyline from today to the 50% date. Range is those of the triangle between that line
	// and the 85% date. Both are empty if the forecast has no dates.
	Likely string
	Range  string
	// TotalY is the position of the line at the sprint's total.
	TotalY float64
	// DueX is the position of the line at the due date. It is 0 if there is none to draw.
	DueX float64
	// From and To label the two ends of the time axis.
	From string
	To   string
}

// newBurnUpChart returns nil unless the forecast is about a sprint that has points.
func newBurnUpChart(f forecast.Forecast) *burnUpChart {
	if len(f.BurnUp) == 0 || f.Total == 0 {
		return nil
	}
	// The time axis is at least a day long, and reaches to today, the due date and the 85% date.
	first := f.BurnUp[0].Date
	secondDay := forecast.Date{Time: first.AddDate(0, 0, 1)}
	ends := []forecast.Date{secondDay, f.At, f.Due, f.Finish.P85}
	last := slices.MaxFunc(ends, func(a, b forecast.Date) int { return a.Compare(b.Time) })

	vertical := newAxis(f.Total)
	x := func(date forecast.Date) float64 {
		return percentOf(date.Sub(first.Time).Hours(), last.Sub(first.Time).Hours())
	}
	point := func(date forecast.Date, value float64) string {
		return svgPoint(x(date), vertical.y(value))
	}

	var done strings.Builder
	done.WriteString(point(first, 0))
	for _, total := range f.BurnUp {
		done.WriteString(point(total.Date, total.Points))
	}
	chart := &burnUpChart{
		Unit:   f.Unit,
		Ticks:  vertical.ticks,
		Done:   done.String(),
		TotalY: vertical.y(f.Total),
		From:   f.Day(first),
		To:     f.Day(last),
	}
	if f.Due.After(first.Time) {
		chart.DueX = x(f.Due)
	}
	if !f.Finish.P50.IsZero() {
		chart.Likely = point(f.At, f.Done) + point(f.Finish.P50, f.Total)
		chart.Range = chart.Likely + point(f.Finish.P85, f.Total)
	}
	return chart
}

// Each bar of the velocity chart stands in the middle of its slot. These are shares of the slot's width.
const (
	barWidth  = 0.7
	barMargin = (1 - barWidth) / 2
)

// velocityChart has a bar for the points finished in each sprint or, if there are too few sprints, in each week.
type velocityChart struct {
	// Period is "sprint" or "week".
	Period string
	Bars   []velocityBar
	// From and To are the names of the first and the last bar.
	From string
	To   string
}

type velocityBar struct {
	Name string
	// Either Milestone, which is an id, or Week, which is a date, is set. It selects the issues that the bar links to.
	Milestone string
	Week      string
	Points    float64

	X      float64
	Y      float64
	Width  float64
	Height float64
	// LabelX is the position of the number above the bar.
	LabelX float64
}

// newVelocityChart returns nil if there is no sprint or week to draw.
func newVelocityChart(f forecast.Forecast) *velocityChart {
	period := "week"
	bars := weekBars(f)
	if f.Velocity.Usual != nil {
		period = "sprint"
		bars = sprintBars(f)
	}
	if len(bars) == 0 {
		return nil
	}

	tallest := slices.MaxFunc(bars, func(a, b velocityBar) int { return cmp.Compare(a.Points, b.Points) })
	// If all the bars are 0, any top above 0 puts their labels at the bottom.
	vertical := axis{top: cmp.Or(tallest.Points, 1)}
	slots := float64(len(bars))
	for i := range bars {
		bar := &bars[i]
		bar.X = percentOf(float64(i)+barMargin, slots)
		bar.Y = vertical.y(bar.Points)
		bar.Width = percentOf(barWidth, slots)
		bar.Height = percentOf(bar.Points, tallest.Points)
		bar.LabelX = percentOf(float64(i)+0.5, slots)
	}
	return &velocityChart{
		Period: period,
		Bars:   bars,
		From:   bars[0].Name,
		To:     bars[len(bars)-1].Name,
	}
}

func sprintBars(f forecast.Forecast) []velocityBar {
	var bars []velocityBar
	for _, sprint := range f.Velocity.Sprints {
		bars = append(bars, velocityBar{Name: sprint.Name, Milestone: sprint.ID, Points: sprint.Points})
	}
	return bars
}

func weekBars(f forecast.Forecast) []velocityBar {
	var bars []velocityBar
	for _, week := range f.Velocity.Weeks {
		bars = append(bars, velocityBar{
			Name:   "Week from " + f.Day(week.Date),
			Week:   week.Date.String(),
			Points: week.Points,
		})
	}
	return bars
}
