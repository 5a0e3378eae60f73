package report_test

import (
	"slices"
	"testing"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/report"
	"pointbot/bot/internal/rig"
	"pointbot/estimator/points"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

func TestAReportEndsTheBlindnessOfWhatItShows(t *testing.T) {
	t.Parallel()
	for _, hiding := range []bool{true, false} {
		r := rig.New(t, "MODE=shadow")
		r.Answer(13)
		issue := r.File(rig.Export)
		r.File(scene.Draft{Title: "Mend the menu", Points: 2}).Close()
		issue.MoveTo(r.AddMilestone("Sprint 1", r.Now().AddDate(0, 0, 7)))
		r.Settle()
		reporter := report.Reporter{
			Store:      r.Store,
			Projects:   r.Projects,
			History:    r.History,
			Records:    r.Records,
			HideSilent: hiding,
		}
		figures, err := reporter.Report(t.Context(), "")
		testbed.Check(t, err)
		p := figures.Projects[0]
		// Where the estimate is hidden, the team's average stands in for it.
		want := []points.Given{13, 13, 0, 13, 13}
		if hiding {
			want = []points.Given{0, 0, 0, 2, 2}
		}
		got := []points.Given{
			p.Attention.Issues[0].Points,
			p.Milestones[0].Bot,
			p.Forecast.Open[0].Points,
			p.Milestones[0].Total,
			points.Given(p.Forecast.Remaining),
		}
		if !slices.Equal(got, want) {
			t.Errorf("hiding is %v, and the figures are %v, want %v", hiding, got, want)
		}
		issue.SetPoints(8)
		r.Settle()
		blind := issue.Row().Standing == reconcile.Blind
		if blind != hiding {
			t.Errorf("hiding is %v, and the team's points are %s", hiding, issue.Row().Standing)
		}
	}
}

func TestATeamHasAReport(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "TEAMS=core=acme/*", "MODEL=none", "TIME_ZONE=UTC")
	r.Teach(6)
	r.FileIn(r.NewProject("acme/site"), scene.Maintainer, scene.Draft{Title: "Mend the menu", Points: 5}).Close()
	r.Settle()
	r.Pass(24 * time.Hour)
	reporter := report.Reporter{
		Store:    r.Store,
		Projects: r.Projects,
		History:  r.History,
		Records:  r.Records,
	}
	figures, err := reporter.Report(t.Context(), "Core")
	testbed.Check(t, err)
	weeks := figures.Team.Forecast.Velocity.Weeks
	if len(figures.Projects) != 2 || weeks[0].Points+weeks[1].Points != 29 {
		t.Fatalf("got %+v", figures.Team)
	}
}
