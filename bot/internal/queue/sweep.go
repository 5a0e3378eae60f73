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
	sweepsAtOnce = 4
	// The loop that starts sweeps looks for due ones at least this often, and after each wake-up.
	sweepCheckEvery = 500 * time.Millisecond
	// sweepCheckGap keeps a burst of wake-ups from making that loop spin.
	sweepCheckGap = 20 * time.Millisecond
)

// runSweeps sweeps each project when it is due: at the start, when it is first met, and then at every interval.
// A project's first sweep imports its history.
func (q *Queue) runSweeps(ctx context.Context) {
	var sweeps errgroup.Group
	sweeps.SetLimit(sweepsAtOnce)
	defer sweeps.Wait() //nolint:errcheck // A sweep reports its own failure.
	q.logDatabaseError(ctx, q.parts.Store.SweepAll(ctx))
	for {
		due, err := q.parts.Store.DueForSweep(ctx)
		q.logDatabaseError(ctx, err)
		for _, project := range due {
			_, isConnected := q.parts.Trackers[project.Tracker]
			if !isConnected || q.pauseLeft(project.Tracker) > 0 {
				continue
			}
			// If too many sweeps are under way, the project stays due for a later round.
			sweeps.TryGo(func() error {
				q.Sweep(ctx, project)
				return nil
			})
		}
		select {
		case <-q.sweepMayBeDue:
		case <-time.After(sweepCheckEvery):
		}
		if !wait(ctx, sweepCheckGap) {
			return
		}
	}
}

func (q *Queue) wakeSweeper() {
	select {
	case q.sweepMayBeDue <- struct{}{}:
	default:
	}
}

// Sweep looks for the changes in a project that no webhook told of, if that is due. It holds the project by a lease,
// so after a kill or a failure of the database the sweep is due again within seconds.
func (q *Queue) Sweep(ctx context.Context, due store.Project) {
	defer q.wakeSweeper()
	db := q.parts.Store
	lease, err := db.LeaseSweep(ctx, due.Key())
	if err != nil {
		return // Another process has the sweep, or the database fails, which the upkeep reports.
	}
	var project projects.Project
	err = lease.Hold(ctx, func(ctx context.Context) (err error) {
		project, err = q.sweepProject(ctx, due)
		return err
	})
	if ctx.Err() != nil {
		return
	}

	untilNext := cmp.Or(q.options.Sweep, fullListingEvery)
	failure := project.Conflict
	if err != nil {
		q.noteTrackerError(due.Tracker, err)
		q.parts.Log.Error("sweep failed", "project", project.Name, "error", err)
		failure = err.Error()
		untilNext = min(untilNext, retry.Listing.First)
	}
	if work.Permanent(err) {
		untilNext = q.lostAccessWait(due)
		q.logDatabaseError(ctx, db.LoseAccess(ctx, due.Key(), failure, db.Now().Add(untilNext)))
	}
	q.logDatabaseError(ctx, db.EndSweep(ctx, due.Key(), project.Cursor, failure, db.Now().Add(untilNext)))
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

// sweepProject does a sweep's work. Even with an error, it returns the project with the cursor to store.
func (q *Queue) sweepProject(ctx context.Context, due store.Project) (projects.Project, error) {
	project, err := q.parts.Projects.Meet(ctx, due.Tracker, due.Project, due.Arrived)
	if err != nil {
		return projects.Project{Project: due}, err
	}
	if !project.Served {
		project.Project = due
		return project, nil
	}
	tracker := q.parts.Trackers[due.Tracker]
	project, err = q.rereadProject(ctx, tracker, project)
	if err != nil {
		return project, err
	}
	if !project.Served || project.Conflict != "" {
		return project, nil
	}

	wasLost := !project.LostSince.IsZero()
	// Even if Options.Sweep is 0, the issues are listed once for the import, after a migration that asks for it, and
	// after a loss of access.
	if q.options.Sweep > 0 || project.Cursor.NeedsFullListing() || wasLost {
		cursor, err := q.list(ctx, tracker, project.Project)
		if err != nil {
			return project, err
		}
		project.Cursor = cursor
	}

	// The issues have been listed, so a failure of one of the remaining steps does not keep the others from running.
	var failures []error
	if wasLost {
		q.parts.Log.Info("the project can be read again", "project", project.Name)
		failures = append(failures, q.parts.Store.RegainAccess(ctx, project.Key()))
	}
	if err := q.worker.ReadMilestones(ctx, project.Project); err != nil {
		// The error is not wrapped, because a refusal of the milestones must not count as a loss of access.
		failures = append(failures, fmt.Errorf("cannot read the milestones: %s", err.Error()))
	}
	failures = append(failures, q.retryPlaceholders(ctx, project))
	failures = append(failures, q.retractQuotes(ctx, project))
	return project, errors.Join(failures...)
}

// rereadProject asks the tracker for the project, because no webhook tells of a rename or of a change of visibility.
func (q *Queue) rereadProject(
	ctx context.Context,
	tracker trackers.Tracker,
	project projects.Project,
) (projects.Project, error) {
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
		return project, nil
	}
	if len(project.FormerNames) > 0 {
		return project, q.parts.Store.ForgetFormerNames(ctx, project.Key())
	}
	return project, nil
}

// retryPlaceholders has the project's placeholders made again once there is another model, or a history.
func (q *Queue) retryPlaceholders(ctx context.Context, project projects.Project) error {
	except, err := q.parts.History.ModelToSkip(ctx, project)
	if err != nil {
		return err
	}
	ids, err := q.parts.Store.Placeholders(ctx, project.Key(), except)
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		return nil
	}
	hints := make([]store.Hint, len(ids))
	for i, id := range ids {
		hints[i] = store.Hint{
			Issue:   store.Key{Tracker: project.Tracker, ID: id},
			Project: project.Project.Project,
			Lane:    schedule.IssueLane,
			Hints:   schedule.Hints{RetryPlaceholder: true, Delivery: "redo"},
		}
	}
	return q.parts.Store.Want(ctx, q.enqueue, hints...)
}
