package work

import (
	"context"
	"errors"
	"time"

	"github.com/sethvargo/go-retry"

	"pointbot/bot/internal/schedule"
	"pointbot/trackers"
)

const (
	attempts = 5
	// LongestPause bounds what a Retry-After can ask for.
	LongestPause = time.Hour
)

// Retry repeats an attempt while it fails for a transient reason. It is for
// commands at the terminal: the queue's own retries are in the schedule.
func Retry(ctx context.Context, attempt func() error) error {
	var failures int
	var asked time.Duration
	backOff := retry.BackoffFunc(func() (time.Duration, bool) {
		failures++
		return max(schedule.BackOff(failures), min(asked, LongestPause)), failures == attempts
	})
	return retry.Do(ctx, backOff, func(context.Context) error {
		err := attempt()
		if asked = 0; err == nil || Permanent(err) || errors.Is(err, trackers.ErrToken) || errors.Is(err, ErrNoAccess) {
			return err
		}
		if refusal, ok := errors.AsType[*trackers.Error](err); ok {
			asked = refusal.RetryAfter
		}
		return retry.RetryableError(err)
	})
}
