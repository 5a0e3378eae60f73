package trackers

import (
	"context"
	"time"
)

// Surveyor is a Tracker that can tell in a few requests which of many projects
// have changed. The bot then lists the issues of only those.
type Surveyor interface {
	// Survey looks for the issues of some projects that were updated at or after a
	// time. The zero time stands for any.
	Survey(ctx context.Context, projects []Project, since time.Time) (Survey, error)
}

// Survey is what a Surveyor has found. Its times are by the tracker's clock.
type Survey struct {
	// Updated holds, by project ID, the time of the latest update of any of the
	// project's issues, or the zero time if the survey found none.
	//
	// It lacks each project that has to be read on its own: one whose name,
	// visibility or creation time is not as it was given, one that the account
	// cannot see, and one that the survey did not cover completely.
	Updated map[string]time.Time
	// Newest is the latest update that the survey came across in any project, even one that the bot does not serve. It
	// shows that the tracker's clock has reached that time.
	Newest time.Time
}
