package web

import (
	"slices"
	"strings"
	"time"

	"pointbot/bot/internal/store"
	"pointbot/internal/planning/forecast"
)

const (
	// The vertical axis goes beyond the latest forecast's dates by at most 90 days, or by twice the time that the work
	// had left then if that is more. Otherwise one wild forecast would flatten all the others.
	dateChartDaysAround = 90
	dateChartRatio      = 2
	// dateChartMinDays is the shortest vertical axis.
	dateChartMinDays = 7
)

// dateChart draws how a group's dates have moved. The day of each forecast runs from left to right, and the dates that
// it gave run from bottom to top.
type dateChart struct {
	Ticks []tick
	// Runs has a run for each stretch of days with dates. There is a gap between one and the next.
	Runs []dateRun
	// Due has the points of a polyline for each stretch of days with a due date that the chart has room for.
	Due []string
	// Afterwards shades the days whose forecast was worked out afterwards.
	Afterwards []shade
	// From and To label the two ends of the time axis.
	From string
	To   string
	// Summary says in words what the chart shows, and Table has a row for each of the last weeks.
	Summary string
	Table   []dateRow
	Notes   []string
}

// dateRun is the dates of a stretch of days.
type dateRun struct {
	// Likely and Sure are the points of two polylines, and Range those of the area between them.
	Likely, Sure, Range string
	// The last day is marked with dots, so that a run of one day can be seen too.
	EndX, EndLikelyY, EndSureY float64
}

// shade is a stretch of the time axis.
type shade struct{ X, Width float64 }

// newDateChart takes a group's forecasts, oldest first and ending with today's. It returns nil if there is only one, or
// if none has dates.
func newDateChart(days []store.DailyOutlook) *dateChart {
	dated := slices.DeleteFunc(slices.Clone(days), func(day store.DailyOutlook) bool { return !hasDates(day) })
	if len(days) < 2 || len(dated) == 0 {
		return nil
	}
	today := days[len(days)-1]
	area := dateArea{days: spanOf(days[0].At, today.At), dates: datesToShow(days, dated[len(dated)-1])}
	chart := &dateChart{
		Ticks:   dateTicks(area),
		From:    today.Day(days[0].At),
		To:      "today",
		Summary: dateSummary(dated[0], today),
		Table:   dateTable(days),
		Notes:   dateNotes(days, area.dates),
	}
	for _, run := range stretches(days, hasDates) {
		chart.Runs = append(chart.Runs, area.run(run))
	}
	hasDueOnChart := func(day store.DailyOutlook) bool { return area.dates.contains(day.Due) }
	for _, run := range stretches(days, hasDueOnChart) {
		// The line starts a little early, or a due date that was set today would have no length.
		var due stairs
		due.stepTo(max(0, percentOf(area.days.position(run[0].At)-2, 100)), area.y(run[0].Due))
		for _, day := range run {
			due.stepTo(area.days.position(day.At), area.y(day.Due))
		}
		chart.Due = append(chart.Due, due.points())
	}
	for _, run := range stretches(days, isAfterwards) {
		left := area.days.position(run[0].At)
		right := area.days.position(run[len(run)-1].At.AddDays(1))
		chart.Afterwards = append(chart.Afterwards, shade{X: left, Width: percentOf(right-left, 100)})
	}
	return chart
}

func hasDates(day store.DailyOutlook) bool     { return !day.Finish.P50.IsZero() }
func isAfterwards(day store.DailyOutlook) bool { return day.IsAfterwards }

// stretches returns each unbroken stretch of the days that meet a condition.
func stretches(days []store.DailyOutlook, condition func(store.DailyOutlook) bool) [][]store.DailyOutlook {
	var found [][]store.DailyOutlook
	isInStretch := false
	for _, day := range days {
		if !condition(day) {
			isInStretch = false
			continue
		}
		if !isInStretch {
			found = append(found, nil)
			isInStretch = true
		}
		found[len(found)-1] = append(found[len(found)-1], day)
	}
	return found
}

