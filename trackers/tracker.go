// Package trackers holds the words that the bot thinks in: issues, events,
// marks and comments. Each folder below it adapts one issue tracker to them.
package trackers

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"time"
)

// Tracker is one issue tracker, seen through the bot's account. Its methods
// are safe for concurrent use and make one attempt each: the caller retries.
// What a tracker refuses comes back as an *Error.
//
// Further abilities are optional interfaces, such as Reactor.
type Tracker interface {
	// Name is the tracker's word in routes and in the database: "gitea".
	Name() string
	// Self returns the account that the bot acts as.
	Self(ctx context.Context) (User, error)
	// Event checks a webhook's signature and reads it, without a request to
	// the tracker. It fails with ErrUnsigned, ErrMalformed or ErrNoWebhooks.
	// An event of no interest is the zero Event.
	Event(request *http.Request, body []byte) (Event, error)

	// Project finds a project by name. A name that cannot be one of this
	// tracker's is ErrNotFound too.
	Project(ctx context.Context, name string) (Project, error)
	// Projects lists the projects that the account can see.
	Projects(ctx context.Context) ([]Project, error)
	// Issues lists a project's issues, without their Changes and Notes. It
	// ends after the first error.
	Issues(ctx context.Context, project Project, query Query) iter.Seq2[Issue, error]
	// Issue reads an issue afresh, with all its Changes and Notes.
	Issue(ctx context.Context, id string) (Issue, error)
	// CanEdit reports whether user may edit the issues of the issue's project.
	CanEdit(ctx context.Context, issue Issue, user User) (bool, error)

	// Mark adds and removes single marks, and leaves all others alone. Adding
	// to a field replaces its value. Labels and fields never come in one call.
	// A field that cannot be written is a *FieldError.
	Mark(ctx context.Context, issue Issue, add, remove []Mark) error
	// Post adds a comment and returns the id of its Note.
	Post(ctx context.Context, issue Issue, comment Comment) (string, error)
	// Edit replaces a comment.
	Edit(ctx context.Context, issue Issue, noteID string, comment Comment) error
	// Delete removes a comment.
	Delete(ctx context.Context, issue Issue, noteID string) error
}

// Reactor is a Tracker that can answer a command with a thumb up or down.
type Reactor interface {
	React(ctx context.Context, issue Issue, noteID string, accepted bool) error
}

// Find returns a project with the first of the trackers that has it.
func Find(ctx context.Context, all []Tracker, name string) (Tracker, Project, error) {
	failures := []error{fmt.Errorf("cannot find the project %q", name)}
	for _, tracker := range all {
		project, err := tracker.Project(ctx, name)
		if err == nil {
			return tracker, project, nil
		}
		failures = append(failures, err)
	}
	return nil, Project{}, errors.Join(failures...)
}

// Query narrows a listing. The zero Query lists every issue, open or closed.
type Query struct {
	UpdatedSince time.Time
	OpenOnly     bool
	// Milestone is the name of a milestone or sprint.
	Milestone string
	// Filter is an expression in the tracker's own query language. A tracker
	// that has none refuses it.
	Filter string
}
