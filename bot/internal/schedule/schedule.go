// Package schedule decides when an issue is visited, and by whom. It does no
// I/O: the store keeps each Entry in a row, and River runs the jobs.
//
// An Entry exists only while its issue needs a visit, and is in one of three states:
//
//   - queued: a job waits for a worker. Only that job may claim the issue.
//   - claimed: a worker holds a lease, which it renews while it works.
//   - asleep: the next visit is a retry, or an estimate to be made again.
//
// In each state WakeAt is the time to look at the entry again. So one loop serves
// for retries, for work that a killed process held, and for jobs that were lost.
package schedule

import (
	"cmp"
	"time"

	"pointbot/bot/internal/retry"
)

// Lane is the kind of work that an issue waits for. Higher is more urgent.
type Lane int

// The lanes.
const (
	// HistoryLane learns from issues that are older than the bot's arrival.
	HistoryLane Lane = iota + 1
	IssueLane
	CommandLane
)

// NoJob is the job of an entry that is not queued, and of a task outside the queue.
const NoJob = 0

// LeaseLife is how long a visit, a sweep or a trial stays with a process that has stopped renewing its lease.
const LeaseLife = 12 * time.Second

// Hints are what is known of why an issue needs a visit.
type Hints struct {
	// Due says that the issue is to be estimated, whatever its age.
	Due      bool
	Assigned bool
	// Deleted says that a webhook told of the issue's deletion.
	Deleted bool
	// RetryPlaceholder says that there is now another model, or a history.
	RetryPlaceholder bool
	// Quiet says that a room needs an estimate, which the issue must not show.
	Quiet bool
	// Listed is the issue's update time, where a listing gave the hint.
	Listed time.Time
	// Delivery names the webhook, for the logs.
	Delivery string
}

// and returns both h and the later hints.
func (h Hints) and(later Hints) Hints {
	if later.Listed.IsZero() {
		later.Listed = h.Listed
	}
	return Hints{
		Due: h.Due || later.Due, Assigned: h.Assigned || later.Assigned, Deleted: h.Deleted || later.Deleted,
		Quiet: h.Quiet || later.Quiet, RetryPlaceholder: h.RetryPlaceholder || later.RetryPlaceholder, Listed: later.Listed, Delivery: cmp.Or(later.Delivery, h.Delivery),
	}
}

// Entry is an issue's place in the schedule. The zero Entry needs no visit.
type Entry struct {
	Hints Hints
	// Lane is 0 unless the issue waits for a visit, which it has done since Since.
	// An estimate to be made again does not count as waiting until its time comes.
	Lane  Lane
	Since time.Time
	// Job is set while it is queued, and Lease while it is claimed.
	Job   int64
	Lease string
	// Again says that a hint came while it was claimed.
	Again  bool
	WakeAt time.Time
	// Failures counts the visits in a row that failed.
	Failures int
}

// IsDone reports whether the entry can be deleted.
func (e *Entry) IsDone() bool { return e.Lane == 0 && e.Lease == "" && e.WakeAt.IsZero() }

func (e *Entry) isClaimed(now time.Time) bool { return e.Lease != "" && now.Before(e.WakeAt) }

// Want takes a hint, and reports whether the issue needs a new job. A job that
// is waiting will do, unless the hint is more urgent than its lane. A worker
// that has the issue queues the next visit itself.
func (e *Entry) Want(lane Lane, hints Hints, now time.Time) (needsJob bool) {
	if e.Lane == 0 {
		e.Since = now
	}
	needsJob = !e.isClaimed(now) && (e.Job == 0 || lane > e.Lane)
	e.Hints, e.Lane, e.Again = e.Hints.and(hints), max(e.Lane, lane), e.isClaimed(now)
	return needsJob
}

// Queue gives the issue to a job.
func (e *Entry) Queue(job int64, now time.Time) {
	e.Job, e.Lease, e.Again = job, "", false
	e.StillQueued(now)
}

// StillQueued sets the time to check again that the job exists. The checks
// become rarer as the wait grows, so a long queue costs few of them.
func (e *Entry) StillQueued(now time.Time) {
	e.WakeAt = now.Add(retry.QueuedJob.AfterLasting(now.Sub(e.Since)))
}

// Claim gives the issue to a worker, and reports false if another has it or will
// have it. A job of 0 is a task outside the queue, which goes before a waiting job.
func (e *Entry) Claim(job int64, lease string, now time.Time) bool {
	if e.isClaimed(now) || job != 0 && job != e.Job {
		return false
	}
	// A task outside the queue does not serve the hints, so their visit follows it.
	e.Again = job == 0 && e.Lane != 0
	e.Job, e.Lease, e.WakeAt = 0, lease, now.Add(LeaseLife)
	return true
}

// Outcome is how a visit ended.
type Outcome int

// The outcomes.
const (
	// Done visits have served their hints, or given up for good.
	Done Outcome = iota
	// Failed visits are tried again, after a wait that grows.
	Failed
	// Postponed visits are made again at Ending.At.
	Postponed
	// Parked visits keep their hints, but do not count as waiting. They are made
	// again at Ending.At, or when the project can be read again.
	Parked
)

// IsWaiting reports whether the visit could not go on for a reason that has nothing to do with its issue.
func (o Outcome) IsWaiting() bool { return o == Postponed || o == Parked }

// Ending is how a visit ended, and when to visit again, if ever.
type Ending struct {
	Outcome Outcome
	At      time.Time
}

// Finish ends the claim, and reports whether the issue needs a new job at once.
func (e *Entry) Finish(ending Ending, now time.Time) (needsJob bool) {
	e.Lease, e.WakeAt = "", ending.At
	if ending.Outcome == Failed {
		e.Failures++
		e.WakeAt = now.Add(retry.Request.AfterFailures(e.Failures))
	} else {
		e.Failures = 0
	}
	switch {
	case e.Again && ending.Outcome == Done:
		e.Since = now
	case e.Again:
	case ending.Outcome == Done:
		e.Hints, e.Lane = Hints{}, 0
	case ending.Outcome == Parked:
		e.Lane = 0
	}
	return e.Again
}

// Wake readies an entry whose time has come for a new job.
func (e *Entry) Wake(now time.Time) {
	if e.Lane == 0 {
		e.Lane, e.Since, e.Hints.Delivery = IssueLane, now, cmp.Or(e.Hints.Delivery, "redo")
	}
}
