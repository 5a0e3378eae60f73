package workload

import (
	"cmp"
	"fmt"

	"pointbot/estimator/points"
)

// Entry is an issue as it counts.
type Entry struct {
	*Issue
	// Size takes the place of Issue.Size. It leaves out the guesses that do not count, such as one for a parent.
	Size Size
	Role Role
	// Adds is what the issue adds to the total of any list that it is in, in the snapshot's unit.
	Adds points.Given
	// IsAssumed is true if the issue has no points, and Adds is its project's average size.
	IsAssumed bool
	// IsNeverSized is true if the issue is open and adds nothing, because the team finishes its kind without points.
	IsNeverSized bool
	// IsParent is true if the issue has children. A story whose children are all sub-tasks without points is no parent.
	IsParent bool
	// IsCleanUp is true if the issue was closed in a clean-up, and so says nothing about the team's pace.
	IsCleanUp bool
	// Sprint is nil if the issue is in none.
	Sprint *Sprint

	// isRelative is true for one of Records.Relatives, and isOutsider for those that belong to Records.OtherTeams.
	isRelative, isOutsider bool
	// links is nil if the issue has neither a parent nor a child.
	links *links
}

// Role says where an issue's work is counted.
type Role int

// The roles.
const (
	// Counted work is counted with the issue itself.
	Counted Role = iota
	InChildren
	InParent
	// Unlinked is an epic without children, or a sub-task whose parent is not known. Its work is taken to be counted
	// with other issues.
	Unlinked
)

// IsWork reports whether the issue is a piece of work of its own, which is either done or left.
func (e *Entry) IsWork() bool { return e.Role == Counted && e.State != Dropped }

// IsLeft reports whether the issue is work that is still to be done.
func (e *Entry) IsLeft() bool { return e.Role == Counted && e.State == Open }

// IsDone reports whether the issue is work that has been done.
func (e *Entry) IsDone() bool { return e.Role == Counted && e.State == Done }

// showsPace reports whether the issue is work that was done on a known day, and not in a clean-up.
func (e *Entry) showsPace() bool { return e.IsDone() && !e.Closed.IsZero() && !e.IsCleanUp }

// Remark returns the few words that a list needs to explain what the issue adds, or "" if it simply adds its points.
func (e *Entry) Remark(unit Unit) string {
	switch {
	case e.State == Dropped:
		return "dropped"
	case e.Role == InChildren:
		return "counted in its children"
	case e.Role == InParent:
		return "counted in its parent"
	case e.Role == Unlinked && e.Level == Epic:
		return "an epic without children"
	case e.Role == Unlinked:
		return "a sub-task without a parent"
	case unit == Issues:
		return ""
	case e.IsAssumed:
		return fmt.Sprintf("unsized, counted as %v", e.Adds)
	case e.Size.Source == Nobody:
		return "unsized"
	default:
		return ""
	}
}

// compareAge orders issues by when they were created, and then by their ID.
func compareAge(a, b *Issue) int {
	if order := a.Created.Compare(b.Created); order != 0 {
		return order
	}
	return CompareIDs(a.ID, b.ID)
}

// CompareIDs orders ids that end in a number. A shorter one comes first, so that SHOP-9 is before SHOP-10.
func CompareIDs(a, b string) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
