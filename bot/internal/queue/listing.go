package queue

import (
	"context"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/trackers"
)

const (
	// overlap is how late an update may turn up in a listing, as when a
	// tracker's search index lags.
	overlap     = 2 * time.Minute
	hintsAtOnce = 50
)

// list gives a hint for each issue that changed unseen, and returns the next
// cursor. That is stored only after the last page.
func (q *Queue) list(ctx context.Context, tracker trackers.Tracker, project store.Project) (store.Cursor, error) {
	l := listing{queue: q, project: project, began: q.parts.Store.Now()}
	// A cursor in the future would hide every update until then.
	l.full = l.began.Sub(project.Cursor.Listed) > fullListing || project.Cursor.Newest.After(l.began.Add(overlap))
	if project.Cursor.Newest.After(l.began.Add(overlap)) {
		project.Cursor = store.Cursor{}
	}
	var query trackers.Query
	if !l.full {
		query.UpdatedSince = project.Cursor.Since
	}
	var err error
	if l.known, err = q.parts.Store.KnownIssues(ctx, project.Key(), query.UpdatedSince); err != nil {
		return store.Cursor{}, err
	}
	for issue, err := range tracker.Issues(ctx, project.Project, query) {
		if err == nil {
			err = l.see(ctx, issue)
		}
		if err != nil {
			return store.Cursor{}, err
		}
	}
	if err := l.finish(ctx); err != nil {
		return store.Cursor{}, err
	}
	cursor := advance(project.Cursor, l.newest, l.began, q.parts.Store.Now())
	if l.full {
		cursor.Listed = l.began
	}
	return cursor, nil
}

// advance moves the cursor by the tracker's own times, so the two clocks need
// not agree. It stays behind the newest update until nothing older can turn
// up, and then passes it, so a quiet project lists nothing.
func advance(cursor store.Cursor, newest, began, ended time.Time) store.Cursor {
	switch {
	case newest.After(cursor.Newest):
		cursor.Newest, cursor.Since, cursor.SettleAt = newest, newest.Add(-overlap-ended.Sub(began)), ended.Add(overlap)
	case !cursor.Newest.IsZero() && began.After(cursor.SettleAt):
		cursor.Since = cursor.Newest.Add(time.Second)
	}
	return cursor
}

type listing struct {
	queue   *Queue
	project store.Project
	began   time.Time
	full    bool
	// Each listed issue is removed from known, so those left over may have been deleted.
	known  map[string]store.Known
	newest time.Time
	hints  []store.Hint
	// latest are the hints for the issues that were the newest when listed.
	latest []store.Hint
}

func (l *listing) see(ctx context.Context, issue trackers.Issue) error {
	known, stored := l.known[issue.ID]
	delete(l.known, issue.ID)
	// An update in the future, as after an import or with a wrong clock, must not move the cursor.
	if issue.Updated.After(l.newest) && issue.Updated.Before(l.queue.parts.Store.Now().Add(overlap)) {
		l.newest = issue.Updated
	}
	hint := l.hint(issue.ID, schedule.HistoryLane)
	hint.Listed = issue.Updated
	recent := !issue.Updated.Before(l.project.Arrived.Truncate(time.Second))
	pointed := issue.HasPoints()
	unchanged := known.Listed.Equal(issue.Updated) && (!issue.Restricted || !known.Titled) && known.Points == reconcile.PointsOn(issue)
	if unchanged || !recent && !pointed && !stored && issue.MilestoneID == "" {
		return nil
	}
	if recent && (!pointed || !issue.Created.Before(l.project.Arrived) || !l.project.Cursor.Listed.IsZero()) {
		hint.Lane = schedule.IssueLane
	}
	if recent && l.project.Cursor.Listed.IsZero() {
		hint.Listed = time.Time{} // New issues wait for the first listing, so it does not wait a second: the next one looks again.
	} else if recent && issue.Updated.Equal(l.newest) {
		l.latest = append(l.latest, hint)
		hint.Listed = time.Time{} // It counts as seen only after the second look, which a kill or a failed page may prevent.
	}
	return l.add(ctx, hint)
}

func (l *listing) finish(ctx context.Context) error {
	if l.full {
		// A visit finds out whether these are deleted, or only moved.
		for id := range l.known {
			if err := l.add(ctx, l.hint(id, schedule.HistoryLane)); err != nil {
				return err
			}
		}
	}
	if err := l.flush(ctx); err != nil || len(l.latest) == 0 {
		return err
	}
	// Update times may be whole seconds, and the newest second may not be over:
	// a change after its visit would look like none.
	wait(ctx, time.Second)
	l.hints = l.latest
	return l.flush(ctx)
}

func (l *listing) hint(id string, lane schedule.Lane) store.Hint {
	return store.Hint{Issue: store.Key{Tracker: l.project.Tracker, ID: id}, Project: l.project.Project, Lane: lane, Hints: schedule.Hints{Delivery: "sweep"}}
}

func (l *listing) add(ctx context.Context, hint store.Hint) error {
	if l.hints = append(l.hints, hint); len(l.hints) < hintsAtOnce {
		return nil
	}
	return l.flush(ctx)
}

func (l *listing) flush(ctx context.Context) error {
	hints := l.hints
	if l.hints = nil; len(hints) == 0 {
		return nil
	}
	return l.queue.parts.Store.Want(ctx, l.queue.enqueue, hints...)
}
