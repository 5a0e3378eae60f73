package queue

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"pointbot/bot/internal/store"
	"pointbot/bot/internal/work"
)

// importPoll is how often an issue asks whether its project's history is in.
const importPoll = 200 * time.Millisecond

// visitJob's kind and fields are part of the database's format.
type visitJob struct {
	Issue store.Key `json:"issue"`
}

func (visitJob) Kind() string { return "visit" }

type visitor struct {
	river.WorkerDefaults[visitJob]
	queue *Queue
}

func (*visitor) NextRetry(job *river.Job[visitJob]) time.Time {
	return time.Now().Add(backOff(job.Attempt))
}

func (v *visitor) Work(ctx context.Context, job *river.Job[visitJob]) error {
	q, issue := v.queue, job.Args.Issue
	if pause := q.pauses.left(issue.Tracker); pause > 0 {
		return river.JobSnooze(pause)
	}
	if job.Queue != laneNames[store.CommandLane] {
		q.giveWay(ctx)
	}
	claim, err := q.Store.Claim(ctx, issue, job.ID)
	if errors.Is(err, store.ErrTaken) {
		return nil
	}
	if err != nil {
		return err
	}
	_, err = q.visit(ctx, claim, work.Tend)
	switch {
	case err == nil:
		q.Metrics.EventTime.Observe(time.Since(claim.WantedAt).Seconds())
		return nil
	case ctx.Err() != nil:
		return river.JobSnooze(0)
	case errors.Is(err, work.ErrImporting):
		return river.JobSnooze(importPoll)
	case work.Permanent(err):
		q.failed(issue.Tracker, err)
		q.Log.Error("gave up", "issue", issue, "delivery", claim.Delivery, "error", err)
		return nil
	default:
		q.failed(issue.Tracker, err)
		q.Log.Warn("will try again", "issue", issue, "delivery", claim.Delivery, "attempt", job.Attempt, "error", err)
		return err
	}
}

// VisitNow does a task outside the queue, waiting for a running bot to let go
// of the issue, and trying again after passing failures.
func (q *Queue) VisitNow(ctx context.Context, issue store.Key, project string, task work.Task) (work.Result, error) {
	var result work.Result
	err := q.Patiently(ctx, issue.Tracker, func() error {
		claim, err := q.Store.ClaimNow(ctx, issue, project)
		for errors.Is(err, store.ErrTaken) && wait(ctx, importPoll) {
			claim, err = q.Store.ClaimNow(ctx, issue, project)
		}
		if err == nil {
			result, err = q.visit(ctx, claim, task)
		}
		return err
	})
	return result, err
}

// visit holds the claim for as long as the task takes, and releases it.
func (q *Queue) visit(ctx context.Context, claim *store.Claim, task work.Task) (result work.Result, err error) {
	leased, end := context.WithCancelCause(ctx)
	defer end(nil)
	defer renewing(leased, func(ctx context.Context) {
		if err := claim.Renew(ctx); errors.Is(err, store.ErrLeaseLost) {
			end(err)
		}
	})()

	result, err = q.Visit(leased, claim, task)
	ending := store.Ending{Done: task == work.Tend && (err == nil || work.Permanent(err)), Failure: result.Trouble, RedoAt: result.RedoAt}
	if err != nil && ctx.Err() == nil && !errors.Is(err, work.ErrImporting) {
		ending.Failure, ending.RedoAt = err.Error(), time.Time{}
	}
	releasing, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	return result, errors.Join(err, claim.Release(releasing, q.enqueue, ending))
}

// renewing renews a lease in good time, until stop is called.
func renewing(ctx context.Context, renew func(context.Context)) (stop func()) {
	stopped, cancel := context.WithCancel(ctx)
	var loop sync.WaitGroup
	loop.Go(func() {
		for wait(stopped, store.LeaseLife/4) {
			// One that is cut short might reach the database after the lease's end.
			timely, done := context.WithTimeout(ctx, storeTimeout)
			renew(timely)
			done()
		}
	})
	return func() {
		cancel()
		loop.Wait()
	}
}
