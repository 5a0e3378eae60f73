package report_test

import (
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/report"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func busyProject(t *testing.T, database string) report.Report {
	f := newFixture(t, database)
	f.addSized(3, "", nil)
	f.addSized(30, reconcile.Blind, func(team float64) float64 { return min(team, 5) })
	const untouched = reconcile.Untouched
	const down = "the model server could not be reached"
	f.add(
		issue{title: "Old work", milestone: "=Sprint | 1", standing: reconcile.Accepted, bot: 5, team: 5, closed: true},
		issue{title: "Large, but done", milestone: "=Sprint | 1", standing: untouched, bot: 21, closed: true},
		issue{
			title:     "Export orders",
			milestone: "Sprint 2",
			standing:  reconcile.Corrected,
			bot:       13,
			low:       true,
			team:      0.5,
		},
		issue{title: "Export refunds and orders", milestone: "Sprint 2", standing: untouched, bot: 8},
		issue{title: "Make it faster", milestone: "Sprint 2", standing: untouched, bot: 13, low: true, vague: true},
		issue{title: "<script>\x1b[2J*new* checkout", milestone: "Sprint 2", standing: untouched, bot: 13, low: true},
		issue{title: "=1+1", standing: untouched, bot: 2, low: true},
		issue{title: "", standing: untouched, bot: 21}, // restricted
		issue{title: "Placeholder", milestone: "Sprint 2", failure: down},
		issue{title: "Another placeholder", failure: down},
	)
	ctx := t.Context()
	key := f.project.Key()
	for _, cost := range []estimator.Cost{
		{Grams: 0.01, GramsMethod: "measured"},
		{Grams: 0.0025, GramsMethod: "modelled"},
	} {
		testbed.Check(t, f.db.Spend(ctx, store.Spending{Project: key, Estimated: true, Cost: cost}))
	}
	testbed.Check(t, f.db.SetMilestones(ctx, key, []trackers.Milestone{
		{ID: "=Sprint | 1", Name: "=Sprint | 1", Closed: true, ClosedAt: time.Date(2025, 2, 28, 0, 0, 0, 0, time.UTC)},
		{ID: "Sprint 2", Name: "Sprint 2", Due: time.Date(2025, 3, 12, 0, 0, 0, 0, time.UTC)},
	}))
	testbed.Check(t, f.db.EndSweep(ctx, key, store.Cursor{}, "GITEA_TOKEN was refused", time.Now()))
	return f.report()
}

func TestBothDatabasesGiveTheGoldenReports(t *testing.T) {
	t.Parallel()
	for _, database := range []string{sqlite(t), testbed.NewDatabase(t)} {
		figures := busyProject(t, database)
		formats := map[string]func(io.Writer) error{
			"md":   figures.WriteMarkdown,
			"json": figures.WriteJSON,
			"csv":  figures.WriteCSV,
		}
		for name, write := range formats {
			var got strings.Builder
			testbed.Check(t, write(&got))
			golden := filepath.Join("testdata", "report."+name+".golden")
			if *update {
				testbed.Check(t, os.WriteFile(golden, []byte(got.String()), 0o644))
			}
			want, err := os.ReadFile(golden)
			testbed.Check(t, err)
			if diff := cmp.Diff(string(want), got.String()); diff != "" {
				t.Errorf("%s from %s (-want +got):\n%s", name, database, diff)
			}
		}
	}
}

func TestAnUnknownProjectIsNamed(t *testing.T) {
	t.Parallel()
	_, err := newFixture(t, sqlite(t)).reporter().Report(t.Context(), "acme/other")
	if !errors.Is(err, projects.ErrUnknown) || !strings.Contains(err.Error(), "acme/other") {
		t.Fatal(err)
	}
}
