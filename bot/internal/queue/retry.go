package queue

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/sethvargo/go-retry"

	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/work"
	"pointbot/trackers"
)

const (
	// longestPause bounds what a Retry-After can ask for.
	longestPause = time.Hour
	// attempts is how often a command at the terminal tries.
	attempts = 5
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

// failed counts a failure, and honours its Retry-After for all of this
// process's work on the tracker.
func (q *Queue) failed(tracker string, err error) {
	kind := "passing"
	if work.Permanent(err) || errors.Is(err, work.ErrNoAccess) {
		kind = "permanent"
	}
	q.parts.Metrics.TrackerErrors.WithLabelValues(tracker, kind).Inc()
	if refusal, ok := errors.AsType[*trackers.Error](err); ok && refusal.RetryAfter > q.pauseLeft(tracker) {
		q.pauses.mu.Lock()
		defer q.pauses.mu.Unlock()
		q.pauses.until[tracker] = q.parts.Store.Now().Add(min(refusal.RetryAfter, longestPause))
	}
}

// Retry repeats an attempt while it fails for a transient reason. It is for
// commands at the terminal: the queue's own retries are in the schedule.
func (q *Queue) Retry(ctx context.Context, tracker string, attempt func() error) error {
	failures := 0
	backOff := retry.BackoffFunc(func() (time.Duration, bool) {
		failures++
		return max(schedule.BackOff(failures), q.pauseLeft(tracker)), failures == attempts
	})
	return retry.Do(ctx, backOff, func(context.Context) error {
		err := attempt()
		if err == nil || work.Permanent(err) || errors.Is(err, trackers.ErrToken) || errors.Is(err, work.ErrNoAccess) {
			return err
		}
		q.failed(tracker, err)
		return retry.RetryableError(err)
	})
}
