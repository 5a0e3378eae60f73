package trackers

import (
	"context"
	"time"

	"pointbot/internal/plumbing/moments"
)

// MilestoneLister is a Tracker that groups issues into milestones or sprints.
type MilestoneLister interface {
	// Milestones lists all of a project's milestones or sprints, open and closed,
	// in no particular order. A milestone that is not listed has been deleted.
	Milestones(ctx context.Context, project Project) ([]Milestone, error)
}

// Milestone is a milestone or a sprint. Its times are in UTC, and are zero if
// the tracker does not provide them.
type Milestone struct {
	// ID is unique in the tracker, and stays the same after a rename.
	ID string
	// Name need not be unique.
	Name string
	// URL is the address of the milestone's web page.
	URL string
	// Start is when the work starts. Gitea's milestones have none.
	Start time.Time
	// Due is the last moment at which work is still on time.
	Due time.Time
	// DueDay is set if people chose a calendar day and not a moment, as on Gitea. It is that day's midnight UTC.
	DueDay  time.Time
	Created time.Time
	Closed  bool
	// ClosedAt is when the milestone was closed, which may be before or after Due.
	ClosedAt time.Time
}

// DueIn returns the last moment at which work is on time for a team in a zone, or zero. A due day lasts until its end
// there, whichever zone the tracker is in.
func (m Milestone) DueIn(zone *time.Location) time.Time {
	if m.DueDay.IsZero() && !m.Due.IsZero() {
		return m.Due.In(zone)
	}
	return moments.EndOfDay(m.DueDay, zone)
}
