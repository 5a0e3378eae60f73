package trackers

import (
	"context"
	"time"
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
	// DueDay is set if people chose a calendar day and not a moment, as on Gitea. It is that day's midnight UTC. The
	// bot then ignores Due, and allows until the end of that day in the project's time zone.
	DueDay  time.Time
	Created time.Time
	Closed  bool
	// ClosedAt is when the milestone was closed, which may be before or after Due.
	ClosedAt time.Time
}
