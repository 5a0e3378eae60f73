package forecast

import (
	"math"
	"slices"
	"time"

	"pointbot/internal/planning/daysoff"
	"pointbot/internal/planning/workload"
)

// This file turns dates into working time, and back. The method counts only the days on which a team works, so a
// "week" in this package is as many working days as the team has in an ordinary week.

// calendar knows which days are a team's working days.
type calendar struct {
	today    Date
	daysOff  daysoff.List
	weekdays weekdays
	// past has the days before today, oldest first, as far back as a forecast reads.
	past []pastDay
	// workingDays is the number of working days in past.
	workingDays int
}

// pastDay is a calendar day before the day of the forecast.
type pastDay struct {
	date Date
	// finished is the work that the team finished on it.
	finished float64
	// isLeftOut is true for a day off, and for a day of which nothing is known. Neither says anything about a pace.
	isLeftOut bool
	// number counts the working days from 0. Any other day has the number of the working day before it.
	number int
}

func newCalendar(work *workload.Snapshot, daysOff daysoff.List) *calendar {
	c := &calendar{today: DateOf(work.At), daysOff: daysOff}
	earliest := c.today.Add(-Lookback)
	if !work.Gap.IsZero() {
		earliest = earliest.Add(-work.Gap.Until.Sub(work.Gap.From))
	}
	for date := DateOf(earliest); date.Before(c.today.Time); date = date.addDays(1) {
		isUnknown := date.After(work.Gap.From) && !date.addDays(1).After(work.Gap.Until)
		c.past = append(c.past, pastDay{date: date, isLeftOut: isUnknown || daysOff.Contains(date.Time)})
	}
	for _, entry := range work.Finished {
		if day := c.dayOf(entry.Closed); day != nil {
			day.finished += float64(entry.Adds)
		}
	}

	c.weekdays = weekdaysOf(c.past)
	for i := range c.past {
		day := &c.past[i]
		if !day.isLeftOut && c.weekdays[day.date.Weekday()] {
			c.workingDays++
		}
		day.number = max(c.workingDays-1, 0)
	}
	return c
}

// dayOf returns the past day that a moment is in, or nil.
func (c *calendar) dayOf(at time.Time) *pastDay {
	if at.Before(c.past[0].date.Time) || !at.Before(c.today.Time) {
		return nil
	}
	i, isStartOfDay := slices.BinarySearchFunc(c.past, at, func(day pastDay, at time.Time) int {
		return day.date.Compare(at)
	})
	if !isStartOfDay {
		i--
	}
	return &c.past[i]
}

// numberOf returns the number of the working day that a moment belongs to. A moment before the calendar's start
// belongs to day 0, and one after yesterday belongs to today.
func (c *calendar) numberOf(at time.Time) int {
	if !at.Before(c.today.Time) {
		return c.workingDays
	}
	if day := c.dayOf(at); day != nil {
		return day.number
	}
	return 0
}

func (c *calendar) isWorkingDay(date Date) bool {
	return c.weekdays[date.Weekday()] && !c.daysOff.Contains(date.Time)
}

// horizonDays is how far ahead a date is still given. A later one would say nothing.
const horizonDays = 10 * 365

// dateAfter returns the day by whose end the team has worked for some weeks. Today is the first day of that work. It
// returns the zero Date if that day is beyond the horizon.
func (c *calendar) dateAfter(weeks float64) Date {
	daysLeft := math.Ceil(weeks * float64(c.weekdays.count()))
	for ahead := range horizonDays {
		date := c.today.addDays(ahead)
		if !c.isWorkingDay(date) {
			continue
		}
		daysLeft--
		if daysLeft <= 0 {
			return date
		}
	}
	return Date{}
}

// weeksUntil returns the working time from the start of today to the end of a day.
func (c *calendar) weeksUntil(last Date) float64 {
	days := 0
	for ahead := range min(last.daysSince(c.today)+1, horizonDays) {
		if c.isWorkingDay(c.today.addDays(ahead)) {
			days++
		}
	}
	return float64(days) / float64(c.weekdays.count())
}

// weekdays says for each time.Weekday whether the team works on it. At least one is true.
type weekdays [7]bool

// weekdaysOf returns the weekdays on which the team has finished more than stray work in the last year.
func weekdaysOf(past []pastDay) weekdays {
	const strayShare = 0.02
	var finished [7]float64
	var total float64
	counted := 0
	for _, day := range slices.Backward(past) {
		if !day.isLeftOut && counted < 7*paceWeeks {
			counted++
			finished[day.date.Weekday()] += day.finished
			total += day.finished
		}
	}
	var working weekdays
	for weekday := range working {
		working[weekday] = finished[weekday] >= strayShare*total
	}
	return working
}

func (w weekdays) count() int {
	count := 0
	for _, isWorking := range w {
		if isWorking {
			count++
		}
	}
	return count
}
