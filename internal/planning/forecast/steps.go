package forecast

import (
	"cmp"
	"slices"

	"pointbot/internal/planning/workload"
)

// This file puts the past of a group into working time.

// step is a workload.Change in working time.
type step struct {
	// day is the calendar's number for the working day.
	day         int
	total, done float64
	open        int
	// showsPace is true if done is also in the team's history.
	showsPace bool
}

// groupSteps holds the steps by which a group has changed until yesterday, in no order.
type groupSteps []step

func (f *Forecaster) stepsOf(changes []workload.Change) groupSteps {
	steps := make(groupSteps, 0, len(changes))
	for _, change := range changes {
		if !change.At.Before(f.calendar.today.Time) {
			continue
		}
		// A change from before the calendar's start counts for day 0.
		next := step{total: float64(change.Total), done: float64(change.Done), open: change.Open}
		if day := f.calendar.dayOf(change.At); day != nil {
			next.day = day.number
			next.showsPace = change.ShowsPace && !day.isLeftOut
		}
		steps = append(steps, next)
	}
	return steps
}

// beginning says when work on a group began.
type beginning struct {
	// firstDone is the day on which its first issue was finished. start is the day on which the team turned to that
	// issue, which is taken to be the day after it last finished any other.
	start, firstDone int
}

// beginning returns false if none of the group's work was finished within a team's history.
func (g groupSteps) beginning(team history) (beginning, bool) {
	created := team.end()
	firstDone := team.end()
	for _, step := range g {
		created = min(created, step.day)
		if step.showsPace {
			firstDone = min(firstDone, step.day)
		}
	}
	start := max(firstDone-team.before(firstDone).idleDays(), created)
	return beginning{start: start, firstDone: firstDone}, firstDone < team.end()
}

// closings returns the steps that are in a team's history, oldest first.
func (g groupSteps) closings(team history) groupSteps {
	closings := slices.DeleteFunc(slices.Clone(g), func(s step) bool { return !s.showsPace || s.day >= team.end() })
	slices.SortFunc(closings, compareDays)
	return closings
}

func compareDays(a, b step) int { return cmp.Compare(a.day, b.day) }
