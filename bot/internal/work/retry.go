package work

import (
	"context"
	"errors"
	"time"

	goretry "github.com/sethvargo/go-retry"

	"pointbot/bot/internal/retry"
	"pointbot/trackers"
)

// maxAttempts is the most times that Retry calls its function.
const maxAttempts = 5

// Retry repeats an attempt while it fails for a transient reason. It is for commands at the terminal, where
// someone waits for the result. A running bot keeps its retries in the schedule instead.
func Retry(ctx context.Context, attempt func() error) error {
	var failures int
	var lastErr error
	nextWait := goretry.BackoffFunc(func() (wait time.Duration, giveUp bool) {
		failures++
		return max(retry.Request.AfterFailures(failures), RetryAfter(lastErr)), failures == maxAttempts
	})
	return goretry.Do(ctx, nextWait, func(context.Context) error {
		lastErr = attempt()
		if lastErr == nil || needsAPerson(lastErr) {
			return lastErr
		}
		return goretry.RetryableError(lastErr)
	})
}

// needsAPerson reports whether an error lasts until someone changes something.
func needsAPerson(err error) bool {
	return Permanent(err) || errors.Is(err, trackers.ErrToken) || errors.Is(err, ErrNoAccess)
}

// Permanent reports whether the tracker refused a request or answered "not found", so that trying again cannot help.
func Permanent(err error) bool {
	return errors.Is(err, trackers.ErrRefused) || errors.Is(err, trackers.ErrNotFound)
}

// RetryAfter returns how long the tracker that caused an error asked the bot to wait, or 0.
func RetryAfter(err error) time.Duration {
	refusal, ok := errors.AsType[*trackers.Error](err)
	if !ok {
		return 0
	}
	return min(refusal.RetryAfter, retry.LongestRetryAfter)
}
