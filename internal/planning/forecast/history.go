package forecast

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// history holds the work that a team finished on each of some working days in a row, oldest first.
type history struct {
	days []float64
	// first is the calendar's number for the first of the days.
	first int
	// week is the number of working days in a week.
	week int
}

// history returns the work that the team finished, from the first day on which there was any until yesterday.
func (c *calendar) history() history {
	days := make([]float64, c.workingDays)
	for _, day := range c.past {
		if !day.isLeftOut && day.number < len(days) {
			days[day.number] += day.finished
		}
	}
	first := slices.IndexFunc(days, func(finished float64) bool { return finished > 0 })
	if first < 0 {
		first = len(days)
	}
	return history{days: days[first:], first: first, week: c.weekdays.count()}
}

// weeks returns the number of whole weeks in the history.
func (h history) weeks() int { return len(h.days) / h.week }

// earlier returns the history as it was a number of working days ago.
func (h history) earlier(daysAgo int) history {
	h.days = h.days[:max(len(h.days)-daysAgo, 0)]
	return h
}

// before returns the history as it was at the start of the working day with a number.
func (h history) before(day int) history {
	return h.earlier(h.end() - day)
}

// end returns the number of the working day after the history's last.
func (h history) end() int { return h.first + len(h.days) }

// idleDays returns the number of days at the history's end on which nothing was finished.
func (h history) idleDays() int {
	idle := 0
	for idle < len(h.days) && h.days[len(h.days)-1-idle] == 0 {
		idle++
	}
	return idle
}

// unseenWeeks returns how long the team has been working on issues that it has yet to close. A team that closes issues
// at most once a week, as at a review, has been doing so since the last time, but for no longer than it usually waits.
// For any other team the result is 0.
func (h history) unseenWeeks() float64 {
	var pauses, weights []float64
	pause := 0.0
	for _, finished := range h.lastDays(recentWeeks * h.week) {
		if finished == 0 {
			pause++
			continue
		}
		pauses = append(pauses, pause)
		weights = append(weights, finished)
		pause = 0
	}
	if len(pauses) == 0 {
		return 0
	}
	usualPause := weightedQuantile(0.5, pauses, weights)
	if usualPause+1 < float64(h.week) {
		return 0
	}
	return min(pause, usualPause) / float64(h.week)
}

// sum returns the work of a number of weeks, the last of which ended weeksAgo.
func (h history) sum(weeks, weeksAgo int) float64 {
	return floats.Sum(h.earlier(h.week * weeksAgo).lastDays(h.week * weeks))
}

// lastDays returns the last n days, or all if there are fewer.
func (h history) lastDays(n int) []float64 {
	return h.days[max(len(h.days)-n, 0):]
}
