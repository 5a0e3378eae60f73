package forecast_test

import (
	"slices"
	"testing"
	"time"

	"pointbot/internal/planning/daysoff"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
	"pointbot/internal/test/testbed"
)

func withDaysOff(t *testing.T, records workload.Records, days string, request forecast.Request) forecast.Forecast {
	t.Helper()
	list, err := daysoff.Parse(days)
	testbed.Check(t, err)
	forecaster := forecast.New(workload.Count(records, today), forecast.Team{DaysOff: list})
	question, err := forecaster.Ask(request)
	testbed.Check(t, err)
	return forecaster.Forecast(question)
}

func TestNoDateFallsOnADayOnWhichTheTeamFinishesNothing(t *testing.T) {
	for _, weekend := range [][]time.Weekday{{time.Saturday, time.Sunday}, {time.Friday, time.Saturday}} {
		finished := slices.DeleteFunc(team(200, steady), func(issue *workload.Issue) bool {
			return slices.Contains(weekend, issue.Closed.Weekday())
		})
		// One stray closing does not make a working day. This one is on a Saturday.
		finished = append(finished, done(2, day(-9)))
		for work := 1.0; work < 40; work++ {
			finish := ofPoints(t, finished, work).Finish
			for _, date := range []forecast.Date{finish.P50, finish.P85, finish.P95} {
				if date.IsZero() || slices.Contains(weekend, date.Weekday()) {
					t.Errorf("%v points are done on %q, a %v", work, date, date.Weekday())
				}
			}
		}
	}
}

func TestTheTeamsZoneSaysWhichDayItIs(t *testing.T) {
	// 20:00 on a Friday in UTC is on the Saturday in Tokyo.
	var finished []*workload.Issue
	for week := range 20 {
		finished = append(finished, done(5, day(-3-7*week).Add(11*time.Hour)))
	}
	for hours, want := range map[int]time.Weekday{0: time.Friday, 9: time.Saturday} {
		request := forecast.Request{Points: 12, At: today.In(time.FixedZone("", hours*3600))}
		if got := answer(t, workload.Records{Issues: finished}, request).Finish.P50; got.Weekday() != want {
			t.Errorf("at %d hours from UTC, the date is %v", hours, got)
		}
	}
}

func TestAPastBreakIsNoSignOfASlowerTeam(t *testing.T) {
	request := forecast.Request{Milestone: "Release"}
	want := answer(t, steadyRelease.records(), request)

	afterBreak := steadyRelease.records()
	for _, issue := range afterBreak.Issues {
		issue.Created = issue.Created.AddDate(0, 0, -28)
		if issue.State == workload.Done {
			issue.Closed = issue.Closed.AddDate(0, 0, -28)
		}
	}
	got := withDaysOff(t, afterBreak, "2026-12-07..2027-01-03", request)
	if got.Pace != want.Pace || got.Finish != want.Finish || len(got.Notes) != len(want.Notes) {
		t.Errorf("got %+v with %q, want %+v", got.Outlook, got.Notes, want.Outlook)
	}
	if untold := answer(t, afterBreak, request); !untold.Finish.P50.After(want.Finish.P50.Time) {
		t.Errorf("without the setting, the dates are %+v", untold.Finish)
	}
}

func TestAComingBreakDelaysTheDates(t *testing.T) {
	records := sprints(1, oneEachWorkingDay)
	plain := answer(t, records, forecast.Request{})
	f := withDaysOff(t, records, "2027-01-11..2027-01-17", forecast.Request{})
	if !f.Finish.P50.Equal(plain.Finish.P50.AddDate(0, 0, 7)) || *f.DueChance >= *plain.DueChance {
		t.Errorf("got %+v, and without the break %+v", f.Outlook, plain.Outlook)
	}
	checkHolds(t, f.Markdown(), "The dates allow for 5 days off.")
}

func TestWorkOfDecadesGetsNoDate(t *testing.T) {
	f := ofPoints(t, team(200, steady), 1e300)
	if f.Finish != (forecast.Finish{}) {
		t.Errorf("the dates are %+v", f.Finish)
	}
	checkHolds(t, f.Headline(), "likely to take over ten years")
}

// Santiago's clocks skip midnight, and Samoa once skipped a whole day.
func TestWorkStaysOnItsDayWhenTheClocksChange(t *testing.T) {
	for name, year := range map[string]int{"Europe/Berlin": 2026, "America/Santiago": 2026, "Pacific/Apia": 2009} {
		zone, err := time.LoadLocation(name)
		testbed.Check(t, err)
		// 28 December is a Monday in both years.
		monday := func(weeksAgo int) time.Time { return time.Date(year, 12, 28-7*weeksAgo, 0, 0, 0, 0, zone) }
		var finished []*workload.Issue
		for week := range 50 {
			finished = append(finished, done(1, monday(week)), done(1, monday(week).AddDate(0, 0, 1).Add(-time.Second)))
		}
		for _, at := range []time.Time{monday(0), monday(20)} {
			for work := 1.0; work < 60; work *= 2 {
				f := answer(t, workload.Records{Issues: finished}, forecast.Request{Points: work, At: at})
				if f.Pace != 2 || f.Finish.P85.Weekday() != time.Monday {
					t.Errorf("in %s, got %+v", name, f.Outlook)
				}
			}
		}
	}
}
