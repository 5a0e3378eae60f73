package queue

import (
	"errors"
	"sync"
	"time"

	"pointbot/bot/internal/work"
)

// pauses holds, for each tracker, until when it asked to be left alone.
type pauses struct {
	mu    sync.Mutex
	until map[string]time.Time
}

func (q *Queue) pauseLeft(tracker string) time.Duration {
	q.pauses.mu.Lock()
	defer q.pauses.mu.Unlock()
	return max(q.pauses.until[tracker].Sub(q.parts.Store.Now()), 0)
}

// noteTrackerError counts a failure, and honours its Retry-After for all of this
// process's work on the tracker.
func (q *Queue) noteTrackerError(tracker string, err error) {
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
