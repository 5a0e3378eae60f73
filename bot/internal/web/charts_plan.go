package web

import (
	"cmp"
	"slices"

	"pointbot/internal/planning/forecast"
)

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
