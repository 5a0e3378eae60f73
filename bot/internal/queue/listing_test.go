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
