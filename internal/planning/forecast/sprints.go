package forecast

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pointbot/internal/plumbing/table"
)

// phase is a group of sprints in the order that Order gives them.
type phase int

const (
	upcoming phase = iota
	undated
	over
)

func (s Sprint) phaseAt(at time.Time) phase {
	switch {
	case isSetAndBefore(s.Ended, at) || isSetAndBefore(s.Due, at):
		return over
	case s.Due.IsZero():
		return undated
	default:
		return upcoming
	}
}

// Order sorts sprints for a list: first the upcoming ones by their due date, then
// the open ones without a date, and then the past ones, the latest first.
func Order(sprints []Sprint, at time.Time) {
	slices.SortStableFunc(sprints, func(a, b Sprint) int {
		phaseA := a.phaseAt(at)
		phaseB := b.phaseAt(at)
		switch {
		case phaseA != phaseB:
			return cmp.Compare(phaseA, phaseB)
		case phaseA == over:
			return comparePastSprints(b, a)
		default:
			return a.Due.Compare(b.Due)
		}
	})
}

// comparePastSprints orders sprints by their due date, or by when they were closed
// if they have none, and then by id. An id is a number, so a shorter one is smaller.
func comparePastSprints(a, b Sprint) int {
	endA := cmp.Or(a.Due, a.Ended)
	endB := cmp.Or(b.Due, b.Ended)
	return cmp.Or(
		endA.Compare(endB),
		cmp.Compare(len(a.ID), len(b.ID)),
		cmp.Compare(a.ID, b.ID),
	)
}

// currentSprint returns the first sprint that is not closed and has open issues, or nil.
func currentSprint(sprints []Sprint, at time.Time) *Sprint {
	for i, sprint := range sprints {
		isOpen := sprint.Ended.IsZero() || sprint.Ended.After(at)
		if isOpen && len(sprint.openAt(at)) > 0 {
			return &sprints[i]
		}
	}
	return nil
}

// Choose sets the work to forecast: the named milestone, if any, plus some points.
// With neither, it chooses the current sprint. q.Past must have been sorted by Order.
func (q *Question) Choose(milestone string, points float64) error {
	q.Points = points
	if milestone == "" {
		if points == 0 {
			q.Sprint = currentSprint(q.Past, q.At)
		}
		return nil
	}
	sprint, err := Find(q.Past, milestone)
	if err != nil {
		return err
	}
	q.Sprint = sprint
	return nil
}

// ErrNoSprint means that no sprint has a name, or that several have it.
var ErrNoSprint = errors.New("there is no such milestone")

// Find returns the sprint that has a name, in any letter case, or an id, given as
// "id:7". If several have the name and only one of them is open, it returns that one.
func Find(sprints []Sprint, name string) (*Sprint, error) {
	var named, open []*Sprint
	for i := range sprints {
		sprint := &sprints[i]
		if strings.EqualFold(strings.TrimSpace(name), sprint.Name) {
			named = append(named, sprint)
			if sprint.Ended.IsZero() {
				open = append(open, sprint)
			}
		} else if name == "id:"+sprint.ID {
			return sprint, nil
		}
	}
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(open) == 1:
		return open[0], nil
	case len(named) > 1:
		return nil, ambiguousNameError(name, named)
	default:
		return nil, unknownNameError(name, sprints)
	}
}

func ambiguousNameError(name string, named []*Sprint) error {
	ids := make([]string, len(named))
	for i, sprint := range named {
		ids[i] = "id:" + sprint.ID
	}
	return fmt.Errorf("%w as %q alone: name one of %s", ErrNoSprint, name, strings.Join(ids, ", "))
}

func unknownNameError(name string, sprints []Sprint) error {
	names := make([]string, len(sprints))
	for i, sprint := range sprints {
		names[i] = sprint.Name
	}
	return fmt.Errorf("%w as %q. There are: %s", ErrNoSprint, name, cmp.Or(table.List(names), "none"))
}
