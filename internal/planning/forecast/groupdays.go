package forecast

import (
	"slices"
)

// groupDay holds what happened to a group on a day, and how it stood at the day's end.
type groupDay struct {
	day int
	// added is the work that came into the group, and removed the work that left it without being done.
	added, removed float64
	opened         int
	left           float64
	open           int
}

// groupDays has the days on which a group changed, oldest first.
type groupDays []groupDay

func (g groupSteps) byDay() groupDays {
	var days groupDays
	var latest groupDay
	for _, step := range slices.SortedFunc(slices.Values(g), compareDays) {
		if len(days) == 0 || step.day != latest.day {
			latest = groupDay{day: step.day, left: latest.left, open: latest.open}
			days = append(days, latest)
		}
		latest.left += step.total - step.done
		latest.open += step.open
		if step.open > 0 {
			latest.added += step.total
			latest.opened += step.open
		}
		if step.open < 0 && step.total < 0 {
			latest.removed -= step.total
		}
		days[len(days)-1] = latest
	}
	return days
}

// leftAtStartOf returns the work and the number of issues that were open at the start of a day. It includes what was
// added on that day, because a sprint is often planned on its first.
func (d groupDays) leftAtStartOf(day int) (left float64, open int) {
	for _, totals := range d {
		if totals.day < day {
			left = totals.left
			open = totals.open
		}
		if totals.day == day {
			left += totals.added
			open += totals.opened
		}
	}
	return left, open
}

// firstEmpty returns the first day, from a given one on, at whose end no issue was open. It returns nil if there is none.
func (d groupDays) firstEmpty(from int) *groupDay {
	for _, totals := range d {
		if totals.day >= from && totals.open == 0 {
			return &totals
		}
	}
	return nil
}
