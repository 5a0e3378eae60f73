package queue

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/retry"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/bot/internal/visit"
	"pointbot/bot/internal/work"
)

// pollEvery is how often the queue looks for work whose time has come. A visit that waits for an import, or for
// another worker, looks again as often.
const pollEvery = 200 * time.Millisecond

// jobArgs are those of the River job that visits an issue. Its kind and its JSON are part of the database's format.
type jobArgs struct {
	Issue store.Key `json:"issue"`
}

func (jobArgs) Kind() string { return "visit" }

// jobWorker runs the jobs for River.
type jobWorker struct {
	river.WorkerDefaults[jobArgs]
	queue *Queue
}

// Work reports no failure to River, because package schedule plans the retries. If a job ends without updating its
// issue's entry, Queue.Wake later finds that the job is gone, and queues a new one.
func (w *jobWorker) Work(ctx context.Context, job *river.Job[jobArgs]) error {
	issue := job.Args.Issue
	if pause := w.queue.pauseLeft(issue.Tracker); pause > 0 {
		return river.JobSnooze(pause)
	}
	if job.Queue != laneNames[schedule.CommandLane] {
		w.queue.waitForHints(ctx)
	}
	w.queue.RunJob(ctx, issue, job.ID)
	return nil
}

// RunJob visits an issue, if the job is still the one that the issue is queued for.
func (q *Queue) RunJob(ctx context.Context, issue store.Key, job int64) {
	claim, err := q.parts.Store.Claim(ctx, issue, job)
	if errors.Is(err, store.ErrTaken) {
		return
	}
	if err != nil {
		q.logDatabaseError(ctx, err)
		return
	}
	_, err = q.visitClaimed(ctx, claim, reconcile.Tend)
	if ctx.Err() != nil || errors.Is(err, visit.ErrImporting) {
		return
	}
	if err != nil {
		q.logFailedVisit(claim, err)
		q.noteTrackerError(issue.Tracker, err)
		return
	}
	waited := q.parts.Store.Now().Sub(claim.Entry.Since)
	q.parts.Metrics.EventTime.Observe(waited.Seconds())
}

func (q *Queue) logFailedVisit(claim *store.Claim, err error) {
	log := q.parts.Log.With("issue", claim.Issue, "delivery", claim.Entry.Hints.Delivery, "error", err)
	switch {
	case errors.Is(err, work.ErrNoAccess):
		log.Error("the project cannot be read, so the issue waits")
	case work.Permanent(err):
		log.Error("gave up")
	default:
		log.Warn("will try again", "attempt", claim.Entry.Failures+1)
	}
}

// VisitNow does a task outside the queue. It waits for a running bot to let go of the issue, and tries again after
// transient failures.
func (q *Queue) VisitNow(
	ctx context.Context,
	issue store.Key,
	projectID string,
	task reconcile.Task,
) (visit.Result, error) {
	var result visit.Result
	err := work.Retry(ctx, func() error {
		claim, err := q.awaitClaim(ctx, issue)
		if err != nil {
			return err
		}
		claim.Project = projectID
		result, err = q.visitClaimed(ctx, claim, task)
		return err
	})
	return result, err
}

// awaitClaim claims an issue as soon as no worker has it.
func (q *Queue) awaitClaim(ctx context.Context, issue store.Key) (*store.Claim, error) {
	for {
		claim, err := q.parts.Store.Claim(ctx, issue, schedule.NoJob)
		if !errors.Is(err, store.ErrTaken) {
			return claim, err
		}
		if !wait(ctx, pollEvery) {
			return nil, err
		}
	}
}

// visitClaimed holds the claim for as long as the task takes, and then releases it.
func (q *Queue) visitClaimed(ctx context.Context, claim *store.Claim, task reconcile.Task) (visit.Result, error) {
	var result visit.Result
	err := claim.Hold(ctx, func(ctx context.Context) (err error) {
		result, err = q.worker.Visit(ctx, claim, task)
		return err
	})

	ending := schedule.Ending{Outcome: schedule.Done, At: result.RedoAt}
	failure := result.Trouble
	if err != nil {
		ending = q.endingAfter(ctx, task, err)
	}
	// A visit that only has to wait is no failure of its issue.
	if err != nil && !ending.Outcome.IsWaiting() {
		failure = err.Error()
	}
	releasing, cancel := context.WithTimeout(context.WithoutCancel(ctx), store.WriteTimeout)
	defer cancel()
	return result, errors.Join(err, claim.Release(releasing, q.enqueue, ending, failure))
}

// endingAfter says whether and when a visit that failed is made again.
func (q *Queue) endingAfter(ctx context.Context, task reconcile.Task, err error) schedule.Ending {
	now := q.parts.Store.Now()
	switch {
	case task != reconcile.Tend:
		return schedule.Ending{Outcome: schedule.Done} // The command at the terminal has its own retries.
	case ctx.Err() != nil:
		return schedule.Ending{Outcome: schedule.Postponed, At: now}
	case errors.Is(err, visit.ErrImporting):
		return schedule.Ending{Outcome: schedule.Postponed, At: now.Add(pollEvery)}
	case errors.Is(err, work.ErrNoAccess):
		// The sweep wakes the visit sooner if it finds that the access is back.
		return schedule.Ending{Outcome: schedule.Parked, At: now.Add(retry.LostAccess.Longest)}
	case work.Permanent(err):
		return schedule.Ending{Outcome: schedule.Done}
	default:
		return schedule.Ending{Outcome: schedule.Failed}
	}
}
