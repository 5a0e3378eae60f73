package retry_test

import (
	"testing"
	"time"

	"pointbot/bot/internal/retry"
)

func TestAFailedRequestsWaitGrowsToALimitAndIsSpread(t *testing.T) {
	for failures, limit := range map[int]time.Duration{1: time.Second / 2, 3: 2 * time.Second, 1000: 2 * time.Minute} {
		seen := map[time.Duration]bool{}
		for range 20 {
			wait := retry.Request.AfterFailures(failures)
			seen[wait] = true
			if wait < limit/2 || wait > limit {
				t.Fatalf("failure %d waits %v", failures, wait)
			}
		}
		if len(seen) == 1 {
			t.Errorf("failure %d has no jitter", failures)
		}
	}
}

func TestTheWaitsWithoutJitter(t *testing.T) {
	for _, c := range []struct {
		name      string
		got, want time.Duration
	}{
		{"no answer, once", retry.NoAnswer.AfterFailures(1), 30 * time.Second},
		{"no answer, twice", retry.NoAnswer.AfterFailures(2), time.Minute},
		{"a model that stays down", retry.ModelDown.AfterFailures(1000), time.Hour},
		{"a listing", retry.Listing.AfterFailures(4), 80 * time.Second},
		{"access that was just lost", retry.LostAccess.AfterLasting(0), 15 * time.Second},
		{"access lost an hour ago", retry.LostAccess.AfterLasting(time.Hour), 6 * time.Minute},
		{"a probe after a day", retry.ModelProbe.AfterLasting(24 * time.Hour), time.Minute},
		{"a job queued a minute ago", retry.QueuedJob.AfterLasting(time.Minute), 30 * time.Second},
	} {
		if c.got != c.want {
			t.Errorf("%s: the wait is %v, want %v", c.name, c.got, c.want)
		}
	}
}
