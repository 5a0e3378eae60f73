package workload

import (
	"slices"
	"time"

	"pointbot/internal/plumbing/moments"
)

const (
	// recentSpan is how far before the latest finished issue another one still shows what the team is working on.
	recentSpan = 14 * 24 * time.Hour
	// The team has moved on from a sprint once it has finished movedOnIssues in one that it began later. It takes only
	// one if at most leftoverShare of the earlier sprint's issues are open.
	movedOnIssues = 3
	leftoverShare = 0.25
)

// CurrentSprint returns the open sprint that the team is working on, or nil if none has any work.
func (s *Snapshot) CurrentSprint() *Sprint { return s.current() }

func (s *Snapshot) findCurrentSprint() *Sprint {
	open := sprintsWhere(s.Sprints, func(sprint *Sprint) bool { return sprint.Ended.IsZero() })
	candidates := sprintsWhere(open, func(sprint *Sprint) bool { return sprint.hasWorkLeft })
	running := sprintsWhere(candidates, func(sprint *Sprint) bool { return sprint.isRunning(s.At) })
	if len(running) > 0 {
		candidates = running
	}
	if workedOn := s.workedOnLately(candidates); workedOn != nil {
		return workedOn
	}

	// The team is between two sprints.
	for _, sprint := range candidates {
		isUntouched := sprint.Due.IsZero() && sprint.lastDone.IsZero()
		if sprint.phase(s.At) == stillDue || isUntouched {
			return sprint
		}
	}
	// At most leftovers remain. The sprint that was begun last is then the current one, even if it has nothing left.
	hasWork := sprintsWhere(open, func(sprint *Sprint) bool { return sprint.hasWorkLeft || sprint.hasWorkDone })
	if len(hasWork) == 0 {
		return nil
	}
	return slices.MaxFunc(hasWork, compareBeginnings)
}

func compareBeginnings(a, b *Sprint) int { return a.firstDone.Compare(b.firstDone) }

// isRunning reports whether a sprint's own dates say that it is under way.
func (s *Sprint) isRunning(at time.Time) bool {
	return !s.Start.IsZero() && !s.Start.After(at) && !s.isOverdue(at)
}

// workedOnLately returns the candidate that was begun first among those in which issues were finished lately, and from
// which the team has not moved on. It returns nil if there is none.
func (s *Snapshot) workedOnLately(candidates []*Sprint) *Sprint {
	var latest time.Time
	for _, sprint := range s.Sprints {
		latest = moments.Later(latest, sprint.lastDone)
	}
	active := sprintsWhere(s.Sprints, func(sprint *Sprint) bool {
		return !sprint.lastDone.IsZero() && latest.Sub(sprint.lastDone) <= recentSpan
	})
	slices.SortStableFunc(active, compareBeginnings)
	for i, sprint := range active {
		// An overdue sprint is still being worked on only if something has been finished in it since its due date.
		hasStopped := sprint.isOverdue(s.At) && sprint.lastDone.Before(sprint.Due)
		if slices.Contains(candidates, sprint) && !hasStopped && !sprint.wasLeftFor(active[i+1:]) {
			return sprint
		}
	}
	return nil
}

// wasLeftFor reports whether the team has moved on from a sprint to one of some that it began later.
func (s *Sprint) wasLeftFor(newer []*Sprint) bool {
	totals := s.Issues.Totals()
	hasOnlyLeftovers := float64(totals.Open) <= leftoverShare*float64(totals.Issues)
	return slices.ContainsFunc(newer, func(other *Sprint) bool {
		return hasOnlyLeftovers || len(other.Issues.Where((*Entry).IsDone)) >= movedOnIssues
	})
}

func sprintsWhere(sprints []*Sprint, condition func(*Sprint) bool) []*Sprint {
	return slices.DeleteFunc(slices.Clone(sprints), func(sprint *Sprint) bool { return !condition(sprint) })
}
