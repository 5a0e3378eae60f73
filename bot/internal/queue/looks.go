package queue

import (
	"cmp"
	"context"
	"errors"
	"time"

	"pointbot/bot/internal/store"
)

// This file runs the looks of package outlooks, and the posting of their messages.

const (
	// defaultLookEvery is the time between looks if there are no sweeps.
	defaultLookEvery = 5 * time.Minute
	// newSubjectsEvery is how often a process asks whether a project has just been imported, and need not wait for the
	// next look.
	newSubjectsEvery = 3 * time.Second
	// postEvery is the time between two messages to one channel.
	postEvery = time.Second
)

// runLooks makes a look at the start, because the settings may be new. After that, the processes together make about
// one for each sweep.
func (q *Queue) runLooks(ctx context.Context) {
	interval := cmp.Or(q.options.Sweep, defaultLookEvery)
	isUrgent := true
	var askedAt time.Time
	for wait(ctx, upkeepEvery) {
		if !isUrgent && time.Since(askedAt) >= newSubjectsEvery {
			askedAt = time.Now()
			isUrgent, _ = q.keeper.HasNewSubject(ctx) // The upkeep reports a database that fails.
		}
		if !isUrgent && !q.isLookDue(ctx, interval) {
			continue
		}
		err := q.Look(ctx)
		if !errors.Is(err, store.ErrTaken) {
			isUrgent = false
			q.logDatabaseError(ctx, err)
		}
	}
}

func (q *Queue) isLookDue(ctx context.Context, interval time.Duration) bool {
	last, err := q.parts.Store.LastLook(ctx)
	if err != nil {
		return false
	}
	// The last look is far in the future if a clock has been set back.
	return q.parts.Store.Now().Sub(last).Abs() >= interval
}

// Look brings the stored outlooks up to date, and stores the messages that are due. It fails with store.ErrTaken if
// another process is doing so.
func (q *Queue) Look(ctx context.Context) error {
	lease, err := q.parts.Store.LeaseLook(ctx)
	if err != nil {
		return err
	}
	err = lease.Hold(ctx, q.keeper.Look)

	releasing, cancel := context.WithTimeout(context.WithoutCancel(ctx), store.WriteTimeout)
	defer cancel()
	return errors.Join(err, q.parts.Store.EndLook(releasing, lease))
}

// runPosts has a loop of its own, so that a chat server which hangs holds up no look.
func (q *Queue) runPosts(ctx context.Context) {
	q.logDatabaseError(ctx, q.courier.RetryRefused(ctx))
	for wait(ctx, postEvery) {
		_, err := q.Post(ctx)
		q.logDatabaseError(ctx, err)
	}
}

// Post posts the next message of each chat channel, and returns how many it tried.
func (q *Queue) Post(ctx context.Context) (int, error) { return q.courier.Deliver(ctx) }
