package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/retry"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/bot/internal/work"
	"pointbot/trackers"
)

const (
	// fullListing is how often all of a project's issues are listed, to find
	// the deleted and the newly restricted ones.
	fullListing  = 24 * time.Hour
	sweepsAtOnce = 4
)

// sweepOn sweeps each project when it is due: at the start, when it is first
// met, which imports its history, and then at every interval.
func (q *Queue) sweepOn(ctx context.Context) {
	var sweeps errgroup.Group
	sweeps.SetLimit(sweepsAtOnce)
	defer sweeps.Wait() //nolint:errcheck // A sweep reports its own failure.
	q.logDatabaseError(ctx, q.parts.Store.SweepAll(ctx))
	for {
		due, err := q.parts.Store.DueForSweep(ctx)
		q.logDatabaseError(ctx, err)
		for _, project := range due {
			if _, ok := q.parts.Trackers[project.Tracker]; ok && q.pauseLeft(project.Tracker) == 0 {
				sweeps.TryGo(func() error { q.Sweep(ctx, project); return nil })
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

// Sweep looks for what no webhook told of a project, if that is due. It holds
// the project by a lease, so a kill or a database failure on the way
// leaves it due again within seconds.
func (q *Queue) Sweep(ctx context.Context, stored store.Project) {
	defer q.wakeSweeper()
	db := q.parts.Store
	lease, err := db.LeaseSweep(ctx, stored.Key())
	if err != nil {
		return // Another process has the sweep, or the database fails, which the upkeep reports.
	}
	var project projects.Project
	err = lease.Hold(ctx, func(ctx context.Context) (err error) {
		project, err = q.lookAt(ctx, stored)
		return err
	})
	if ctx.Err() != nil {
		return
	}
	interval, failure := cmp.Or(q.options.Sweep, fullListing), project.Conflict
	if err != nil {
		q.noteTrackerError(stored.Tracker, err)
		q.parts.Log.Error("sweep failed", "project", project.Name, "error", err)
		if failure, interval = err.Error(), min(interval, retry.Listing.First); work.Permanent(err) {
			interval = q.lostAccessWait(stored)
			q.logDatabaseError(ctx, db.LoseAccess(ctx, stored.Key(), failure, db.Now().Add(interval)))
		}
	}
	q.logDatabaseError(ctx, db.EndSweep(ctx, stored.Key(), project.Cursor, failure, db.Now().Add(interval)))
}

// lostAccessWait returns the time until the next sweep of a project that cannot be read. It grows as the loss
// lasts, up to the usual time between sweeps.
func (q *Queue) lostAccessWait(project store.Project) time.Duration {
	var lasted time.Duration
	if !project.LostSince.IsZero() {
		lasted = q.parts.Store.Now().Sub(project.LostSince)
	}
	policy := retry.LostAccess
	if q.options.Sweep > 0 {
		policy.Longest = q.options.Sweep
	}
	return policy.AfterLasting(lasted)
}

// lookAt does a sweep's work, and returns the project with its next cursor.
func (q *Queue) lookAt(ctx context.Context, stored store.Project) (projects.Project, error) {
	tracker := q.parts.Trackers[stored.Tracker]
	project, err := q.parts.Projects.Meet(ctx, stored.Tracker, stored.Project, stored.Arrived)
	if err != nil || !project.Served {
		project.Project = stored
		return project, err
	}
	if project, err = q.reread(ctx, tracker, project); err != nil || !project.Served || project.Conflict != "" {
		return project, err
	}
	// Without sweeps the issues are still listed once: for the import, or after a migration.
	if q.options.Sweep > 0 || project.Cursor.Listed.Unix() <= 0 || !project.LostSince.IsZero() {
		cursor, err := q.list(ctx, tracker, project.Project)
		if err != nil {
			return project, err
		}
		project.Cursor = cursor
	}
	if !project.LostSince.IsZero() {
		q.parts.Log.Info("the project can be read again", "project", project.Name)
		err = q.parts.Store.RegainAccess(ctx, project.Key())
	}
	if failure := q.worker.ReadMilestones(ctx, project.Project); failure != nil {
		err = errors.Join(err, fmt.Errorf("cannot read the milestones: %s", failure.Error())) // A refusal of these is no loss of the issues.
	}
	return project, errors.Join(err, q.retryPlaceholders(ctx, project))
}

// reread asks the tracker for the project, since no webhook tells of a rename or
// of a change of visibility.
func (q *Queue) reread(ctx context.Context, tracker trackers.Tracker, project projects.Project) (projects.Project, error) {
	if reader, ok := tracker.(trackers.ProjectReader); ok {
		seen, err := reader.ProjectByID(ctx, project.ID)
		if err != nil {
			return project, err
		}
		met, err := q.parts.Projects.Meet(ctx, project.Tracker, seen, project.Arrived)
		if err != nil {
			return project, err
		}
		project = met
	}
	if project.Conflict != "" {
		q.parts.Log.Error(project.Conflict)
	}
	if project.Renamed != "" {
		q.parts.Log.Warn(project.Renamed)
	} else if len(project.FormerNames) > 0 {
		return project, q.parts.Store.ForgetFormerNames(ctx, project.Key())
	}
	return project, nil
}

// retryPlaceholders has the placeholders made again once there is another model, or a history.
func (q *Queue) retryPlaceholders(ctx context.Context, project projects.Project) error {
	except, err := q.parts.History.ModelToSkip(ctx, project)
	if err != nil {
		return err
	}
	ids, err := q.parts.Store.Placeholders(ctx, project.Key(), except)
	if err != nil || len(ids) == 0 {
		return err
	}
	hints := make([]store.Hint, len(ids))
	for i, id := range ids {
		hints[i] = store.Hint{
			Issue: store.Key{Tracker: project.Tracker, ID: id}, Project: project.Project.Project, Lane: schedule.IssueLane,
			Hints: schedule.Hints{RetryPlaceholder: true, Delivery: "redo"},
		}
	}
	return q.parts.Store.Want(ctx, q.enqueue, hints...)
}
