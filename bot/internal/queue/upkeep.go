package queue

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"pointbot/bot/internal/retry"
	"pointbot/bot/internal/store"
)

const (
	upkeepEvery = time.Second
	// redoneAtOnce is how many estimates are queued to be made again in one round.
	redoneAtOnce = 200
)

// keepUp wakes the entries whose time has come, and keeps the projects and the history current.
func (q *Queue) keepUp(ctx context.Context) {
	var probed, refreshed, tidied time.Time
	for wait(ctx, pollEvery) {
		now := q.parts.Store.Now()
		err := q.Wake(ctx, q.redoLimit(now, &probed))
		if now.Sub(refreshed) >= upkeepEvery {
			_, failure := q.parts.Projects.Refresh(ctx)
			err, refreshed = errors.Join(err, failure, q.parts.History.CatchUp(ctx)), now
		}
		if now.Sub(tidied) >= time.Hour && err == nil {
			err, tidied = q.dropMissingText(ctx), now
		}
		if q.logDatabaseError(ctx, err); err != nil {
			wait(ctx, upkeepEvery)
		}
	}
}

func (q *Queue) logDatabaseError(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		q.parts.Log.Error("the database failed", "error", err)
	}
}

// redoLimit allows only one estimate at a time to be made again while the model is
// down, at intervals that grow to a minute. The first answer lets the rest follow.
func (q *Queue) redoLimit(now time.Time, probed *time.Time) int {
	switch down := q.worker.ModelDownFor(); {
	case down == 0:
		return redoneAtOnce
	case now.Sub(*probed) < retry.ModelProbe.AfterLasting(down):
		return 0
	default:
		*probed = now
		return 1
	}
}

// Wake queues the issues whose time has come, and up to a number of estimates to be made again.
func (q *Queue) Wake(ctx context.Context, redone int) error {
	sleepers, err := q.parts.Store.Sleepers(ctx, redone)
	if err != nil || len(sleepers) == 0 {
		return err
	}
	waiting, err := q.waitingJobs(ctx, sleepers)
	if err != nil {
		return err
	}
	abandoned, err := q.parts.Store.Wake(ctx, q.enqueue, sleepers, func(job int64) bool { return slices.Contains(waiting, job) })
	if abandoned > 0 && err == nil {
		q.parts.Log.Info("took up work that had no worker", "issues", abandoned)
	}
	return err
}

// waitingJobs asks River which of the sleepers' jobs have yet to start.
func (q *Queue) waitingJobs(ctx context.Context, sleepers []store.Sleeper) (waiting []int64, _ error) {
	var jobs []int64
	for _, sleeper := range sleepers {
		if sleeper.Job != 0 {
			jobs = append(jobs, sleeper.Job)
		}
	}
	if len(jobs) == 0 {
		return nil, nil
	}
	list, err := q.river.JobList(ctx, river.NewJobListParams().IDs(jobs...).First(len(jobs)).States(rivertype.JobStateAvailable, rivertype.JobStateScheduled))
	if err != nil {
		return nil, err
	}
	for _, job := range list.Jobs {
		waiting = append(waiting, job.ID)
	}
	return waiting, nil
}

func (q *Queue) dropMissingText(ctx context.Context) error {
	dropped, err := q.parts.Store.DropMissingText(ctx)
	if dropped > 0 {
		q.parts.Log.Info("dropped the text of issues that have been missing for 30 days", "issues", dropped)
	}
	return err
}
