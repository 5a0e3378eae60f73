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

// Order sorts sprints as a lead looks for them: the coming ones by their due
// date, then open ones without a date, and then past ones, the latest first.
func Order(sprints []Sprint, at time.Time) {
	group := func(s Sprint) int {
		switch {
		case !s.Ended.IsZero() && s.Ended.Before(at) || !s.Due.IsZero() && s.Due.Before(at):
			return 2
		case s.Due.IsZero():
			return 1
		default:
			return 0
		}
	}
	slices.SortStableFunc(sprints, func(a, b Sprint) int {
		if group(a) == 2 && group(b) == 2 {
			return cmp.Or(cmp.Or(b.Due, b.Ended).Compare(cmp.Or(a.Due, a.Ended)), len(b.ID)-len(a.ID), cmp.Compare(b.ID, a.ID))
		}
		return cmp.Or(group(a)-group(b), a.Due.Compare(b.Due))
	})
}

// current returns the first of some ordered sprints that is not closed and has open issues, or nil.
func current(sprints []Sprint, at time.Time) *Sprint {
	for i, sprint := range sprints {
		if (sprint.Ended.IsZero() || sprint.Ended.After(at)) && len(sprint.openAt(at)) > 0 {
			return &sprints[i]
		}
	}
	return nil
}

// Choose sets the work to a named sprint or, if none is named and no points are
// asked about, to the current one. Past must be in order.
func (q *Question) Choose(milestone string, points float64) (err error) {
	if q.Points = points; milestone != "" {
		q.Sprint, err = Find(q.Past, milestone)
	} else if points == 0 {
		q.Sprint = current(q.Past, q.At)
	}
	return err
}

// ErrNoSprint says that a name is that of no sprint, or of several.
var ErrNoSprint = errors.New("there is no such milestone")

// Find returns the sprint with a name, in any letter case, or else with an id.
// Of several with one name it takes the open one, if there is only one.
func Find(sprints []Sprint, name string) (*Sprint, error) {
	var named, open []*Sprint
	var names, ids []string
	for i, sprint := range sprints {
		if names = append(names, sprint.Name); strings.EqualFold(strings.TrimSpace(name), sprint.Name) {
			if named, ids = append(named, &sprints[i]), append(ids, "id:"+sprint.ID); sprint.Ended.IsZero() {
				open = append(open, &sprints[i])
			}
		} else if name == "id:"+sprint.ID {
			return &sprints[i], nil
		}
	}
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(open) == 1:
		return open[0], nil
	case len(named) > 1:
		return nil, fmt.Errorf("%w as %q alone: name one of %s", ErrNoSprint, name, strings.Join(ids, ", "))
	default:
		return nil, fmt.Errorf("%w as %q. There are: %s", ErrNoSprint, name, cmp.Or(table.List(names), "none"))
	}
}
