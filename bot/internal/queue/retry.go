package queue

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"pointbot/bot/internal/work"
	"pointbot/trackers"
)

const (
	firstBackOff = 500 * time.Millisecond
	lastBackOff  = 2 * time.Minute
	// longestPause bounds what a Retry-After can ask for.
	longestPause = time.Hour
	// patience is how many attempts a command at the terminal makes.
	patience = 5
)

// backOff doubles with each attempt, and is spread so that failures that came
// together do not retry together.
func backOff(attempt int) time.Duration {
	limit := min(firstBackOff<<min(max(attempt-1, 0), 16), lastBackOff)
	return limit/2 + rand.N(limit/2)
}

// pauses holds, for each tracker, until when it asked to be left alone.
type pauses struct {
	mu    sync.Mutex
	until map[string]time.Time
}

func (p *pauses) left(tracker string) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return max(time.Until(p.until[tracker]), 0)
}

func (p *pauses) extend(tracker string, d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.until == nil {
		p.until = map[string]time.Time{}
	}
	if until := time.Now().Add(min(d, longestPause)); until.After(p.until[tracker]) {
		p.until[tracker] = until
	}
}

// failed counts a failure, and honours its Retry-After for all of this
// process's work on the tracker.
func (q *Queue) failed(tracker string, err error) {
	kind := "passing"
	if work.Permanent(err) {
		kind = "permanent"
	}
	q.Metrics.TrackerErrors.WithLabelValues(tracker, kind).Inc()
	if refusal, ok := errors.AsType[*trackers.Error](err); ok {
		q.pauses.extend(tracker, refusal.RetryAfter)
	}
}

// Patiently repeats an attempt while it fails for a passing reason.
func (q *Queue) Patiently(ctx context.Context, tracker string, attempt func() error) error {
	for tries := 1; ; tries++ {
		err := attempt()
		if err == nil || tries == patience || work.Permanent(err) || errors.Is(err, trackers.ErrToken) {
			return err
		}
		q.failed(tracker, err)
		if !wait(ctx, max(backOff(tries), q.pauses.left(tracker))) {
			return err
		}
	}
}
