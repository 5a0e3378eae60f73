package workload

import (
	"strings"
	"unicode"
)

// SprintsBefore returns the sprints that the team will work on before one, in that order. It returns none for the
// current sprint, and for one that is over or overdue.
func (s *Snapshot) SprintsBefore(sprint *Sprint) []*Sprint {
	current := s.CurrentSprint()
	if sprint == current || sprint.phase(s.At) == past {
		return nil
	}
	var before []*Sprint
	// An overdue sprint may still be worked on. Any other is just leftovers.
	if current != nil && current.phase(s.At) == past {
		before = append(before, current)
	}
	for _, other := range s.Sprints {
		if other.phase(s.At) == past {
			break
		}
		if other != sprint && other.comesBefore(sprint, current) {
			before = append(before, other)
		}
	}
	return before
}

// comesBefore is for two sprints that are not past. A milestone without a due date may be a backlog, which blocks
// nothing. So it comes first only if it is being worked on, or has a lower number in the same series of names.
func (s *Sprint) comesBefore(other, current *Sprint) bool {
	if !s.Due.IsZero() {
		return other.Due.IsZero() || s.Due.Before(other.Due)
	}
	isEarlierInSeries := seriesOf(s.Name) == seriesOf(other.Name) && CompareIDs(s.Name, other.Name) < 0
	return isEarlierInSeries || (s == current && other.Due.IsZero())
}

// seriesOf returns a name without its digits, which is the same for "Sprint 9" and "Sprint 10".
func seriesOf(name string) string {
	return strings.Join(strings.FieldsFunc(foldName(name), unicode.IsDigit), "")
}
