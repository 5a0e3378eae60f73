package schedule_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"pointbot/bot/internal/schedule"
)

// Whatever happens, a hint is served by a visit that starts after it, and two workers never hold one issue.
func TestNoHintIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var entry schedule.Entry
		var job int64
		now, unserved, working := time.Unix(1e9, 0), false, false
		queue := func(needed bool) {
			if needed {
				job++
				entry.Queue(job, now)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"hint": func(t *rapid.T) {
				unserved = true
				queue(entry.Want(schedule.Lane(rapid.IntRange(1, 3).Draw(t, "lane")), schedule.Hints{}, now))
			},
			"start a job": func(t *rapid.T) {
				if entry.Claim(rapid.Int64Range(1, job+1).Draw(t, "job"), "lease", now) {
					if working {
						t.Fatal("two workers have the issue")
					}
					working, unserved = true, false
				}
			},
			"finish": func(t *rapid.T) {
				if outcome := rapid.SampledFrom([]schedule.Outcome{schedule.Done, schedule.Failed}).
					Draw(t, "outcome"); working {
					working, unserved = false, unserved || outcome == schedule.Failed
					queue(entry.Finish(schedule.Ending{Outcome: outcome}, now))
				}
			},
			"kill, and wake": func(*rapid.T) {
				working, unserved, now = false, unserved || working, now.Add(time.Hour)
				if !entry.IsDone() {
					entry.Wake(now)
					queue(true)
				}
			},
			"": func(t *rapid.T) {
				if unserved && (entry.Lane == 0 || entry.WakeAt.IsZero()) {
					t.Fatalf("nothing will serve the hint: %+v", entry)
				}
			},
		})
	})
}
