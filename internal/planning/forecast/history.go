package forecast

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// history holds an amount of work for each of some working days in a row, oldest first.
type history struct {
	days []float64
	// week is the number of working days in a week.
	week int
}

// history returns the work that the team finished, from the first day on which there was any until yesterday.
func (c *calendar) history() history {
	days := make([]float64, max(c.workingDays, 1))
	for _, day := range c.past {
		if !day.isLeftOut {
			days[day.number] += day.finished
		}
	}
	first := slices.IndexFunc(days, func(finished float64) bool { return finished > 0 })
	if first < 0 {
		first = len(days)
	}
	return history{days: days[first:], week: c.weekdays.count()}
}

// weeks returns the number of whole weeks in the history.
func (h history) weeks() int { return len(h.days) / h.week }

// earlier returns the history as it was a number of working days ago.
func (h history) earlier(daysAgo int) history {
	h.days = h.days[:max(len(h.days)-daysAgo, 0)]
	return h
}

// sum returns the work of a number of weeks, the last of which ended weeksAgo.
func (h history) sum(weeks, weeksAgo int) float64 {
	days := h.earlier(h.week * weeksAgo).days
	return floats.Sum(days[max(len(days)-h.week*weeks, 0):])
}
