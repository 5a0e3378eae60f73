package trackers

import "context"

// SignIn is a Tracker that people can sign in with, by OAuth2.
type SignIn interface {
	// OAuth returns its two addresses, and the least scopes that Person needs.
	OAuth() (authorize, token string, scopes []string)
	// Person returns whose a token is, and their access to some projects by id.
	Person(ctx context.Context, token string, projects []Project) (User, map[string]Access, error)
	// Register makes an OAuth2 application that belongs to the tracker's own account.
	Register(ctx context.Context, redirect string) (id, secret string, err error)
	// RegisterSteps tells a person how to do the same.
	RegisterSteps(redirect string) string
}

// Access is what a person may do with a project's issues.
type Access int

// Each level includes those before it.
const (
	NoAccess Access = iota
	Reads
	Edits
	Administers
)
