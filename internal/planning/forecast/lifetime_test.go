package forecast_test

import (
	"fmt"
	"slices"
	"testing"

	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// These tests follow a group through its life.

// begunWeeksAgo returns the records of a release that has had its share, and its growth, for only the last weeks.
func (r release) begunWeeksAgo(weeks int) workload.Records {
	records := r.records()
	start := day(-7*weeks - 1)
	for _, issue := range records.Issues {
		if issue.State == workload.Done && issue.Closed.Before(start) {
			issue.SprintID = ""
		}
	}
	return records
}

func TestAYoungReleaseIsDatedByItsOwnShareAndGrowth(t *testing.T) {
	request := forecast.Request{Milestone: "Release"}
	for _, weeks := range []int{4, 6, 8} {
		f := answer(t, steadyRelease.begunWeeksAgo(weeks), request)
		checkDays(t, fmt.Sprint("after ", weeks, " weeks, the likely date"), f.Finish.P50, 7*10, 7*15)

		growing := release{weeks: 20, gets: 5, grows: 3, left: 60}.begunWeeksAgo(weeks)
		checkDays(
			t,
			fmt.Sprint("with growth, after ", weeks, " weeks"),
			answer(t, growing, request).Finish.P50,
			7*22,
			7*45,
		)

		outgrowing := release{weeks: 20, gets: 5, grows: 7, left: 60}.begunWeeksAgo(weeks)
		if f := answer(t, outgrowing, request); !f.IsEndless {
			t.Errorf("after %d weeks, a release that outgrows its share has %+v", weeks, f.Outlook)
		}
	}
}

func TestASteadyReleasesDateNeverJumps(t *testing.T) {
	records := steadyRelease.begunWeeksAgo(10)
	var last forecast.Date
	for daysAgo := 63; daysAgo >= 0; daysAgo-- {
		f := answer(t, records, forecast.Request{Milestone: "Release", At: day(-daysAgo)})
		if forecast.HasMovedMuch(last, f.Finish.P50, f.At) {
			t.Errorf("on %v the date went from %v to %v", f.At, last, f.Finish.P50)
		}
		last = f.Finish.P50
	}
}

func TestAStalledReleaseSlips(t *testing.T) {
	request := forecast.Request{Milestone: "Release"}
	last := answer(t, steadyRelease.records(), request)
	for _, weeks := range []int{2, 4, 8, 12} {
		records := steadyRelease.records()
		for _, issue := range records.Issues {
			if issue.Closed.After(day(-7*weeks - 1)) {
				issue.SprintID = ""
			}
		}
		f := answer(t, records, request)
		if !f.Finish.P50.After(last.Finish.P50.Time) {
			t.Errorf("after %d idle weeks the date is %v, and before that %v", weeks, f.Finish.P50, last.Finish.P50)
		}
		last = f
	}
	checkHolds(t, last.Focus(), "None of it has been finished for 12 weeks.")
}

func TestDatesThatExpectTheShareToRiseSaySo(t *testing.T) {
	f := answer(t, steadyRelease.begunWeeksAgo(2), forecast.Request{Milestone: "Release"})
	checkHolds(
		t,
		f.Markdown(),
		"The dates expect its share to rise, as it usually does. At the present one it would take until",
	)
}

func TestWorkThatOutgrowsAGivenShareGetsNoDate(t *testing.T) {
	records := release{weeks: 20, gets: 5, grows: 3, left: 60}.records()
	if f := answer(t, records, forecast.Request{Epic: "E", Share: 0.2}); !f.IsEndless {
		t.Errorf("got %+v", f.Outlook)
	}
}

func TestATeamThatFinishesItsSprintsInTimeIsNotAtRiskInTheNext(t *testing.T) {
	for name, closedOn := range map[string]func(int) int{
		"on the last day": oneEachWorkingDay,
		"two days early":  func(issue int) int { return oneEachWorkingDay(issue * 8 / 10) },
		"at the review":   func(int) int { return 11 },
	} {
		records := sprints(2, closedOn)
		for _, sprint := range []string{"Sprint 13", "Sprint 14"} {
			if f := answer(t, records, forecast.Request{Milestone: sprint}); f.Risk() != forecast.NoRisk {
				t.Errorf("%s: %s has a chance of %v", name, sprint, *f.DueChance)
			}
		}
	}
}

func TestATeamThatClosesAtTheReviewHasBeenWorkingSinceTheLast(t *testing.T) {
	records := sprints(0, func(int) int { return 11 })
	for daysAgo := 14; daysAgo >= 3; daysAgo-- {
		f := answer(t, records, forecast.Request{Milestone: "Sprint 12", At: day(-daysAgo)})
		if f.Finish.P50 != f.Due || f.Risk() != forecast.NoRisk {
			t.Errorf("on %v: %s", f.At, f.Headline())
		}
	}
}

func TestAWhatIfIsShownBesideTheWorkAsItStands(t *testing.T) {
	records := steadyRelease.records()
	finished := records.Issues[slices.IndexFunc(records.Issues, closedLastWeek)]
	finished.Key = "R-done"
	finished.ID = finished.Key
	finished.ParentID = "E"
	plain := answer(t, records, forecast.Request{Epic: "E"})
	f := answer(t, records, forecast.Request{Epic: "E", Points: 20, Without: []string{"R-done"}})
	checkHolds(t, f.Markdown(), "Without your changes: 60 points left. "+plain.Dates(), "R-done is not open")
}

func closedLastWeek(issue *workload.Issue) bool { return issue.Closed.After(day(-8)) }
