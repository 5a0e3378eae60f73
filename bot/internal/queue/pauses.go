package queue

import (
	"errors"
	"sync"
	"time"

	"pointbot/bot/internal/store"
	"pointbot/bot/internal/work"
	"pointbot/trackers"
)

// pauses holds, for each tracker, the time until which it asked to be left alone with a Retry-After header.
type pauses struct {
	mu    sync.Mutex
	until map[string]time.Time
}

// pauseLeft returns how much longer this process must leave a tracker alone.
func (q *Queue) pauseLeft(tracker string) time.Duration {
	q.pauses.mu.Lock()
	defer q.pauses.mu.Unlock()
	return max(q.pauses.until[tracker].Sub(q.parts.Store.Now()), 0)
}

// noteTrackerError counts the error of some work on a tracker, unless the database alone caused it. If the tracker
// asked for a pause, all of this process's work on it pauses.
func (q *Queue) noteTrackerError(tracker string, err error) {
	_, isRefusal := errors.AsType[*trackers.Error](err)
	if store.IsFailure(err) && !isRefusal {
		return
	}
	kind := "passing"
	if work.Permanent(err) || errors.Is(err, work.ErrNoAccess) {
		kind = "permanent"
	}
	q.parts.Metrics.TrackerErrors.WithLabelValues(tracker, kind).Inc()

	if asked := work.RetryAfter(err); asked > q.pauseLeft(tracker) {
		q.pauses.mu.Lock()
		defer q.pauses.mu.Unlock()
		q.pauses.until[tracker] = q.parts.Store.Now().Add(asked)
	}
}
