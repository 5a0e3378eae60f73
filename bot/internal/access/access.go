// Package access says who is looking at a page, and what they may do in each
// project. It does no I/O.
package access

import "pointbot/bot/internal/store"

// Role is what someone may do in one project. Each role includes those before it.
type Role int

const (
	// None must not even learn the project's name.
	None Role = iota
	// View reads the project's pages.
	View
	// Vote also votes in its rooms.
	Vote
	// Lead also opens rooms, reveals votes and writes the team's points.
	Lead
	// Manage also makes and revokes links. No link gives it.
	Manage
)

// Viewer is whoever sent a request. The zero Viewer is a stranger.
type Viewer struct {
	// Admin says that they gave the admin token, which manages every project.
	Admin bool
	// ID tells voters apart. It is empty for a stranger.
	ID string
	// Name is what others see. It is empty until a guest has typed one.
	Name string
	// Guest says that they came by a link, so nobody has checked the name.
	Guest bool
	Roles map[store.Key]Role
}

// Known reports whether the viewer gave the token, signed in or opened a link.
func (v Viewer) Known() bool { return v.ID != "" }

// May reports whether the viewer has at least the role in a project.
func (v Viewer) May(role Role, project store.Key) bool {
	return v.Admin || v.Roles[project] >= role
}

// LinkRole returns the role that a link of a name gives, or None.
func LinkRole(name string) Role {
	return map[string]Role{"view": View, "vote": Vote, "lead": Lead}[name]
}

// Label is the viewer's name as others see it.
func (v Viewer) Label() string {
	if v.Guest && v.Name != "" {
		return v.Name + " (guest)"
	}
	return v.Name
}
