package trackers

import "time"

// Event is a webhook's hint to look at an issue.
type Event struct {
	Kind    EventKind
	IssueID string
	// Project is empty where the webhook does not name it.
	Project Project
	// At is when it happened, by the tracker's clock.
	At time.Time
	// Delivery is the tracker's id for the webhook, for the logs.
	Delivery string
	// Note is the comment of a Commented event, as it was first written,
	// unless it says Edited.
	Note Note
	// Rights are those of the note's author, where the webhook tells them.
	Rights Rights
}

// EventKind is what happened to an issue, as far as the bot needs to know.
type EventKind string

// The kinds of event.
const (
	Opened    EventKind = "opened"
	Assigned  EventKind = "assigned"
	Commented EventKind = "commented"
	Deleted   EventKind = "deleted"
	// Changed is everything else: edits, labels, points, closing, moving.
	Changed EventKind = "changed"
)

// Rights say whether a user may edit a project's issues.
type Rights string

// The rights. Unknown ones are looked up with Tracker.CanEdit.
const (
	UnknownRights Rights = ""
	Editor        Rights = "editor"
	Reader        Rights = "reader"
)
