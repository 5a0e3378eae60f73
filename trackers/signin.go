package trackers

import "context"

// SignIn is a Tracker that people can sign in with, using OAuth2.
type SignIn interface {
	// OAuth returns the URLs of the authorization endpoint and the token endpoint,
	// and the smallest set of scopes that Person needs.
	OAuth() (authorize, token string, scopes []string)
	// Person returns the user who owns an access token, and that user's access to
	// each of the projects, keyed by the project's ID. If there are many, it may give too
	// little access to some, so the project that matters most should come first.
	Person(ctx context.Context, token string, projects []Project) (User, map[string]Access, error)
	// Register creates an OAuth2 application and returns its client id and secret.
	// The application belongs to the account whose token the Tracker uses.
	Register(ctx context.Context, redirect string) (id, secret string, err error)
	// RegisterSteps returns instructions for creating the application by hand.
	RegisterSteps(redirect string) string
}

// Access is what a person may do with a project's issues.
type Access int

// The levels of access. Each includes those before it.
const (
	NoAccess Access = iota
	Reads
	Edits
	Administers
)
