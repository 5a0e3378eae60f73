package forecast

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"pointbot/internal/planning/workload"
)

// This file works out what a group's own past says.

// minFortnights is the fewest fortnights over which steadiness is judged, so that a young group cannot seem steady.
const minFortnights = 4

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

func (f *Forecaster) stepsOf(group *workload.Group) groupSteps {
	changes := f.work.Changes(group)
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

// progress says how work on a group has gone. It is zero if that has not begun.
type progress struct {
	// age is the number of weeks since the work began. The other figures are about at most the last recentWeeks.
	age float64
	// share is the group's part of what the team finished, and growth is the work that the group gained in a week.
	share, growth float64
	// steadiness is the part of the fortnights in which some of the group was finished, and growthSteadiness the part in
	// which it grew.
	steadiness, growthSteadiness float64
}

// progress returns the group's progress at the end of a team's history.
func (g groupSteps) progress(team history) progress {
	began, hasBegun := g.beginning(team)
	if !hasBegun {
		return progress{}
	}
	days := team.end() - began.start
	weeks := min((days+team.week-1)/team.week, recentWeeks)

	// These have the latest week first.
	var finished, gained, teamFinished [recentWeeks]float64
	for _, step := range g {
		weeksAgo := (team.end() - 1 - step.day) / team.week
		if step.day >= team.end() || weeksAgo >= recentWeeks {
			continue
		}
		if step.showsPace {
			finished[weeksAgo] += step.done
		}
		// What was added before any work was done is the plan, and not growth.
		if step.day > began.firstDone {
			gained[weeksAgo] += step.total
		}
	}
	for weeksAgo := range teamFinished {
		teamFinished[weeksAgo] = team.sum(1, weeksAgo)
	}

	// A fortnight in which the whole team finished nothing does not count against the group.
	fewest := min(minFortnights, activeFortnights(teamFinished[:]))
	fortnights := max(activeFortnights(teamFinished[:weeks]), fewest, 1)
	return progress{
		age:              float64(days) / float64(team.week),
		share:            shareOf(finished[:weeks], team.lastDays(min(days, recentWeeks*team.week))),
		growth:           max(meanWithoutExtremes(gained[:weeks]), 0),
		steadiness:       float64(activeFortnights(finished[:weeks])) / float64(fortnights),
		growthSteadiness: float64(activeFortnights(gained[:weeks])) / float64(max((weeks+1)/2, minFortnights)),
	}
}

// activeFortnights counts the pairs of weeks whose amounts add up to more than 0.
func activeFortnights(weeks []float64) int {
	active := 0
	for fortnight := range slices.Chunk(weeks, 2) {
		if floats.Sum(fortnight) > 0 {
			active++
		}
	}
	return active
}

func shareOf(part, whole []float64) float64 {
	if floats.Sum(whole) == 0 {
		return 0
	}
	return min(floats.Sum(part)/floats.Sum(whole), 1)
}

// meanWithoutExtremes counts the highest week as the second highest, and the lowest as the second lowest. One large
// addition or cut changes what is left, but is no sign of what the coming weeks will bring.
func meanWithoutExtremes(weeks []float64) float64 {
	if len(weeks) < 3 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(weeks))
	last := len(sorted) - 1
	sorted[0] = sorted[1]
	sorted[last] = sorted[last-1]
	return stat.Mean(sorted, nil)
}
