// Package schedule decides when an issue is visited, and by whom. It does no I/O: the store keeps each Entry in a
// row, and the job queue River runs the jobs.
//
// An Entry exists only while its issue needs a visit or the model. Its visit is in one of three states:
//
//   - Queued: a job waits for a worker. No other job may claim the issue.
//   - Claimed: a worker holds a lease, which it renews while it works.
//   - Asleep: the next visit is a retry, or an estimate that is to be made again.
//
// In each state WakeAt is the time to look at the entry again. So one loop finds the retries, the work that a killed
// process held, and the jobs that were lost.
//
// Apart from those states, the issue may stand in line for the model; see line.go.
package schedule

import (
	"cmp"
	"time"

	"pointbot/bot/internal/retry"
)

// Lane is the kind of work that an issue waits for. Each lane has its own queue and workers in River. A higher lane is
// more urgent. The values are stored.
type Lane int

// The lanes.
const (
	// NoLane is that of an entry which does not count as waiting for a visit.
	NoLane Lane = iota
	// HistoryLane learns from issues that are older than the bot's arrival.
	HistoryLane
	// IssueLane is for all other visits that no command waits for, such as that of a new or changed issue.
	IssueLane
	// CommandLane is for an issue that has a new command.
	CommandLane
)

// NoJob is the job of an entry that is not queued, and of a task outside the queue.
const NoJob = 0

// LeaseLife is how long a visit, a sweep or a trial stays with a process that has stopped renewing its lease.
const LeaseLife = 12 * time.Second

// Hints are what is known of why an issue needs a visit.
type Hints struct {
	// Due says that the issue is to be estimated, whatever its age.
	Due bool
	// Assigned says that a webhook told of an assignment.
	Assigned bool
	// Deleted says that a webhook told of the issue's deletion.
	Deleted bool
	// RetryPlaceholder says that a placeholder is worth another try, because there is now another model or a history.
	RetryPlaceholder bool
	// Quiet says that a room needs an estimate, which the issue must not show.
	Quiet bool
	// Background says that the visit only fills in the records, and teaches nothing new. It comes last in HistoryLane,
	// and no estimate waits for it. Any other hint for the issue ends that.
	Background bool
	// ChildChanged says that one of the issue's children has changed on the tracker.
	ChildChanged bool
	// DateMoved says that the sweep has found a parent's forecast to be far from the one in its comment.
	DateMoved bool
	// Listed is the update time that a sweep's listing gave for the issue, if the hint comes from one.
	Listed time.Time
	// Delivery is the id of the webhook's delivery, or a word such as "sweep" or "redo" for another cause. It is for
	// the logs.
	Delivery string
}

// merge returns the hints together with later ones.
func (h Hints) merge(later Hints) Hints {
	merged := Hints{
		Due:              h.Due || later.Due,
		Assigned:         h.Assigned || later.Assigned,
		Deleted:          h.Deleted || later.Deleted,
		RetryPlaceholder: h.RetryPlaceholder || later.RetryPlaceholder,
		Quiet:            h.Quiet || later.Quiet,
		Background:       h.Background && later.Background,
		ChildChanged:     h.ChildChanged || later.ChildChanged,
		DateMoved:        h.DateMoved || later.DateMoved,
		Listed:           h.Listed,
		Delivery:         cmp.Or(later.Delivery, h.Delivery),
	}
	if !later.Listed.IsZero() {
		merged.Listed = later.Listed
	}
	return merged
}

// Entry is an issue's place in the schedule. The zero Entry needs no visit.
type Entry struct {
	Hints Hints
	// Lane is NoLane unless the issue waits for a visit, which it has done since Since. An estimate that is to be made
	// again does not count as waiting until its time comes. Neither does a Parked visit, but that keeps its Since.
	Lane  Lane
	Since time.Time
	// Job is set while the entry is queued, and Lease while it is claimed.
	Job   int64
	Lease string
	// Again says that the issue needs another visit after the one that is under way.
	Again  bool
	WakeAt time.Time
	// Failures counts the visits in a row that failed.
	Failures int
	Turn     Turn
}

// IsDone reports whether the entry can be deleted.
func (e *Entry) IsDone() bool { return !e.NeedsVisit() && e.Turn.Since.IsZero() }

// NeedsVisit reports whether a visit is queued, under way, or planned for later.
func (e *Entry) NeedsVisit() bool { return e.Lane != NoLane || e.Lease != "" || !e.WakeAt.IsZero() }

// WaitsSince returns when the issue began to wait for a visit or for the model, or the zero time if it does not wait.
func (e *Entry) WaitsSince() time.Time {
	if e.Turn.Since.IsZero() && e.Lane != NoLane {
		return e.Since
	}
	return e.Turn.Since
}

func (e *Entry) isClaimed(now time.Time) bool { return e.Lease != "" && now.Before(e.WakeAt) }

