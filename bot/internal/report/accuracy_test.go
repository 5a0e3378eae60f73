package report_test

import (
	"fmt"
	"testing"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/report"
	"pointbot/bot/internal/store"
	"pointbot/estimator/eval"
	"pointbot/estimator/story"
	"pointbot/internal/test/testbed"
)

func TestVerdict(t *testing.T) {
	t.Parallel()
	right := func(team float64) float64 { return team }
	always := func(n float64) func(float64) float64 { return func(float64) float64 { return n } }
	cases := []struct {
		name            string
		history, issues int
		standing        reconcile.Standing
		guess           func(float64) float64
		verdict         eval.Verdict
		basis           report.Basis
		scored          int
	}{
		{name: "an empty project", verdict: eval.NotEnough, basis: report.Replay},
		{
			name:    "a history is replayed, but for its first issue",
			history: 45,
			verdict: eval.Better,
			basis:   report.Replay,
			scored:  44,
		},
		{
			name:     "accepted estimates prove nothing",
			issues:   45,
			standing: reconcile.Accepted,
			guess:    right,
			verdict:  eval.NotEnough,
			basis:    report.Replay,
		},
		{
			name:     "nor do corrected ones",
			history:  45,
			issues:   33,
			standing: reconcile.Corrected,
			guess:    always(21),
			verdict:  eval.Better,
			basis:    report.Replay,
			scored:   44,
		},
		{
			name:     "too few blind estimates",
			history:  1,
			issues:   29,
			standing: reconcile.Blind,
			guess:    right,
			verdict:  eval.NotEnough,
			basis:    report.Blind,
			scored:   29,
		},
		{
			name:     "good blind estimates",
			history:  3,
			issues:   30,
			standing: reconcile.Blind,
			guess:    right,
			verdict:  eval.Better,
			basis:    report.Blind,
			scored:   30,
		},
		{
			name:     "blind estimates like the median",
			history:  3,
			issues:   30,
			standing: reconcile.Blind,
			guess:    always(3),
			verdict:  eval.NoBetter,
			basis:    report.Blind,
			scored:   30,
		},
		{
			name:     "bad blind estimates outweigh a good replay",
			history:  45,
			issues:   30,
			standing: reconcile.Blind,
			guess:    always(21),
			verdict:  eval.Worse,
			basis:    report.Blind,
			scored:   30,
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, sqlite(t))
			f.addSized(c.history, "", nil)
			f.addSized(c.issues, c.standing, c.guess)
			got := f.report().Projects[0].Accuracy
			if got.Verdict != c.verdict || got.Basis != c.basis || got.Issues != c.scored {
				t.Fatalf("got %q by %s of %d issues, want %q by %s of %d",
					got.Verdict, got.Basis, got.Issues, c.verdict, c.basis, c.scored)
			}
		})
	}
}

func TestALongHistoryIsJudgedOnItsNewestIssues(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sqlite(t))
	newest := time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC)
	var export []store.Example
	for i := range 1100 { // Exports often list the newest issue first.
		example := reconcile.NewExample(story.Story{Title: fmt.Sprint("Task", i)}, 3, newest.AddDate(0, 0, -i))
		export = append(export, store.Example{
			ID:      store.FileID(f.project.Key(), fmt.Sprint(i)),
			Project: f.project.ID,
			Key:     fmt.Sprint(i),
			Example: example,
		})
	}
	_, err := f.db.TeachFile(t.Context(), export)
	testbed.Check(t, err)
	got := f.report().Projects[0].Accuracy
	until := got.OverTime[len(got.OverTime)-1].Until
	if got.Issues != 200 || !until.Equal(newest) {
		t.Fatalf("scored %d issues up to %v, want 200 up to %v", got.Issues, until, newest)
	}
}
