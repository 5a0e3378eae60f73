package forecast

import (
	"cmp"
	"math"
	"slices"
	"time"

	"pointbot/internal/planning/daysoff"
	"pointbot/internal/planning/workload"
	"pointbot/internal/plumbing/moments"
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
	// coming has the working days among the first daysAhead days from today. It is extended as far as it is needed.
	coming    []Date
	daysAhead int
}

// HorizonYears is how far ahead a date is still given. A later one would say nothing.
const HorizonYears = 10

const horizonDays = 365 * HorizonYears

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
	for daysAgo := daysToRead(work, c.today); daysAgo > 0; daysAgo-- {
		date := c.today.AddDays(-daysAgo)
		isUnknown := work.Gap.Covers(date.Time, date.AddDays(1).Time)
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
		if c.isWorkingDay(*day) {
			c.workingDays++
		}
		day.number = max(c.workingDays-1, 0)
	}
	return c
}

// daysToRead returns the length of the calendar's past, which is at least a day. Nothing before the first finished work
// matters.
func daysToRead(work *workload.Snapshot, today Date) int {
	earliest := today.Add(-Lookback)
	if !work.Gap.IsZero() {
		earliest = earliest.Add(-work.Gap.Until.Sub(work.Gap.From))
	}
	earliest = moments.Later(earliest, cmp.Or(work.Finished.FirstDone(), today.Time))
	return max(today.DaysSince(DateOf(earliest.In(today.Location()))), 1)
}

// lookAhead adds one more day to those that coming covers.
func (c *calendar) lookAhead() {
	date := c.today.AddDays(c.daysAhead)
	c.daysAhead++
	if c.weekdays[date.Weekday()] && !c.daysOff.Contains(date.Time) {
		c.coming = append(c.coming, date)
	}
}

func (c *calendar) isWorkingDay(day pastDay) bool {
	return !day.isLeftOut && c.weekdays[day.date.Weekday()]
}

func (c *calendar) horizon() Date { return c.today.AddDays(horizonDays) }

// dayOf returns the past day that a moment is in, or nil.
func (c *calendar) dayOf(at time.Time) *pastDay {
	if at.Before(c.past[0].date.Time) || !at.Before(c.today.Time) {
		return nil
	}
	// The clocks change by less than a day, so the search can start one day after the day that the hours give.
	const secondsInDay = 24 * 60 * 60
	i := min(int((at.Unix()-c.past[0].date.Unix())/secondsInDay)+1, len(c.past)-1)
	for c.past[i].date.After(at) {
		i--
	}
	return &c.past[i]
}

// dateAfter returns the day by whose end the team has worked for some weeks. Today is the first day of that work. It
// returns the zero Date if that day is beyond the horizon.
func (c *calendar) dateAfter(weeks float64) Date {
	days := max(wholeDays(weeks, c.weekdays.count()), 1)
	for len(c.coming) < days {
		if c.daysAhead == horizonDays {
			return Date{}
		}
		c.lookAhead()
	}
	return c.coming[days-1]
}

// wholeDays returns the number of working days that some weeks of work reach into.
func wholeDays(weeks float64, week int) int {
	// The limit keeps an absurd amount of work from overflowing.
	return int(min(math.Ceil(weeks*float64(week)), math.MaxInt32))
}

// weeksSince returns the working time from the start of a past day to the start of today.
func (c *calendar) weeksSince(first Date) float64 {
	days := 0
	for _, day := range slices.Backward(c.past) {
		if day.date.Before(first.Time) {
			break
		}
		if c.isWorkingDay(day) {
			days++
		}
	}
	return float64(days) / float64(c.weekdays.count())
}

// weeksBefore returns the working time from the start of today to the start of a day.
func (c *calendar) weeksBefore(day Date) float64 {
	needed := min(day.DaysSince(c.today), horizonDays)
	for c.daysAhead < needed {
		c.lookAhead()
	}
	days, _ := slices.BinarySearchFunc(c.coming, day, func(a, b Date) int { return a.Compare(b.Time) })
	return float64(days) / float64(c.weekdays.count())
}

// weeksUntil returns the working time from the start of today to the end of a day.
func (c *calendar) weeksUntil(last Date) float64 {
	return c.weeksBefore(last.AddDays(1))
}

// weekdays says for each time.Weekday whether the team works on it. At least one is true.
type weekdays [7]bool

// weekdaysOf returns the weekdays on which the team has finished more than stray work in the last year.
func weekdaysOf(past []pastDay) weekdays {
	// This is a fifth of what an ordinary working day gets.
	const strayShare = 0.04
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
