package queue

import (
	"context"
	"database/sql"
	"errors"
	"iter"
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	"pointbot/bot/internal/store"
	"pointbot/bot/internal/work"
	"pointbot/internal/testbed"
	"pointbot/trackers"
)

var shop = trackers.Project{ID: "1", Name: "acme/shop"}

// newQueue returns a queue that does not run, and a second way into its database.
func newQueue(t *testing.T) (*Queue, *sql.DB) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "pointbot.db")
	db, err := store.Open(t.Context(), file)
	testbed.Check(t, err)
	tables, err := sql.Open("sqlite", file)
	testbed.Check(t, err)
	t.Cleanup(func() { testbed.Check(t, errors.Join(tables.Close(), db.Close())) })
	q, err := New(work.New(work.Parts{Store: db, Log: slog.New(slog.DiscardHandler)}), Options{Sweep: time.Hour})
	testbed.Check(t, err)
	return q, tables
}

// lister is a tracker that can only list issues.
type lister struct {
	trackers.Tracker
	list iter.Seq2[trackers.Issue, error]
}

func (l lister) Issues(context.Context, trackers.Project, trackers.Query) iter.Seq2[trackers.Issue, error] {
	return l.list
}

func TestASweepThatIsCutShortIsSoonDueAgain(t *testing.T) {
	q, tables := newQueue(t)
	project, err := q.Store.Meet(t.Context(), "gitea", shop, time.Now())
	testbed.Check(t, err)
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	q.sweep(ctx, lister{list: func(func(trackers.Issue, error) bool) { kill() }}, project)

	var due int64
	testbed.Check(t, tables.QueryRow(`SELECT sweep_at FROM projects`).Scan(&due))
	if left := time.Until(time.Unix(0, due)); due == 0 || left > store.LeaseLife {
		t.Fatalf("the next sweep is due in %v", left)
	}
}

func TestAnIssueCountsAsSeenOnlyAfterItsSecondIsOver(t *testing.T) {
	q, _ := newQueue(t)
	now := time.Now().Truncate(time.Second)
	project := store.Project{Project: shop, Tracker: "gitea", Arrived: now.Add(-time.Hour), Cursor: store.Cursor{Listed: now}}
	for _, lastPage := range []error{errors.New("the next page failed"), nil} {
		_, err := q.list(t.Context(), lister{list: func(yield func(trackers.Issue, error) bool) {
			for range hintsAtOnce {
				yield(trackers.Issue{ID: "1/1", Updated: now}, nil)
			}
			if lastPage != nil {
				yield(trackers.Issue{}, lastPage)
			}
		}}, project)
		if !errors.Is(err, lastPage) {
			t.Fatal(err)
		}
		known, err := q.Store.KnownIssues(t.Context(), project.Key(), now)
		testbed.Check(t, err)
		if _, seen := known["1/1"]; seen != (lastPage == nil) {
			t.Errorf("after a listing that ended with %v, seen is %v", lastPage, seen)
		}
	}
}
