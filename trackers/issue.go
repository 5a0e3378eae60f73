package trackers

import (
	"slices"
	"time"
)

// Project is a repository or a Jira project.
type Project struct {
	// ID outlasts a rename or a transfer.
	ID string
	// Name is what people call it: "acme/shop", "SHOP".
	Name string
	// Public says that people outside the team can read its issues.
	Public bool
	// Internal says that it is not public, but that people can read it without
	// having been given access: every account, or all of an organisation.
	Internal bool
	// Created is in UTC, and zero where the tracker does not give it. A tracker
	// that was restored from a backup can give the same ID to another project.
	Created time.Time
}

// User is an account on a tracker.
type User struct {
	// ID is what identifies the account; Login is how it is mentioned.
	ID    string
	Login string
}

// Issue is an issue as its tracker shows it now. A pull request is none.
type Issue struct {
	// ID is unique in the tracker, and outlasts a rename or a move.
	ID string
	// Key is what people call it: "acme/shop#12", "SHOP-12".
	Key     string
	URL     string
	Project Project
	Title   string
	// Body is Markdown, whatever the tracker keeps.
	Body   string
	Type   string
	Author User
	// Milestone is the name of its milestone or sprint, and MilestoneID is that
	// Milestone's ID. An issue that was carried over is in the last one only.
	Milestone   string
	MilestoneID string
	Created     time.Time
	Updated     time.Time
	Closed      bool
	// ClosedAt is when it was last closed. It is zero for an open issue.
	ClosedAt time.Time
	// Dropped says that it was closed without being done: as a duplicate, or as
	// something that the team will not do.
	Dropped bool
	// Tracked is the working time that people logged on it, in total.
	Tracked time.Duration
	// AssignedAt is when it last got an assignee. Listings leave it out.
	AssignedAt time.Time
	// Unsized says that issues of its kind get no points unless someone
	// asks: epics and sub-tasks.
	Unsized bool
	// Restricted says that not all readers of the project may read it.
	Restricted bool
	// Started says that it is in progress or in an active sprint, where a
	// changed points field would show in the team's reports.
	Started bool
	// Labels are the names of all its labels.
	Labels []string
	// Fields are the slots that are fields on this issue.
	Fields []Slot
	// Marks are the labels and field values that fill a slot now.
	Marks []Mark
	// Changes tell how the marks came and went, oldest first. Every one of
	// Marks has a Change that adds it, where the tracker knows its origin.
	Changes []Change
	// OtherChanges tell how its other labels came and went, oldest first. Their
	// marks have only a Label. A label that the bot wrote ends up here when it
	// is renamed to something that does not read as points.
	OtherChanges []Change
	// Notes are its comments, oldest first.
	Notes []Note
}

// HasPoints reports whether a label or a field gives the issue points.
func (i Issue) HasPoints() bool {
	return slices.ContainsFunc(i.Marks, func(mark Mark) bool { return mark.Slot.HoldsPoints() })
}

// Note is a comment on an issue, by anyone.
type Note struct {
	ID     string
	Author User
	// Body is Markdown.
	Body    string
	Created time.Time
	Edited  bool
	// Updated is when it was last edited, and zero if it never was.
	Updated time.Time
	// Restricted says that not all readers of the issue may read it.
	Restricted bool
	// Marker is the Marker of the Comment that the note was written from. Anyone
	// can put one on their own comment, so by itself it proves nothing.
	Marker string
}
