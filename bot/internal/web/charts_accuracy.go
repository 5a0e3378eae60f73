package web

import (
	"strings"
	"time"

	"pointbot/bot/internal/report"
	"pointbot/estimator/eval"
)

// errorChart draws the moving averages of two errors: the bot's, and that of always guessing the median.
type errorChart struct {
	// Bot and Median are each the points of a polyline.
	Bot    string
	Median string
	Ticks  []tick
	// From and To label the two ends of the time axis.
	From string
	To   string
	// Window is the number of issues in each average.
	Window int
}

// newErrorChart returns nil if there are too few periods to draw a line.
func newErrorChart(periods []eval.Period) *errorChart {
	if len(periods) < 2 {
		return nil
	}
	highest := 1.0
	for _, period := range periods {
		highest = max(highest, period.MAE, period.MedianMAE)
	}
	vertical := newAxis(highest)

	last := len(periods) - 1
	var bot, median strings.Builder
	for i, period := range periods {
		x := percentOf(float64(i), float64(last))
		bot.WriteString(svgPoint(x, vertical.y(period.MAE)))
		median.WriteString(svgPoint(x, vertical.y(period.MedianMAE)))
	}
	return &errorChart{
		Bot:    bot.String(),
		Median: median.String(),
		Ticks:  vertical.ticks,
		From:   dateOr(periods[0].Until, "older"),
		To:     dateOr(periods[last].Until, "newer"),
		Window: periods[0].Issues,
	}
}

// dateOr formats a date, or returns the fallback for the zero time, which issues imported without dates have.
func dateOr(at time.Time, fallback string) string {
	if at.IsZero() {
		return fallback
	}
	return at.Format("2 Jan 2006")
}

// errorBar is one of the two bars that compare the bot's mean error with that of always guessing the median.
type errorBar struct {
	Name string
	// Class is the CSS class that gives the bar its colour.
	Class string
	Error float64
	Width float64
}

func errorBars(a report.Accuracy) []errorBar {
	longest := max(a.MAE, a.MedianMAE)
	return []errorBar{
		{
			Name:  "The bot",
			Class: "bot",
			Error: a.MAE,
			Width: percentOf(a.MAE, longest),
		},
		{
			Name:  "A fixed guess",
			Class: "median",
			Error: a.MedianMAE,
			Width: percentOf(a.MedianMAE, longest),
		},
	}
}
