package web

import (
	"fmt"
	"strings"

	"pointbot/estimator/points"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// A burn-up looks ahead for a year, or for three times as long as it looks back if that is more. With dates that are
// further away, the work that is done would be too narrow to see.
const (
	burnUpDaysAhead  = 365
	burnUpAheadRatio = 3
)

// burnUpChart draws a group's total and the work that is done, day by day, and when the rest is likely to be done.
type burnUpChart struct {
	Unit  workload.Unit
	Ticks []tick
	// Done and Total are the points of two polylines.
	Done  string
	Total string
	// TodayX and TodayY are where the line of the work that is done ends.
	TodayX, TodayY float64
	// Likely is the points of the polyline from there to the likely date. Range is those of the area between that line
	// and the line to the 85% date. Both are empty if the forecast has no dates.
	Likely string
	Range  string
	// Due is nil if there is no due date on the chart.
	Due *dueLine
	// From and To label the two ends of the time axis.
	From string
	To   string
	// Summary says in words what the chart shows.
	Summary string
	// Outside names the dates that the chart has no room for. It is empty if there are none.
	Outside string
}

// dueLine is the upright line at the due date.
type dueLine struct {
	X float64
	// Anchor is the text-anchor that keeps the line's label inside the chart.
	Anchor string
}

// newBurnUpChart returns nil unless the forecast is about a group that has or once had some work.
func newBurnUpChart(f forecast.Forecast) *burnUpChart {
	highest := f.Total
	for _, day := range f.BurnUp {
		highest = max(highest, day.Total)
	}
	if len(f.BurnUp) == 0 || highest == 0 {
		return nil
	}
	area := burnUpArea{days: burnUpDays(f), amounts: newAxis(highest)}

	var done, total stairs
	for _, day := range f.BurnUp {
		x := area.days.position(day.Date)
		done.stepTo(x, area.amounts.y(day.Points))
		total.stepTo(x, area.amounts.y(day.Total))
	}
	todayX := area.days.position(f.At)
	done.extendTo(todayX)
	total.extendTo(100)

	chart := &burnUpChart{
		Unit:    f.Unit,
		Ticks:   area.amounts.ticks,
		Done:    done.points(),
		Total:   total.points(),
		TodayX:  todayX,
		TodayY:  area.amounts.y(f.Done),
		From:    f.Day(area.days.first),
		To:      f.Day(area.days.last),
		Summary: burnUpSummary(f),
		Outside: datesOutside(f, area.days),
	}
	if area.days.contains(f.Due) {
		chart.Due = newDueLine(area.days.position(f.Due))
	}
	if !f.Finish.P50.IsZero() {
		sure := sureDate(f.Outlook)
		chart.Likely = svgPoint(chart.TodayX, chart.TodayY) + area.endOfLineTo(f, f.Finish.P50)
		chart.Range = chart.Likely
		if area.days.contains(f.Finish.P50) && !area.days.contains(sure) {
			chart.Range += svgPoint(100, area.amounts.y(f.Total))
		}
		chart.Range += area.endOfLineTo(f, sure)
	}
	return chart
}

// burnUpDays returns the time axis. It is at least a day long, and reaches to the 85% date and the due date as far as
// there is room for them.
func burnUpDays(f forecast.Forecast) daySpan {
	past := spanOf(f.BurnUp[0].Date, f.At)
	room := daySpan{first: past.first, last: f.At.AddDays(max(burnUpDaysAhead, burnUpAheadRatio*past.days()))}
	ends := []forecast.Date{past.first, past.first.AddDays(1), f.At}
	if room.contains(f.Due) {
		ends = append(ends, f.Due)
	}
	sure := sureDate(f.Outlook)
	if sure.After(room.last.Time) {
		return room
	}
	return spanOf(append(ends, sure)...)
}

// burnUpArea holds a burn-up's two axes.
type burnUpArea struct {
	days    daySpan
	amounts axis
}

// endOfLineTo returns the end of the line that leads from today's work to the total on a date. If the date is beyond
// the chart, that is where the line leaves it.
func (a burnUpArea) endOfLineTo(f forecast.Forecast, finish forecast.Date) string {
	if a.days.contains(finish) {
		return svgPoint(a.days.position(finish), a.amounts.y(f.Total))
	}
	partShown := float64(a.days.last.DaysSince(f.At)) / float64(finish.DaysSince(f.At))
	return svgPoint(100, a.amounts.y(f.Done+partShown*f.Remaining))
}

func newDueLine(x float64) *dueLine {
	const edge = 5
	switch {
	case x < edge:
		return &dueLine{X: x, Anchor: "start"}
	case x > 100-edge:
		return &dueLine{X: x, Anchor: "end"}
	default:
		return &dueLine{X: x, Anchor: "middle"}
	}
}

func burnUpSummary(f forecast.Forecast) string {
	start := f.BurnUp[0]
	sentences := []string{fmt.Sprintf("Done: %v of %s.", f.Done, f.Unit.Amount(points.Given(f.Total)))}
	if start.Total != f.Total {
		sentences = append(sentences, fmt.Sprintf("On %s the total was %v.", f.Day(start.Date), start.Total))
	}
	sentences = append(sentences, f.Dates())
	if !f.Due.IsZero() {
		sentences = append(sentences, "Due on "+f.Day(f.Due)+".")
	}
	return forecast.Sentences(sentences...)
}

func datesOutside(f forecast.Forecast, shown daySpan) string {
	var outside []string
	add := func(name string, date forecast.Date) {
		if !date.IsZero() && !shown.contains(date) {
			outside = append(outside, name+" "+f.Day(date))
		}
	}
	add("due on", f.Due)
	add("likely by", f.Finish.P50)
	add("85% sure by", f.Finish.P85)
	if len(outside) == 0 {
		return ""
	}
	return "Outside the chart: " + strings.Join(outside, ", ") + "."
}
