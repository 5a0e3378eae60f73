package trackers

import (
	"context"
	"time"
)

// Event is what the bot takes from a webhook. It is only a hint that an issue
// has changed: the bot then reads the issue itself from the tracker.
type Event struct {
	Kind    EventKind
	IssueID string
	// Project is the zero Project if the webhook does not name one.
	Project Project
	// At is when the event happened, by the tracker's clock.
	At time.Time
	// Delivery is the tracker's id for this delivery of the webhook. It is only logged.
	Delivery string
	// Note is the comment of a Commented event. Unless Note.Edited is true, it
	// holds the text that the comment was first posted with.
	Note Note
	// Rights are the rights of the comment's author, if the webhook reveals them.
	Rights Rights
}

// EventKind says what happened to an issue.
type EventKind string

// The kinds of event that the bot tells apart.
const (
	Opened    EventKind = "opened"
	Assigned  EventKind = "assigned"
	Commented EventKind = "commented"
	Deleted   EventKind = "deleted"
	// Changed is any other event, such as an edit, a new label or the closing of the issue.
	Changed EventKind = "changed"
)

// Rights say whether a user may edit a project's issues.
type Rights string

// The possible rights. When they are unknown, the bot calls Tracker.CanEdit.
const (
	UnknownRights Rights = ""
	Editor        Rights = "editor"
	Reader        Rights = "reader"
	// CodeWriter is someone who may change the project's code, which does not always
	// include its issues. The bot then calls CodeWriterChecker.CodeWriterCanEdit.
	CodeWriter Rights = "code writer"
)

// CodeWriterChecker is a Tracker whose events may give the rights CodeWriter.
type CodeWriterChecker interface {
	// CodeWriterCanEdit is Tracker.CanEdit for a user who is known to be a CodeWriter.
	CodeWriterCanEdit(ctx context.Context, issue Issue, user User) (bool, error)
}
