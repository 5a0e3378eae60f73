package trackers

import "context"

// ProjectReader is a Tracker that can find a project by its ID. No webhook tells
// the bot when a project is renamed or made private, so it asks on every sweep.
type ProjectReader interface {
	// ProjectByID returns the project as it is now. If the account cannot see
	// it, the error is ErrRefused and says how to fix that.
	ProjectByID(ctx context.Context, id string) (Project, error)
}

// Linker is a Tracker whose projects have a page.
type Linker interface {
	ProjectURL(project Project) string
}
