package forecast

import (
	"slices"
	"time"

	"pointbot/internal/planning/workload"
)

// This file goes back over a team's earlier groups, and finds out how long each took from some days in its past.

const (
	// maxPastGroups is the number of a team's latest groups that count.
	maxPastGroups = 20
	// A group gives a precedent for the day on which work on it began, and then for every checkWeeks, up to maxChecks times.
	checkWeeks = 4
	maxChecks  = 3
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
	// end is nil if the group has had open issues ever since.
	end *groupDay
}

// daysTaken returns the working days from the start of the precedent's day until its end. Work that was carried over on
// the last day was not finished, so its time at the team's pace is added.
func (p precedent) daysTaken() float64 {
	perDay := p.pace.perWeek / float64(p.pace.history.week)
	return float64(p.end.day-p.day+1) + p.end.removed/perDay
}

// precedentsOf returns the precedents of a kind. Only milestones and epics have any.
func (f *Forecaster) precedentsOf(kind workload.Kind) []precedent {
	precedents, isKept := f.precedents[kind]
	if isKept {
		return precedents
	}
	groups := 0
	for _, group := range latestBegun(f.work.Groups(kind)) {
		ofGroup := f.precedentsIn(group)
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

// precedentsIn returns the precedents that one group gives.
func (f *Forecaster) precedentsIn(group *workload.Group) []precedent {
	team := f.pace.history
	steps := f.stepsOf(f.work.Changes(group))
	began, hasBegun := steps.beginning(team)
	if !hasBegun {
		return nil
	}
	days := steps.byDay()

	var precedents []precedent
	for check := range maxChecks {
		day := began.start + check*checkWeeks*team.week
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
			end:  days.firstEmpty(day),
		})
	}
	for i := range precedents {
		precedents[i].weight = 1 / float64(len(precedents))
	}
	return precedents
}
