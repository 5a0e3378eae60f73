package workload

import (
	"slices"
	"time"

	"pointbot/estimator/points"
	"pointbot/internal/plumbing/moments"
)

// This file works out how a group's totals came to be what they are.

// Change is one step in the past of a group. A group's changes add up to its present totals.
type Change struct {
	// At is zero if it is not known when an issue was created.
	At time.Time
	// Total and Done are what the step added to the group's total, and to the part of that which is done.
	Total, Done points.Given
	// Open is what the step added to the number of open issues.
	Open int
	// ShowsPace is true if the step is the closing of an issue that is among Snapshot.Finished.
	ShowsPace bool
	// IsSilent is true if the issue counts with an estimate that the team has not seen.
	IsSilent bool
}

// Changes returns the steps that led to a group's totals, in no order. An issue joins a milestone when it is put into
// it. It joins any other group when it is created, because the past of links and labels is not known.
func (s *Snapshot) Changes(group *Group) []Change {
	changes := make([]Change, 0, 2*len(group.Issues))
	for _, entry := range group.Issues {
		changes = s.appendChanges(changes, entry, group)
	}
	if group.Sprint != nil {
		for _, entry := range group.Sprint.former {
			changes = s.appendChanges(changes, entry, group)
		}
	}
	return changes
}

// standing is what an issue adds to a group's totals at some moment.
type standing struct {
	total, done points.Given
	open        int
}

// appendChanges appends the steps by which one issue has changed a group.
func (s *Snapshot) appendChanges(changes []Change, entry *Entry, group *Group) []Change {
	if entry.Role != Counted {
		return changes
	}
	var before standing
	for _, at := range entry.turningPoints() {
		after := s.standingAfter(at, entry, group)
		if after != before {
			changes = append(changes, Change{
				At:        at,
				Total:     after.total - before.total,
				Done:      after.done - before.done,
				Open:      after.open - before.open,
				ShowsPace: entry.showsPace() && at.Equal(moments.Later(entry.Closed, entry.Created)),
				IsSilent:  entry.Size.Source == SilentBot,
			})
		}
		before = after
	}
	return changes
}

// turningPoints returns the moments at which what an issue adds to a group may have changed, oldest first.
func (e *Entry) turningPoints() []time.Time {
	turns := make([]time.Time, 0, 2)
	turns = append(turns, e.Created)
	for _, earlier := range e.Past.Sizes {
		turns = append(turns, earlier.Until)
	}
	for _, earlier := range e.Past.SprintIDs {
		turns = append(turns, earlier.Until)
	}
	if e.State != Open {
		turns = append(turns, moments.Later(e.Closed, e.Created))
	}
	slices.SortFunc(turns, time.Time.Compare)
	return turns
}

// standingAfter returns what an issue added to a group just after a moment. A reopened issue counts as open throughout.
func (s *Snapshot) standingAfter(at time.Time, entry *Entry, group *Group) standing {
	justAfter := at.Add(time.Nanosecond)
	if group.Sprint != nil && !entry.wasIn(group.Sprint, justAfter) {
		return standing{}
	}
	isOpen := entry.State == Open || entry.Closed.After(at)
	size := s.sizeBefore(justAfter, entry)
	switch {
	case isOpen:
		return standing{total: size, open: 1}
	case entry.State == Done:
		return standing{total: size, done: size}
	default:
		return standing{}
	}
}

// sizeBefore returns how much work an issue was just before a moment. The first points that the team gives an issue
// hold from its creation, because to size work is not to add any.
func (s *Snapshot) sizeBefore(at time.Time, entry *Entry) points.Given {
	if s.Unit == Issues {
		return 1
	}
	for _, earlier := range entry.Past.Sizes {
		if !earlier.Until.Before(at) && earlier.Value.Source == Team {
			return earlier.Value.Points
		}
	}
	if entry.State == Dropped && entry.Size.IsShown() {
		return entry.Size.Points
	}
	return entry.Adds
}

// wasIn reports whether an issue was in a sprint just before a moment.
func (e *Entry) wasIn(sprint *Sprint, at time.Time) bool {
	id := valueBefore(e.Past.SprintIDs, e.SprintID, at)
	// An issue that was put into the sprint after its closing was that sprint's work all the same.
	wasClosed := e.State != Open && e.Closed.Before(at)
	if wasClosed && e.Sprint != nil {
		return e.Sprint == sprint
	}
	if id == e.SprintID && e.Sprint == sprint {
		return true
	}
	return slices.ContainsFunc(sprint.Milestones, func(milestone Milestone) bool {
		return milestone.ID == id && milestone.Project == e.Project
	})
}
