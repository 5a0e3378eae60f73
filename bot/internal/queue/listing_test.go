package queue

import (
	"testing"
	"time"

	"pointbot/bot/internal/store"
)

func TestTheCursorFollowsTheTrackersClock(t *testing.T) {
	ours := time.Unix(1e9, 0)
	for _, skew := range []time.Duration{-3 * time.Hour, 0, 3 * time.Hour} {
		updated := ours.Add(skew)
		const listing = 10 * time.Second
		cursor := advance(store.Cursor{}, updated, ours, ours.Add(listing))
		// An update may be indexed late, or be made to a page that was already read.
		if want := updated.Add(-overlap - listing); !cursor.Since.Equal(want) {
			t.Errorf("skew %v: the next listing starts at %v, want %v", skew, cursor.Since, want)
		}
		if soon := ours.Add(overlap); advance(cursor, updated, soon, soon) != cursor {
			t.Errorf("skew %v: the cursor moved before the overlap had passed", skew)
		}
		later := ours.Add(2 * overlap)
		if cursor = advance(cursor, updated, later, later); !cursor.Since.Equal(updated.Add(time.Second)) {
			t.Errorf("skew %v: a quiet project is listed from %v", skew, cursor.Since)
		}
		if advance(cursor, time.Time{}, later, later) != cursor {
			t.Errorf("skew %v: an empty listing moved the cursor", skew)
		}
	}
}

func TestBackOffGrowsToALimitAndIsSpread(t *testing.T) {
	for attempt, limit := range map[int]time.Duration{1: firstBackOff, 3: 4 * firstBackOff, 1000: lastBackOff} {
		seen := map[time.Duration]bool{}
		for range 20 {
			wait := backOff(attempt)
			if seen[wait] = true; wait < limit/2 || wait > limit {
				t.Fatalf("attempt %d waits %v", attempt, wait)
			}
		}
		if len(seen) == 1 {
			t.Errorf("attempt %d has no jitter", attempt)
		}
	}
}
