package queue

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/bot/internal/work"
)

const (
	// poll is how often a visit that waits for an import, or for another worker, looks again.
	poll = 200 * time.Millisecond
	// parkedWait is how long a visit waits for access, unless a sweep finds it back sooner.
	parkedWait = time.Hour
)

// visitJob's kind and fields are part of the database's format.
type visitJob struct {
	Issue store.Key `json:"issue"`
}

func (visitJob) Kind() string { return "visit" }

type visitor struct {
	river.WorkerDefaults[visitJob]
	queue *Queue
}

// Work never fails. What becomes of the issue is stored in the schedule, and a
// job that ends without storing anything counts there as lost.
func (v *visitor) Work(ctx context.Context, job *river.Job[visitJob]) error {
	q, issue := v.queue, job.Args.Issue
	if pause := q.pauseLeft(issue.Tracker); pause > 0 {
		return river.JobSnooze(pause)
	}
	if job.Queue != laneNames[schedule.CommandLane] {
		q.giveWay(ctx)
	}
	q.RunJob(ctx, issue, job.ID)
	return nil
}

// RunJob visits an issue, if the job is still the one that it is queued for.
func (q *Queue) RunJob(ctx context.Context, issue store.Key, job int64) {
	claim, err := q.parts.Store.Claim(ctx, issue, job)
	if err != nil {
		if !errors.Is(err, store.ErrTaken) {
			q.databaseFailed(ctx, err)
		}
		return
	}
	result, err := q.visit(ctx, claim, reconcile.Tend)
	log := q.parts.Log.With("issue", issue, "delivery", claim.Entry.Hints.Delivery, "error", err)
	switch {
	case ctx.Err() != nil || result.Importing:
		return
	case err == nil:
		q.parts.Metrics.EventTime.Observe(q.parts.Store.Now().Sub(claim.Entry.Since).Seconds())
		return
	case errors.Is(err, work.ErrNoAccess):
		log.Error("the project cannot be read, so the issue waits")
	case work.Permanent(err):
		log.Error("gave up")
	default:
		log.Warn("will try again", "attempt", claim.Entry.Failures+1)
	}
	q.failed(issue.Tracker, err)
}

// VisitNow does a task outside the queue. It waits for a running bot to let go
// of the issue, and tries again after transient failures.
func (q *Queue) VisitNow(ctx context.Context, issue store.Key, project string, task reconcile.Task) (result reconcile.Result, _ error) {
	err := work.Retry(ctx, func() error {
		claim, err := q.parts.Store.Claim(ctx, issue, 0)
		for errors.Is(err, store.ErrTaken) && wait(ctx, poll) {
			claim, err = q.parts.Store.Claim(ctx, issue, 0)
		}
		if err == nil {
			claim.Project = project
			result, err = q.visit(ctx, claim, task)
		}
		return err
	})
	return result, err
}

// visit holds the claim for as long as the task takes, and releases it.
func (q *Queue) visit(ctx context.Context, claim *store.Claim, task reconcile.Task) (reconcile.Result, error) {
	var result reconcile.Result
	err := claim.Hold(ctx, func(ctx context.Context) (err error) {
		result, err = q.worker.Visit(ctx, claim, task)
		return err
	})

	now, failure := q.parts.Store.Now(), result.Trouble
	ending := schedule.Ending{Outcome: schedule.Done, At: result.RedoAt}
	switch {
	case err != nil && task != reconcile.Tend:
		ending.At, failure = time.Time{}, err.Error()
	case err != nil && ctx.Err() != nil:
		ending = schedule.Ending{Outcome: schedule.Postponed, At: now}
	case errors.Is(err, work.ErrNoAccess):
		ending = schedule.Ending{Outcome: schedule.Parked, At: now.Add(parkedWait)}
	case work.Permanent(err):
		ending.At, failure = time.Time{}, err.Error()
	case err != nil:
		ending.Outcome, failure = schedule.Failed, err.Error()
	case result.Importing:
		ending = schedule.Ending{Outcome: schedule.Postponed, At: now.Add(poll)}
	}
	releasing, cancel := context.WithTimeout(context.WithoutCancel(ctx), store.WriteTimeout)
	defer cancel()
	return result, errors.Join(err, claim.Release(releasing, q.enqueue, ending, failure))
}
