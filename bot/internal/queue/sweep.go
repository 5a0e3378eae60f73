package queue

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"pointbot/bot/internal/store"
	"pointbot/bot/internal/work"
	"pointbot/trackers"
)

const (
	// fullListing is how often all of a project's issues are listed, to find
	// the deleted and the newly restricted ones.
	fullListing  = 24 * time.Hour
	sweepRetry   = 10 * time.Second
	sweepsAtOnce = 4
)

// sweepOn sweeps each project when it is due: at the start, when it is first
// met, which imports its history, and then at every interval.
func (q *Queue) sweepOn(ctx context.Context) {
	var sweeps errgroup.Group
	sweeps.SetLimit(sweepsAtOnce)
	defer sweeps.Wait() //nolint:errcheck // A sweep reports its own failure.
	err := q.Store.SweepAll(ctx)
	for {
		if err != nil && ctx.Err() == nil {
			q.Log.Error("the database failed", "error", err)
		}
		var due []store.Project
		due, err = q.Store.DueForSweep(ctx)
		for _, project := range due {
			if tracker, ok := q.Trackers[project.Tracker]; ok && q.Policy.Projects.Allow(project.Name) && q.pauses.left(project.Tracker) == 0 {
				sweeps.TryGo(func() error { q.sweep(ctx, tracker, project); return nil })
			}
		}
		select {
		case <-q.stored:
		case <-time.After(upkeepEvery / 2):
		}
		if !wait(ctx, 20*time.Millisecond) {
			return
		}
	}
}

// sweep holds the project by a lease, so a kill or a database failure on the
// way leaves it due again within seconds.
func (q *Queue) sweep(ctx context.Context, tracker trackers.Tracker, project store.Project) {
	defer q.wakeSweeper()
	if taken, err := q.Store.TakeSweep(ctx, project.Key(), time.Now().Add(store.LeaseLife)); err != nil || !taken {
		return // The database's failure shows in the upkeep, and the project stays due.
	}
	interval, failure := q.options.Sweep, ""
	if interval == 0 {
		interval = fullListing
	}
	cursor, err := project.Cursor, error(nil)
	if q.options.Sweep > 0 || cursor.Listed.IsZero() {
		stop := renewing(ctx, func(ctx context.Context) {
			_ = q.Store.PutOffSweep(ctx, project.Key(), time.Now().Add(store.LeaseLife)) // At worst, two processes sweep.
		})
		cursor, err = q.list(ctx, tracker, project)
		stop()
	}
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		q.failed(project.Tracker, err)
		q.Log.Error("sweep failed", "project", project.Name, "error", err)
		if cursor, failure = project.Cursor, err.Error(); !work.Permanent(err) {
			interval = min(interval, sweepRetry)
		}
	}
	if err := q.Store.EndSweep(ctx, project.Key(), cursor, failure, time.Now().Add(interval)); err != nil && ctx.Err() == nil {
		q.Log.Error("the database failed", "error", err)
	}
}