// datesToShow returns the vertical axis. latest is the last of the days that has dates.
func datesToShow(days []store.DailyOutlook, latest store.DailyOutlook) daySpan {
	furthest := spanOf(latest.Finish.P50, latest.Finish.P85).last
	around := max(dateChartDaysAround, dateChartRatio*furthest.DaysSince(latest.At))
	room := daySpan{first: days[0].At.AddDays(-dateChartDaysAround), last: furthest.AddDays(around)}
	var dates []forecast.Date
	for _, day := range days {
		for _, date := range []forecast.Date{day.Finish.P50, sureDate(day.Outlook)} {
			if date.After(room.last.Time) {
				date = room.last
			}
			dates = append(dates, date)
		}
		if room.contains(day.Due) {
			dates = append(dates, day.Due)
		}
	}
	shown := spanOf(dates...)
	// The margin keeps the lines off the edges.
	margin := max(1, shown.days()/20, (dateChartMinDays-shown.days()+1)/2)
	return daySpan{first: shown.first.AddDays(-margin), last: shown.last.AddDays(margin)}
}

// dateArea holds a dateChart's two axes.
type dateArea struct {
	days, dates daySpan
}

// y returns the position of a date on the vertical axis. In SVG that is measured from the top.
func (a dateArea) y(date forecast.Date) float64 {
	return percentOf(100-a.dates.position(date), 100)
}

func (a dateArea) run(days []store.DailyOutlook) dateRun {
	var likely, sure []string
	for _, day := range days {
		x := a.days.position(day.At)
		likely = append(likely, svgPoint(x, a.y(day.Finish.P50)))
		sure = append(sure, svgPoint(x, a.y(sureDate(day.Outlook))))
	}
	last := days[len(days)-1]
	run := dateRun{
		Likely:     strings.Join(likely, ""),
		Sure:       strings.Join(sure, ""),
		EndX:       a.days.position(last.At),
		EndLikelyY: a.y(last.Finish.P50),
		EndSureY:   a.y(sureDate(last.Outlook)),
	}
	slices.Reverse(sure)
	run.Range = run.Likely + strings.Join(sure, "")
	return run
}

// dateTicks returns the grid lines of the vertical axis. They are on days, or on the first days of months, that are an
// equal step apart.
func dateTicks(area dateArea) []tick {
	const (
		daysInMonth  = 30.4
		monthsInYear = 12
		// nearDays is how far from today the year of a date goes without saying.
		nearDays = 180
	)
	least := float64(area.dates.days()) / (axisSteps + 1)
	var ticks []tick
	add := func(date forecast.Date, layout string) {
		if area.dates.contains(date) {
			ticks = append(ticks, tick{Y: area.y(date), Label: date.Format(layout)})
		}
	}
	first := area.dates.first
	for _, step := range []int{2, 7, 14} {
		if float64(step) >= least {
			for day := 1; day <= area.dates.days(); day += step {
				add(first.AddDays(day), "2 Jan")
			}
			return ticks
		}
	}

	step := monthsInYear * int(roundStep(max(1, least/daysInMonth/monthsInYear)))
	for _, months := range []int{6, 3, 2, 1} {
		if float64(months)*daysInMonth >= least {
			step = months
		}
	}
	layout := "2 Jan"
	if area.dates.last.DaysSince(area.days.last) > nearDays || area.days.last.DaysSince(first) > nearDays {
		layout = "Jan 2006"
	}
	// The months are counted in UTC, because in some zones the clocks skip the midnight that starts one.
	month := forecast.Date{Time: time.Date(first.Year(), time.January, 1, 0, 0, 0, 0, time.UTC)}
	for area.dates.last.DaysSince(month) >= 0 {
		add(month, layout)
		month = forecast.Date{Time: month.AddDate(0, step, 0)}
	}
	return ticks
}
