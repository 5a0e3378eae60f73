package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// This file works out what a group's own past says.

const (
	// A group's own past counts for nothing while its closings lie within noEvidenceWeeks. It counts in full once they
	// span fullEvidenceWeeks, and there are fullEvidenceIssues of them.
	noEvidenceWeeks    = 1
	fullEvidenceWeeks  = 4
	fullEvidenceIssues = 5
	// A group is worked on regularly while it has a closing at least every regularWeeks. Its regularity is raised to
	// regularityPower, because a group with even a few pauses does not keep its share.
	regularWeeks    = 2
	regularityPower = 4
)

// progress says how work on a group has gone. It is zero if that has not begun.
type progress struct {
	// age is the number of weeks since the work began, and idle the number since any of it was last finished.
	age, idle float64
	// share is the group's part of what the team has lately finished, and growth the work that it has gained in a week.
	share, growth float64
	// steadiness says how far that share can be relied on, from 0 to 1.
	steadiness float64
	// growsSteadily is true if the group has grown in most recent fortnights.
	growsSteadily bool
}

// progress returns the group's progress at the end of a team's history.
func (g groupSteps) progress(team history) progress {
	began, hasBegun := g.beginning(team)
	if !hasBegun {
		return progress{}
	}
	days := team.end() - began.start
	recent := team.lastDays(min(days, recentWeeks*team.week))
	closings := g.closings(team)
	gained := g.gainsByWeek(team, began)
	return progress{
		age:    float64(days) / float64(team.week),
		idle:   float64(team.end()-1-closings[len(closings)-1].day) / float64(team.week),
		share:  shareOf(closings, recent, team.end()),
		growth: max(meanWithoutExtremes(gained), 0),
		steadiness: evidenceOf(
			closings,
			team.week,
		) * math.Pow(
			regularityOf(closings, recent, team),
			regularityPower,
		),
		growsSteadily: growsSteadily(gained),
	}
}

// shareOf returns a group's part of the work that a team finished on some days, the last of which is before end.
func shareOf(closings groupSteps, teamDays []float64, end int) float64 {
	var finished float64
	for _, closing := range closings {
		if closing.day >= end-len(teamDays) {
			finished += closing.done
		}
	}
	if finished == 0 {
		return 0
	}
	return min(finished/floats.Sum(teamDays), 1)
}

// evidenceOf grows from 0 to 1 with the time from a group's first closing to its last, and with their number.
func evidenceOf(closings groupSteps, week int) float64 {
	weeks := float64(closings[len(closings)-1].day-closings[0].day) / float64(week)
	byTime := (weeks - noEvidenceWeeks) / (fullEvidenceWeeks - noEvidenceWeeks)
	byNumber := float64(len(closings)) / fullEvidenceIssues
	return max(min(byTime, byNumber, 1), 0)
}

// regularityOf returns the part of a team's work on its last days that was finished soon after some of a group's. So a
// time in which the whole team finished nothing does not count against the group.
func regularityOf(closings groupSteps, teamDays []float64, team history) float64 {
	var regular, all float64
	for i, finished := range teamDays {
		day := team.end() - len(teamDays) + i
		later, _ := slices.BinarySearchFunc(closings, step{day: day + 1}, compareDays)
		if later > 0 && day-closings[later-1].day < regularWeeks*team.week {
			regular += finished
		}
		all += finished
	}
	if all == 0 {
		return 0
	}
	return regular / all
}

// gainsByWeek returns what the group gained in each recent week since work on it began, the latest first.
func (g groupSteps) gainsByWeek(team history, began beginning) []float64 {
	weeks := (team.end() - began.start + team.week - 1) / team.week
	gained := make([]float64, min(weeks, recentWeeks))
	for _, step := range g {
		weeksAgo := (team.end() - 1 - step.day) / team.week
		// What was added before any work was done is the plan, and not growth.
		if step.day > began.firstDone && step.day < team.end() && weeksAgo < len(gained) {
			gained[weeksAgo] += step.total
		}
	}
	return gained
}

// growsSteadily reports whether a group gained work in three of four fortnights, and in at least three.
func growsSteadily(gained []float64) bool {
	fortnights, growing := 0, 0
	for fortnight := range slices.Chunk(gained, 2) {
		fortnights++
		if floats.Sum(fortnight) > 0 {
			growing++
		}
	}
	return growing >= 3 && 4*growing >= 3*fortnights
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
