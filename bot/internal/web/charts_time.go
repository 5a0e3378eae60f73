package web

// This file has what the charts with days on an axis share.

import (
	"slices"
	"strings"

	"pointbot/internal/planning/forecast"
)

// daySpan is the days that an axis covers.
type daySpan struct {
	first, last forecast.Date
}

// spanOf returns the span from the earliest of some dates to the latest. It passes over the zero ones, and needs at
// least one other.
func spanOf(dates ...forecast.Date) daySpan {
	dates = slices.DeleteFunc(slices.Clone(dates), forecast.Date.IsZero)
	byTime := func(a, b forecast.Date) int { return a.Compare(b.Time) }
	return daySpan{first: slices.MinFunc(dates, byTime), last: slices.MaxFunc(dates, byTime)}
}

func (s daySpan) days() int {
	return s.last.DaysSince(s.first)
}

func (s daySpan) contains(date forecast.Date) bool {
	return !date.IsZero() && date.DaysSince(s.first) >= 0 && s.last.DaysSince(date) >= 0
}

// position returns how far into the span a date lies, as a percentage. A date outside it is put at the nearer end.
func (s daySpan) position(date forecast.Date) float64 {
	days := min(max(date.DaysSince(s.first), 0), s.days())
	return percentOf(float64(days), float64(s.days()))
}

// sureDate returns where to draw a forecast's 85% date. The forecast gives none beyond its horizon, although it may
// give a likely one.
func sureDate(outlook forecast.Outlook) forecast.Date {
	if outlook.Finish.P50.IsZero() || !outlook.Finish.P85.IsZero() {
		return outlook.Finish.P85
	}
	return spanOf(outlook.Finish.P50, forecast.Date{Time: outlook.At.AddDate(forecast.HorizonYears, 0, 0)}).last
}

// stairs is a line that keeps its height until the value changes, and then goes straight up or down.
type stairs struct {
	corners []corner
}

type corner struct{ x, y float64 }

// stepTo carries the line on to x, where it takes the height y.
func (s *stairs) stepTo(x, y float64) {
	if len(s.corners) > 0 {
		s.extendTo(x)
	}
	if len(s.corners) == 0 || s.corners[len(s.corners)-1].y != y {
		s.corners = append(s.corners, corner{x, y})
	}
}

// extendTo carries the line on to x at its present height. A level stretch has only two corners, however many days it
// lasts, which keeps the page small.
func (s *stairs) extendTo(x float64) {
	last := len(s.corners) - 1
	isLevel := last > 0 && s.corners[last-1].y == s.corners[last].y
	if isLevel {
		s.corners[last].x = x
		return
	}
	s.corners = append(s.corners, corner{x, s.corners[last].y})
}

// points returns the value of a polyline's attribute "points".
func (s *stairs) points() string {
	var points strings.Builder
	for _, c := range s.corners {
		points.WriteString(svgPoint(c.x, c.y))
	}
	return points.String()
}