// Want adds a hint to the entry, and reports whether the issue needs a new job. It needs none if a job is waiting,
// unless the hint is more urgent. It also needs none while a worker has the issue, because that worker queues
// the next visit when it finishes.
func (e *Entry) Want(lane Lane, hints Hints, now time.Time) (needsJob bool) {
	if e.Lane == NoLane {
		e.Since = now
		e.Hints.Background = hints.Background
	}
	isMoreUrgent := lane > e.Lane || (e.Hints.Background && !hints.Background)
	e.Hints = e.Hints.merge(hints)
	e.Lane = max(e.Lane, lane)
	e.Again = e.isClaimed(now)
	if e.isClaimed(now) {
		return false
	}
	return e.Job == NoJob || isMoreUrgent
}

// Queue gives the issue to a job.
func (e *Entry) Queue(job int64, now time.Time) {
	e.Job = job
	e.Lease = ""
	e.Again = false
	e.StillQueued(now)
}

// QueueSoon has the issue get a new job the next time that the entries whose time has come are looked for.
func (e *Entry) QueueSoon(now time.Time) {
	e.Job = NoJob
	e.WakeAt = now
}

// StillQueued sets the time at which to check again that the job exists. The checks become rarer as the wait grows,
// so a long queue costs few of them.
func (e *Entry) StillQueued(now time.Time) {
	e.WakeAt = now.Add(retry.QueuedJob.AfterLasting(now.Sub(e.Since)))
}

// Claim gives the issue to a worker, and reports whether it did. It does not if another worker has the issue, or if the
// issue is queued for another job. A visit outside the queue passes NoJob, and goes before any waiting job.
func (e *Entry) Claim(job int64, lease string, now time.Time) bool {
	isOutsideQueue := job == NoJob
	if e.isClaimed(now) {
		return false
	}
	if !isOutsideQueue && job != e.Job {
		return false
	}
	// A visit outside the queue does not stand in for the one that is queued or planned, so that must follow it. A
	// planned one then comes early, finds that its time has not come, and is planned again.
	e.Again = isOutsideQueue && e.NeedsVisit()
	if e.Again {
		e.Wake(now)
	}
	e.Job = NoJob
	e.Lease = lease
	e.WakeAt = now.Add(LeaseLife)
	return true
}

// Outcome is how a visit ended.
type Outcome int

// The outcomes.
const (
	// Done visits have acted on their hints, or have given up for good.
	Done Outcome = iota
	// Failed visits are tried again, after a wait that grows.
	Failed
	// Postponed visits are made again at Ending.At.
	Postponed
	// Parked visits found that the bot cannot read the project. They keep their hints, but do not count as waiting.
	// They are made again at Ending.At, or as soon as the project can be read again.
	Parked
)

// IsWaiting reports whether the visit was Postponed or Parked. Neither is recorded as a failure of its issue.
func (o Outcome) IsWaiting() bool { return o == Postponed || o == Parked }

// Ending is how a visit ended, and when to visit again, if ever.
type Ending struct {
	Outcome Outcome
	At      time.Time
	// Place is where the issue asks to stand in line for the model. Only a visit that is Done has one. After any other,
	// the issue leaves the line, and the next visit puts it back.
	Place Place
}

// Finish ends the claim, and reports whether the issue needs a new job at once.
func (e *Entry) Finish(ending Ending, now time.Time) (needsJob bool) {
	waitsSince := cmp.Or(e.WaitsSince(), now)
	if ending.Place == NotInLine {
		e.Turn.leave()
	} else {
		e.Turn.join(ending.Place, waitsSince)
	}
	e.Lease = ""
	e.setWakeAt(ending, now)

	if e.Again {
		if ending.Outcome == Done {
			e.Since = now
		}
		// A hint does not shorten the wait after a failed visit, unless it brings a command.
		return ending.Outcome != Failed || e.Lane == CommandLane
	}
	switch ending.Outcome {
	case Done:
		e.clearHints()
		e.Lane = NoLane
		e.Since = time.Time{}
	case Parked:
		e.Lane = NoLane
		e.Since = waitsSince
	case Failed, Postponed:
		// A visit outside the queue had no lane, and the queue makes the next try.
		e.Lane = cmp.Or(e.Lane, IssueLane)
		e.Since = waitsSince
	}
	return false
}

// setWakeAt plans the next visit, and counts the failures.
func (e *Entry) setWakeAt(ending Ending, now time.Time) {
	if ending.Outcome == Failed {
		e.Failures++
		e.WakeAt = now.Add(retry.Request.AfterFailures(e.Failures))
		return
	}
	e.WakeAt = ending.At
	// The earlier visits may have failed after the model's call, so the count is kept while the issue is in line.
	if ending.Place == NotInLine {
		e.Failures = 0
	}
}

// clearHints drops the hints that a visit has acted on. An issue in line keeps its delivery, for the logs of its turn.
func (e *Entry) clearHints() {
	delivery := e.Hints.Delivery
	e.Hints = Hints{}
	if e.Turn.Place != NotInLine {
		e.Hints.Delivery = delivery
	}
}

// Wake puts an entry that was asleep into IssueLane, unless it is in a lane already.
func (e *Entry) Wake(now time.Time) {
	if e.Lane != NoLane {
		return
	}
	e.Lane = IssueLane
	e.Since = now
	e.Hints.Delivery = cmp.Or(e.Hints.Delivery, "redo")
}
