package queue

import (
	"context"
	"errors"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/retry"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/bot/internal/work"
)

// This file says what becomes of an issue after a visit.

// release ends a visit's claim, and schedules what the issue still needs. With takesTurn it returns the issue's turn at
// the model, unless another worker has that.
func (q *Queue) release(ctx context.Context, v visited, takesTurn bool) (*store.Turn, error) {
	if v.task == reconcile.Tend && ctx.Err() == nil {
		q.record(v)
	}
	release := store.Release{Ending: q.endingOf(ctx, v), Failure: v.Trouble, TakesTurn: takesTurn}
	// A visit that only has to wait is no failure of its issue.
	if v.err != nil && !release.Outcome.IsWaiting() {
		release.Failure = v.err.Error()
	}
	releasing, cancel := context.WithTimeout(context.WithoutCancel(ctx), store.WriteTimeout)
	defer cancel()
	return v.claim.Release(releasing, q.enqueue, release)
}

// endingOf says whether and when an issue is visited again, and whether it needs the model.
func (q *Queue) endingOf(ctx context.Context, v visited) schedule.Ending {
	now := q.parts.Store.Now()
	isRefusedForGood := work.Permanent(v.err) && v.task == reconcile.Tend
	switch {
	case v.err == nil && v.AwaitsImport:
		return schedule.Ending{Outcome: schedule.Postponed, At: now.Add(pollEvery)}
	case v.Parked:
		return schedule.Ending{Outcome: schedule.Parked, At: now.Add(reconcile.RecheckEvery)}
	case v.err == nil:
		return schedule.Ending{Outcome: schedule.Done, At: v.RedoAt, Place: placeAfter(v)}
	case isRefusedForGood:
		return schedule.Ending{Outcome: schedule.Done, At: redoAfterRefusal(v, now), Place: placeAfter(v)}
	case ctx.Err() != nil:
		return schedule.Ending{Outcome: schedule.Postponed, At: now}
	case errors.Is(v.err, work.ErrNoAccess):
		// The sweep wakes the visit sooner if it finds that the access is back.
		return schedule.Ending{Outcome: schedule.Parked, At: now.Add(retry.LostAccess.Longest)}
	default:
		// A task at the terminal may never be tried again, and may have left work half done. So whatever made it fail,
		// an ordinary visit follows.
		return schedule.Ending{Outcome: schedule.Failed}
	}
}

// redoAfterRefusal returns when to visit again after the tracker refused a request for good. The visit may have failed
// before it reached an estimate that was to be made again, and that estimate is still owed.
func redoAfterRefusal(v visited, now time.Time) time.Time {
	if v.RedoAt.IsZero() && v.Call == nil && v.claim.Memory.HasRedo() {
		return now.Add(reconcile.RecheckEvery)
	}
	return v.RedoAt
}

// placeAfter returns where an issue asks to stand in line for the model.
func placeAfter(v visited) schedule.Place {
	switch {
	case v.task == reconcile.Learn || v.task == reconcile.Undo:
		return v.claim.Entry.Turn.Place // These tasks do not find out whether a call is needed.
	case v.Call == nil:
		return schedule.NotInLine
	case v.Call.Awaited:
		return schedule.Front
	default:
		return schedule.Middle
	}
}

// record logs and counts an ordinary visit that failed. If the visit finished the issue's work, record measures how
// long the issue waited.
func (q *Queue) record(v visited) {
	if v.err == nil {
		since := v.claim.Entry.WaitsSince()
		if v.Call == nil && !v.AwaitsImport && !v.Parked && !since.IsZero() {
			q.parts.Metrics.EventTime.Observe(q.parts.Store.Now().Sub(since).Seconds())
		}
		return
	}
	log := q.parts.Log.With("issue", v.claim.Issue, "delivery", v.claim.Entry.Hints.Delivery, "error", v.err)
	switch {
	case errors.Is(v.err, work.ErrNoAccess):
		log.Error("the project cannot be read, so the issue waits")
	case work.Permanent(v.err):
		log.Error("gave up")
	default:
		log.Warn("will try again", "attempt", v.claim.Entry.Failures+1)
	}
	q.noteTrackerError(v.claim.Issue.Tracker, v.err)
}
