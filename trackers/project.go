package trackers

import (
	"context"
	"time"
)

// Project is a Gitea repository or a Jira project.
type Project struct {
	// ID stays the same when the project is renamed or transferred.
	ID string
	// Name is the name that people use, such as "acme/shop" or "SHOP".
	Name string
	// Public is true if people outside the team can read the project's issues.
	Public bool
	// Internal is true if the project is not public, but can be read without being
	// given access: by every signed-in user, or by all members of an organisation.
	Internal bool
	// Created is in UTC, and is zero if the tracker does not provide it. It tells
	// apart two projects with the same ID, since a tracker that is restored from a
	// backup can give out an ID again.
	Created time.Time
}

// ProjectReader is a Tracker that can find a project by its ID. No webhook tells
// the bot when a project is renamed or made private, so it asks on every sweep.
type ProjectReader interface {
	// ProjectByID returns the project's current name and visibility. If the bot's
	// account cannot see the project, the error is ErrRefused and says how to fix that.
	ProjectByID(ctx context.Context, id string) (Project, error)
}

// Linker is a Tracker that can give the address of a project's web page.
type Linker interface {
	ProjectURL(project Project) string
}

// Relinker is a Tracker that can correct addresses which were stored while it had
// another address in a browser.
type Relinker interface {
	// Relink takes an Issue.URL or a Milestone.URL from any earlier time, and returns
	// the same page's address under the present settings. It makes no request.
	Relink(address string) string
}
