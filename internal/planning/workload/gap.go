package workload

import (
	"time"

	"pointbot/internal/plumbing/moments"
)

// minGap is the shortest silence that counts as a gap. A shorter one is an ordinary quiet time.
const minGap = 14 * 24 * time.Hour

// Gap is a time of which nothing is known, because a file ends before it. The team was not idle in it.
type Gap struct {
	From, Until time.Time
}

// IsZero reports whether there is no gap.
func (g Gap) IsZero() bool { return g.From.IsZero() }

// Covers reports whether all the time between two moments is in the gap.
func (g Gap) Covers(from, until time.Time) bool { return from.After(g.From) && !until.After(g.Until) }

// Gap returns the time from the end of a file until a moment. For a file that was imported, it lasts only until the
// tracker's first issue.
func (r Records) Gap(at time.Time) Gap {
	gap := Gap{From: r.Exported, Until: at}
	if len(r.Imported) > 0 {
		for _, row := range r.Imported {
			gap.From = moments.Later(gap.From, moments.Later(row.Created, row.Closed))
		}
		for _, issue := range r.Issues {
			if issue.Created.Before(gap.Until) {
				gap.Until = issue.Created
			}
		}
	}
	if gap.From.IsZero() || gap.Until.Sub(gap.From) < minGap {
		return Gap{}
	}
	return gap
}
