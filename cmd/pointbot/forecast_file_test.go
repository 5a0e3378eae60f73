package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pointbot/internal/test/testbed"
)

// The files of testdata/exports tell of one team, as different trackers export it. Each has something that is easy to
// count wrongly. On 18 May 2026 the team is in Sprint 6, with 8 points done and 10 left, and does about 8 a week.

// exportedPace is the weighted mean of the team's eleven weeks: 4, 5, 4, 10, 6, 8, 10, 7, 10, 8 and 8 points.
const exportedPace = 7.8

// fileForecast holds the figures of a forecast that these tests look at.
type fileForecast struct {
	At, Milestone, Due     string
	Remaining, Done, Share float64
	Finish                 finishDates
	DueChance              *float64 `json:"due_chance"`
	PointsPerWeek          float64  `json:"points_per_week"`
	Velocity               struct{ Weeks []struct{ Points float64 } }
	Notes                  []string
}

type finishDates struct{ P50, P85, P95 string }

func (d finishDates) all() []string { return []string{d.P50, d.P85, d.P95} }

func (f fileForecast) finishedLately() float64 {
	var sum float64
	for _, week := range f.Velocity.Weeks {
		sum += week.Points
	}
	return sum
}

func (f fileForecast) hasNote(words string) bool {
	return strings.Contains(strings.Join(f.Notes, " "), words)
}

func forecastExport(t *testing.T, name string, flags ...string) fileForecast {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("../../testdata/exports", name))
	testbed.Check(t, err)
	args := append([]string{"forecast", path, "--format=json", "--at=2026-05-18"}, flags...)
	outcome := testbed.NewPointbot(t).Run(t, args...)
	var got fileForecast
	if err := json.Unmarshal([]byte(outcome.Stdout), &got); err != nil {
		t.Fatalf("%s: %+v", name, outcome)
	}
	return got
}

func TestEveryExportOfATeamGivesTheSameForecast(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"archived-stays-open.txt", "cancelled-stays-open.csv", "done-without-date.csv", "dropped-by-label.txt",
		"dropped-by-status.txt", "dropped-words.txt", "due-date-lost.txt", "empty-milestone-column.csv",
		"epic-by-label.txt", "jira-json-sprint.json", "old-sprint-as-current.csv", "parent-and-children.csv",
		"planned-finish-date.csv", "points-only-on-sub-tasks.csv", "restricted-lose-points.csv",
		"sprint-list-order.json", "sprints-in-one-cell.csv", "zero-points-as-unsized.csv",
	} {
		got := forecastExport(t, name)
		if got.Milestone != "Sprint 6" || got.Remaining != 10 || got.Done != 8 || got.finishedLately() != 80 {
			t.Errorf("%s gives %+v", name, got)
		}
	}
}

func TestAReopenedIssueOfAnExportIsWorkLeft(t *testing.T) {
	t.Parallel()
	got := forecastExport(t, "reopened-keeps-date.csv")
	if got.Remaining != 23 || got.Done != 8 || got.finishedLately() != 80 {
		t.Errorf("got %+v", got)
	}
}

func TestAnExportsDueDateGetsAChance(t *testing.T) {
	t.Parallel()
	if got := forecastExport(t, "due-date-lost.txt"); got.Due != "2026-05-22" || got.DueChance == nil {
		t.Errorf("got %+v", got)
	}
}

func TestAnExportLendsNoTeamThePaceOfAnother(t *testing.T) {
	t.Parallel()
	got := forecastExport(t, "teams-pooled.csv", "--milestone=Sprint 6")
	if got.PointsPerWeek != exportedPace || !got.hasNote("2 projects") {
		t.Errorf("got %+v", got)
	}
}

func TestWhatAnExportNeverSizesCountsOnNeitherSide(t *testing.T) {
	t.Parallel()
	if got := forecastExport(t, "unsized-one-sided.csv"); got.Remaining != 10 || got.PointsPerWeek != exportedPace {
		t.Errorf("got %+v", got)
	}
}

func TestACleanUpInAnExportIsNoPace(t *testing.T) {
	t.Parallel()
	got := forecastExport(t, "bulk-close.csv", "--points=60")
	if got.PointsPerWeek != exportedPace || !got.hasNote("13 May") {
		t.Errorf("got %+v", got)
	}
}

func TestTheWeeksAfterAnExportAreNoIdleness(t *testing.T) {
	t.Parallel()
	got := forecastExport(t, "old-export.csv", "--points=40", "--at=2026-06-22")
	if got.PointsPerWeek < 7.5 || got.PointsPerWeek > 8.5 || !got.hasNote("14 May") {
		t.Errorf("got %+v", got)
	}
}

func TestNoDateOfAnExportFallsOnAWeekend(t *testing.T) {
	t.Parallel()
	for _, points := range []string{"4", "8", "12", "16", "20"} {
		for _, date := range forecastExport(t, "weekend-dates.csv", "--points", points).Finish.all() {
			day, err := time.Parse(time.DateOnly, date)
			if err != nil || day.Weekday() == time.Saturday || day.Weekday() == time.Sunday {
				t.Errorf("%s points are done on %q", points, date)
			}
		}
	}
}

func TestAnEpicThatHasNoRowIsFoundByItsTitleOrItsID(t *testing.T) {
	t.Parallel()
	const export = `Title,Issue ID,State,Labels,Weight,Closed At (UTC),Epic ID,Epic Title
Pay by card,1,Closed,,3,2026-05-12 10:00:00,2,Checkout
Pay by invoice,2,Open,,5,,2,Checkout
Search by name,3,Open,,8,,7,Search`
	path := filepath.Join(t.TempDir(), "issues.csv")
	testbed.Check(t, os.WriteFile(path, []byte(export), 0o600))
	for _, name := range []string{"Checkout", "2"} {
		outcome := testbed.NewPointbot(t).Run(t, "forecast", path, "--format=json", "--at=2026-05-18", "--epic", name)
		var got fileForecast
		if err := json.Unmarshal([]byte(outcome.Stdout), &got); err != nil || got.Done != 3 || got.Remaining != 5 {
			t.Errorf("--epic %s gives %+v", name, outcome)
		}
	}
}

func TestAFilesSizesKeepTheNamesOfTheirScale(t *testing.T) {
	t.Parallel()
	const export = `id,title,points,status,closed
1,Pay by card,S,Closed,2026-05-12
2,Pay by invoice,L,Open,`
	path := filepath.Join(t.TempDir(), "issues.csv")
	testbed.Check(t, os.WriteFile(path, []byte(export), 0o600))
	pointbot := testbed.NewPointbot(t, "POINTBOT_SCALE=S:1 M:3 L:8")
	outcome := pointbot.Run(t, "forecast", path, "--format=json", "--at=2026-05-18", "--all")
	if !strings.Contains(outcome.Stdout, `"size": "L"`) {
		t.Errorf("got %+v", outcome)
	}
}
