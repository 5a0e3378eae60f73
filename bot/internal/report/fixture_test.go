package report_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"pointbot/bot/internal/learning"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/records"
	"pointbot/bot/internal/report"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/internal/planning/workload"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

// fixture is a project in a real database, whose issues are a day apart.
type fixture struct {
	t       *testing.T
	db      *store.Store
	project store.Project
	issues  int
}

func newFixture(t *testing.T, database string) *fixture {
	t.Helper()
	db, err := store.Open(t.Context(), database)
	testbed.Check(t, err)
	t.Cleanup(func() { testbed.Check(t, db.Close()) })
	db.Now = func() time.Time { return time.Date(2025, 3, 1, 9, 30, 0, 0, time.UTC) }
	project, err := db.Meet(t.Context(), "gitea", trackers.Project{ID: "1", Name: "acme/shop"}, time.Now())
	testbed.Check(t, err)
	return &fixture{t: t, db: db, project: project}
}

func sqlite(t *testing.T) string { return filepath.Join(t.TempDir(), "pointbot.db") }

// issue describes an issue for the fixture to store.
type issue struct {
	title, milestone, failure string
	standing                  reconcile.Standing
	bot                       float64
	team                      points.Given
	low, vague, closed        bool
}

// add stores issues as a visit would.
func (f *fixture) add(issues ...issue) {
	f.t.Helper()
	ctx := f.t.Context()
	for _, i := range issues {
		f.issues++
		id := store.Key{Tracker: "gitea", ID: fmt.Sprint(f.issues)}
		key := fmt.Sprint("acme/shop#", f.issues)
		created := time.Date(2025, 1, f.issues, 0, 0, 0, 0, time.UTC)
		summary := reconcile.Summary{
			Title:     i.title,
			Standing:  i.standing,
			Team:      i.team,
			TeamSetAt: created,
			OnTracker: cmp.Or(i.team, points.Given(i.bot)),
			Vague:     i.vague,
		}
		if i.bot > 0 {
			summary.Points = points.Given(i.bot)
			summary.Confidence = points.High
			summary.Size = workload.Size{Points: summary.Points, Source: workload.Bot}
		}
		if i.team > 0 {
			summary.Size = workload.Size{Points: i.team, Source: workload.Team}
		}
		if i.low {
			summary.Confidence = points.Low
		}
		var closed time.Time
		if i.closed {
			closed = created.AddDate(0, 0, int(i.team)+12)
		}
		claim, err := f.db.Claim(ctx, id, 0)
		testbed.Check(f.t, err)
		testbed.Check(f.t, claim.Save(ctx, reconcile.Save{Summary: summary, Issue: trackers.Issue{
			Key:         key,
			Project:     f.project.Project,
			Milestone:   i.milestone,
			MilestoneID: i.milestone,
			Created:     created,
			Closed:      i.closed,
			ClosedAt:    closed,
		}}))
		_, err = claim.Release(ctx, nil, store.Release{Failure: i.failure})
		testbed.Check(f.t, err)
		if i.team > 0 {
			example := reconcile.NewExample(story.Story{Title: i.title}, i.team, created)
			example.Anchored = i.standing == reconcile.Accepted || i.standing == reconcile.Corrected
			stored := store.Example{ID: id, Project: f.project.ID, Key: key, Example: example}
			testbed.Check(f.t, f.db.Teach(ctx, stored))
		}
	}
}

// addSized adds n closed issues whose points can be told from their titles. The function guess gives the bot's estimate
// of each. If it is nil, the bot made none.
func (f *fixture) addSized(n int, standing reconcile.Standing, guess func(team float64) float64) {
	f.t.Helper()
	kinds := []issue{
		{title: "Fix a typo in the footer", team: 1},
		{title: "Export a list as CSV", team: 3},
		{title: "Integrate a payment provider", team: 8},
	}
	for i := range n {
		sized := kinds[i%len(kinds)]
		sized.standing = standing
		sized.closed = true
		if guess != nil {
			sized.bot = guess(float64(sized.team))
		}
		f.add(sized)
	}
}

func (f *fixture) report() report.Report {
	f.t.Helper()
	figures, err := f.reporter().Report(f.t.Context(), "ACME/Shop")
	testbed.Check(f.t, err)
	return figures
}

func (f *fixture) reporter() report.Reporter {
	f.t.Helper()
	var settings policy.Policy
	testbed.Check(f.t, settings.TimeZones.UnmarshalText([]byte("UTC")))
	directory, err := projects.Open(f.t.Context(), f.db, settings)
	testbed.Check(f.t, err)
	engine, err := estimator.New(estimator.Options{Model: estimator.NoModel})
	testbed.Check(f.t, err)
	return report.Reporter{
		Store:    f.db,
		Projects: directory,
		History:  learning.New(f.db, directory, engine),
		Records:  records.New(f.db, directory),
	}
}
