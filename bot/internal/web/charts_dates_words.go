package web

// This file puts a dateChart into words, for those who cannot see it and for what it cannot draw.

import (
	"cmp"
	"fmt"
	"slices"

	"pointbot/bot/internal/store"
)

// dateTableRows is the most rows that the chart's table has.
const dateTableRows = 26

// dateRow is one day's forecast as text.
type dateRow struct {
	Day, Likely, Sure string
	IsAfterwards      bool
}

// dateSummary compares the first forecast that has dates with today's.
func dateSummary(first, today store.DailyOutlook) string {
	const format = "On %s: %s Today: %s"
	return fmt.Sprintf(format, today.Day(first.At), first.Dates(), cmp.Or(today.Dates(), "There is no date."))
}

// dateTable returns today's forecast, and then one for each earlier week.
func dateTable(days []store.DailyOutlook) []dateRow {
	today := days[len(days)-1]
	var rows []dateRow
	next := today.At
	for i, day := range slices.Backward(days) {
		if len(rows) == dateTableRows {
			break
		}
		if next.DaysSince(day.At) < 0 && i > 0 {
			continue
		}
		next = day.At.AddDays(-7)
		row := dateRow{Day: today.Day(day.At), Likely: "no date", Sure: "no date", IsAfterwards: day.IsAfterwards}
		if hasDates(day) {
			row.Likely = today.Day(day.Finish.P50)
		}
		if !day.Finish.P85.IsZero() {
			row.Sure = today.Day(day.Finish.P85)
		}
		rows = append(rows, row)
	}
	return rows
}

// hasGap reports whether the chart's lines stop. Days without a date before they begin do not look like a gap.
func hasGap(days []store.DailyOutlook) bool {
	return len(stretches(days, hasDates)) > 1 || !hasDates(days[len(days)-1])
}

// dateNotes explain the chart's gaps and shade, and say what it has no room for.
func dateNotes(days []store.DailyOutlook, shown daySpan) []string {
	today := days[len(days)-1]
	var notes []string
	if slices.ContainsFunc(days, isAfterwards) {
		notes = append(notes, "The forecasts of the shaded days were worked out afterwards, from the issues' past.")
	}
	if hasGap(days) {
		notes = append(notes, "A gap is a time without a date.")
	}
	isCutOff := func(day store.DailyOutlook) bool { return hasDates(day) && !shown.contains(sureDate(day.Outlook)) }
	if slices.ContainsFunc(days, isCutOff) {
		notes = append(notes, "Dates after "+today.Day(shown.last)+" are drawn at the upper edge.")
	}
	if !today.Due.IsZero() && !shown.contains(today.Due) {
		notes = append(notes, "Outside the chart: due on "+today.Day(today.Due)+".")
	}
	return notes
}
