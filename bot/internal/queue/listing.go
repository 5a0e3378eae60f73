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
	// fullListingEvery is how often all of a project's issues are listed, to find the deleted ones and those that have
	// become restricted.
	fullListingEvery = 24 * time.Hour
	// overlap is how late an update may turn up in a listing, as when a tracker's search index lags.
	overlap = 2 * time.Minute
	// hintsAtOnce is how many of a listing's hints are stored in one transaction.
	hintsAtOnce = 50
)

// list stores a hint for each of a project's issues that has changed since it was last visited, and returns the
// cursor for the next listing. reached is a time that the tracker's clock is known to have reached, or zero.
func (q *Queue) list(ctx context.Context, project store.Project, reached time.Time) (store.Cursor, error) {
	tracker := q.parts.Trackers[project.Tracker]
	began := q.parts.Store.Now()
	cursor := project.Cursor
	isFull := isDueForFullListing(cursor, began)
	if isInFuture(cursor.Newest, began) {
		cursor = store.Cursor{}
	}
	var query trackers.Query
	if !isFull {
		query.UpdatedSince = cursor.Since
	}
	known, err := q.parts.Store.KnownIssues(ctx, project.Key(), query.UpdatedSince)
	if err != nil {
		return store.Cursor{}, err
	}

	l := listing{queue: q, project: project, isFull: isFull, unlisted: known}
	for issue, err := range tracker.Issues(ctx, project.Project, query) {
		if err != nil {
			return store.Cursor{}, err
		}
		if err := l.see(ctx, issue); err != nil {
			return store.Cursor{}, err
		}
	}
	if err := l.finish(ctx); err != nil {
		return store.Cursor{}, err
	}

	cursor = advance(cursor, later(l.newest, reached), began, q.parts.Store.Now())
	if isFull {
		cursor.Listed = began
	}
	return cursor, nil
}

// isDueForFullListing reports whether the next listing must show all of a project's issues.
func isDueForFullListing(cursor store.Cursor, now time.Time) bool {
	// A cursor in the future would hide every update until then.
	return now.Sub(cursor.Listed) > fullListingEvery || isInFuture(cursor.Newest, now)
}

// isInFuture reports whether a time by the tracker's clock is further ahead of the bot's than the overlap allows for.
func isInFuture(at, now time.Time) bool { return at.After(now.Add(overlap)) }

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// advance returns the cursor after a listing or a survey. newest is the latest update time that the tracker has shown,
// and began and ended are when it ran. Since is worked out from the tracker's own times, so the two clocks need not
// agree. It stays before the newest update until SettleAt, because an older update may still turn up. After that it
// moves past the newest update, so that the listing of a quiet project is empty.
func advance(cursor store.Cursor, newest, began, ended time.Time) store.Cursor {
	switch {
	case newest.After(cursor.Newest):
		cursor.Newest = newest
		// An issue on a page that was already read may have been updated during the listing.
		cursor.Since = newest.Add(-overlap - ended.Sub(began))
		cursor.SettleAt = ended.Add(overlap)
	case !cursor.Newest.IsZero() && began.After(cursor.SettleAt):
		cursor.Since = cursor.Newest.Add(time.Second)
	}
	return cursor
}

// listing turns the issues of one listing into hints.
type listing struct {
	queue   *Queue
	project store.Project
	// isFull says that all of the project's issues are listed.
	isFull bool
	// unlisted holds the stored issues that have not been listed so far.
	unlisted map[string]store.Known
	// newest is the latest update that has been listed so far.
	newest time.Time
	// hints wait to be stored.
	hints []store.Hint
	// secondLooks are hints for the most recently updated issues. They are stored a second time after the listing, for
	// the reason that finish gives.
	secondLooks []store.Hint
}

// see gives a hint for a listed issue, if it needs a visit.
func (l *listing) see(ctx context.Context, issue trackers.Issue) error {
	known, isStored := l.unlisted[issue.ID]
	delete(l.unlisted, issue.ID)
	// An update in the future, as after an import or with a wrong clock, must not move the cursor.
	if !isInFuture(issue.Updated, l.queue.parts.Store.Now()) {
		l.newest = later(l.newest, issue.Updated)
	}
	if isUnchanged(issue, known) {
		return nil
	}

	hint := l.hint(issue.ID)
	hint.Listed = issue.Updated
	if issue.Updated.Before(l.project.Arrived.Truncate(time.Second)) {
		// An old issue matters only for what it teaches, and for its milestone's total.
		if !isStored && !issue.HasPoints() && issue.MilestoneID == "" {
			return nil
		}
		return l.add(ctx, hint)
	}

	isFirstListing := l.project.Cursor.Listed.IsZero()
	isPartOfImport := isFirstListing && issue.HasPoints() && issue.Created.Before(l.project.Arrived)
	if !isPartOfImport {
		hint.Lane = schedule.IssueLane
	}
	// A hint without Listed does not mark its issue as seen, so the next listing gives another.
	switch {
	case isFirstListing:
		// Estimates of new issues wait until the first listing is over, so it must not spend a second on secondLooks.
		// The next listing has the issue visited again instead.
		hint.Listed = time.Time{}
	case issue.Updated.Equal(l.newest):
		// Only the second hint carries Listed. If the process is killed or a page fails before that hint is stored, the
		// next listing has the issue visited again.
		l.secondLooks = append(l.secondLooks, hint)
		hint.Listed = time.Time{}
	}
	return l.add(ctx, hint)
}

// isUnchanged reports whether a listed issue is as it was at its last visit. Its update time does not show all
// changes: a label can be renamed, and an issue can become restricted, without it.
func isUnchanged(issue trackers.Issue, known store.Known) bool {
	becameRestricted := issue.Restricted && known.Titled
	return known.Listed.Equal(issue.Updated) && known.Points == reconcile.PointsOn(issue) && !becameRestricted
}

// finish stores the remaining hints after the last page.
func (l *listing) finish(ctx context.Context) error {
	if l.isFull {
		// A visit finds out whether these issues were deleted, or only moved.
		for id := range l.unlisted {
			if err := l.add(ctx, l.hint(id)); err != nil {
				return err
			}
		}
	}
	if err := l.flush(ctx); err != nil {
		return err
	}
	if len(l.secondLooks) == 0 {
		return nil
	}
	// Update times may be whole seconds. If an issue changed again after its visit but within the same second, the
	// next listing would not show that. So the newest issues get a second visit once that second is over.
	wait(ctx, time.Second)
	l.hints = l.secondLooks
	return l.flush(ctx)
}

func (l *listing) hint(id string) store.Hint {
	return store.Hint{
		Issue:   store.Key{Tracker: l.project.Tracker, ID: id},
		Project: l.project.Project,
		Lane:    schedule.HistoryLane,
		Hints:   schedule.Hints{Delivery: "sweep"},
	}
}

func (l *listing) add(ctx context.Context, hint store.Hint) error {
	l.hints = append(l.hints, hint)
	if len(l.hints) < hintsAtOnce {
		return nil
	}
	return l.flush(ctx)
}

func (l *listing) flush(ctx context.Context) error {
	if len(l.hints) == 0 {
		return nil
	}
	hints := l.hints
	l.hints = nil
	return l.queue.parts.Store.Want(ctx, l.queue.enqueue, hints...)
}
