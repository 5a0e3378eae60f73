package forecast

import (
	"cmp"
	"math"
	"slices"
	"time"

	"pointbot/internal/planning/workload"
)

// This file goes back over a team's earlier groups, and finds out how long each took from some days in its past.

const (
	// maxPastGroups is the number of a team's latest groups that are looked at.
	maxPastGroups = 20
	// A group is looked at on the day on which work on it began, and then every lookWeeks, up to maxLooks times.
	lookWeeks = 4
	maxLooks  = 3
	// minOpenIssues is the fewest open issues that anyone would ask a forecast for.
	minOpenIssues = 2
)

// precedent is a group as it stood at the start of a past day, with how it went on.
type precedent struct {
	groupID string
	// weight is such that the precedents of one group count as one.
	weight    float64
	situation situation
	pace      *pace
	// day is the calendar's number for that day.
	day int
	// days is the number of working days until none of the group's issues was open, or 0 if that has not happened.
	days int
}

// precedentsOf returns the precedents of a kind. Only milestones and epics have any.
func (f *Forecaster) precedentsOf(kind workload.Kind) []precedent {
	precedents, isKept := f.precedents[kind]
	if isKept {
		return precedents
	}
	groups := 0
	for _, group := range latestBegun(f.work.Groups(kind)) {
		ofGroup := f.lookBackAt(group)
		precedents = append(precedents, ofGroup...)
		if len(ofGroup) > 0 {
			groups++
		}
		if groups == maxPastGroups {
			break
		}
	}
	f.precedents[kind] = precedents
	return precedents
}

// latestBegun returns the groups in which work has been finished, with the one that was begun last first.
func latestBegun(groups []*workload.Group) []*workload.Group {
	firstDone := map[*workload.Group]time.Time{}
	var begun []*workload.Group
	for _, group := range groups {
		if at := group.Issues.FirstDone(); !at.IsZero() {
			firstDone[group] = at
			begun = append(begun, group)
		}
	}
	slices.SortStableFunc(begun, func(a, b *workload.Group) int { return firstDone[b].Compare(firstDone[a]) })
	return begun
}

// lookBackAt returns the precedents that one group gives.
func (f *Forecaster) lookBackAt(group *workload.Group) []precedent {
	team := f.pace.history
	steps := f.courseOf(group)
	began, hasBegun := steps.beginning(team)
	if !hasBegun {
		return nil
	}
	days := steps.byDay()

	var precedents []precedent
	for look := range maxLooks {
		day := began.start + look*lookWeeks*team.week
		left, open := days.leftAtStartOf(day)
		if day >= team.end() || open < minOpenIssues || left <= 0 {
			continue
		}
		known := team.before(day)
		pace := newPace(known)
		if !pace.isKnown {
			continue
		}
		precedents = append(precedents, precedent{
			groupID: group.ID,
			situation: situation{
				kind:     group.Kind,
				left:     size{mean: left},
				perWeek:  pace.perWeek,
				progress: steps.progress(known),
			},
			pace: pace,
			day:  day,
			days: days.daysUntilEmpty(day, pace.perWeek/float64(team.week)),
		})
	}
	for i := range precedents {
		precedents[i].weight = 1 / float64(len(precedents))
	}
	return precedents
}

// dayTotals holds what happened to a group on a day, and how it stood at the day's end.
type dayTotals struct {
	day int
	// added is the work that came into the group, and removed the work that left it without being done.
	added, removed float64
	opened         int
	left           float64
	open           int
}

// dailyTotals has the days on which a group changed, oldest first.
type dailyTotals []dayTotals

func (c course) byDay() dailyTotals {
	var days dailyTotals
	var latest dayTotals
	for _, step := range slices.SortedFunc(slices.Values(c), func(a, b step) int { return cmp.Compare(a.day, b.day) }) {
		if len(days) == 0 || step.day != latest.day {
			latest = dayTotals{day: step.day, left: latest.left, open: latest.open}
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
func (d dailyTotals) leftAtStartOf(day int) (left float64, open int) {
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

// daysUntilEmpty counts the days from the start of one to the end of the first on which no issue was open. It returns 0
// if there has been none. To carry work over to the next sprint is not to finish it, so what was taken out on the last
// day adds the time that it takes at the team's pace.
func (d dailyTotals) daysUntilEmpty(from int, perDay float64) int {
	for _, totals := range d {
		if totals.day >= from && totals.open == 0 {
			return totals.day - from + 1 + int(math.Round(totals.removed/perDay))
		}
	}
	return 0
}
