package workload

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pointbot/internal/plumbing/table"
)

// This file finds groups and issues by the names that people type.

// NameError says that nothing has a name, or that several things have it. Its message says which names would work.
type NameError string

func (e NameError) Error() string { return string(e) }

// FindGroup returns the group of a kind that has a name, in any letter case. A milestone or an epic can also be named
// by its ID, as in "id:7". KindAll takes no name. The error is a NameError.
func (s *Snapshot) FindGroup(kind Kind, name string) (*Group, error) {
	switch kind {
	case KindMilestone:
		sprint, err := s.FindSprint(name)
		if err != nil {
			return nil, err
		}
		return sprint.Group(), nil
	case KindEpic:
		return s.findEpic(name)
	case KindLabel:
		return s.findLabel(name)
	default:
		return &Group{Kind: KindAll, Issues: s.Entries}, nil
	}
}

// FindSprint returns the sprint that has a name, in any letter case, or an id, given as "id:7". If several have the
// name and only one of them is open, it returns that one. The error is a NameError.
func (s *Snapshot) FindSprint(name string) (*Sprint, error) {
	named := sprintsWhere(s.Sprints, func(sprint *Sprint) bool {
		return foldName(name) == foldName(sprint.Name) || name == "id:"+sprint.ID
	})
	if len(named) == 0 {
		// A team's sprint has the ID of one of its milestones, and which one depends on the projects that are counted.
		hasID := func(milestone Milestone) bool { return name == "id:"+milestone.ID }
		named = sprintsWhere(
			s.Sprints,
			func(sprint *Sprint) bool { return slices.ContainsFunc(sprint.Milestones, hasID) },
		)
	}
	if len(named) == 0 {
		// Azure DevOps names a sprint by its path, such as `Shop\Sprint 6`, but people know only its last part.
		named = sprintsWhere(s.Sprints, func(sprint *Sprint) bool {
			return strings.HasSuffix(foldName(sprint.Name), `\`+foldName(name))
		})
	}
	open := sprintsWhere(named, func(sprint *Sprint) bool { return sprint.Ended.IsZero() })
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(open) == 1:
		return open[0], nil
	case len(named) > 1:
		ids := namesOf(named, func(sprint *Sprint) string { return "id:" + sprint.ID })
		return nil, ambiguousNameError("milestones", name, ids)
	default:
		names := namesOf(s.Sprints, func(sprint *Sprint) string { return sprint.Name })
		return nil, unknownNameError("milestone", name, names)
	}
}

// findEpic tries the name as a value of a file's epic column, then as a key, and then as a title.
func (s *Snapshot) findEpic(name string) (*Group, error) {
	rows := s.Entries.Where(func(entry *Entry) bool {
		return entry.Epic != "" && foldName(entry.Epic) == foldName(name)
	})
	isRowOfEpic := func(row *Entry) bool { return slices.ContainsFunc(row.parents(), (*Entry).isEpic) }
	if len(rows) > 0 && !slices.ContainsFunc(rows, isRowOfEpic) {
		return namedEpicGroup(rows[0].Epic, rows), nil
	}

	parents := s.Entries.Where(func(entry *Entry) bool { return entry.IsParent && !entry.IsRestricted() })
	named := parents.withKey(name)
	if len(named) == 0 {
		named = parents.Where(func(parent *Entry) bool { return foldName(parent.Title) == foldName(name) })
	}
	switch {
	case len(named) == 1:
		return epicGroup(named[0]), nil
	case len(named) > 1:
		return nil, ambiguousNameError("epics", name, namesOf(named, keyOf))
	case len(rows) > 0:
		return namedEpicGroup(rows[0].Epic, rows), nil
	case len(s.Entries.withKey(name)) > 0:
		return nil, NameError(fmt.Sprintf("the issue %q has no children, so there is no work to forecast", name))
	default:
		return nil, unknownNameError("epic", name, s.epicNames())
	}
}

// epicNames returns the key and the title of each open epic.
func (s *Snapshot) epicNames() []string {
	var names []string
	for _, epic := range s.epics() {
		if epic.isOpen() && !epic.IsRestricted() {
			names = append(names, strings.TrimSpace(epic.Key+" "+epic.Name))
		}
	}
	return names
}

// findLabel returns the issues that have a label. The label of a parent stands for its children too.
func (s *Snapshot) findLabel(name string) (*Group, error) {
	name = strings.TrimSpace(name)
	group := &Group{Kind: KindLabel}
	var labelled List
	for _, entry := range s.Entries {
		i := slices.IndexFunc(entry.Labels, func(label string) bool { return strings.EqualFold(label, name) })
		if i < 0 {
			continue
		}
		if !entry.IsRestricted() {
			group.Name = entry.Labels[i]
		}
		labelled = append(labelled, entry)
	}
	// A label that only restricted issues have is as secret as they are.
	if group.Name == "" {
		return nil, unknownNameError("label", name, s.OpenLabels())
	}
	group.ID = group.Name
	group.Issues = s.Entries.Among(labelled)
	return group, nil
}

// OpenLabels returns the labels of the open issues that may be named, in alphabetical order.
func (s *Snapshot) OpenLabels() []string {
	labels := map[string]bool{}
	for _, entry := range s.Entries {
		if entry.State == Open && !entry.IsRestricted() {
			for _, label := range entry.Labels {
				labels[label] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(labels))
}

// FindIssue returns the issue of a group that has a key. A restricted issue is never found. The error is a NameError.
func (g *Group) FindIssue(key string) (*Entry, error) {
	named := g.Issues.withKey(key)
	switch len(named) {
	case 0:
		return nil, NameError(fmt.Sprintf("the work that is asked about has no issue %q", key))
	case 1:
		return named[0], nil
	default:
		return nil, ambiguousNameError("issues", key, namesOf(named, keyOf))
	}
}

// withKey returns the issues that have a key or an ID, and may be named. "12" and "#12" are short for "acme/shop#12".
func (l List) withKey(key string) List {
	key = strings.TrimSpace(key)
	id, isID := strings.CutPrefix(key, "id:")
	exact := l.Where(func(entry *Entry) bool {
		return (strings.EqualFold(entry.Key, key) || (isID && entry.ID == id)) && !entry.IsRestricted()
	})
	if len(exact) > 0 {
		return exact
	}
	number := strings.TrimPrefix(key, "#")
	suffix := "#" + number
	return l.Where(func(entry *Entry) bool {
		return (entry.Key == number || strings.HasSuffix(entry.Key, suffix)) && !entry.IsRestricted()
	})
}

func keyOf(entry *Entry) string { return entry.Key }

func namesOf[T any](things []T, nameOf func(T) string) []string {
	names := make([]string, len(things))
	for i, thing := range things {
		names[i] = nameOf(thing)
	}
	return names
}

func ambiguousNameError(things, name string, choices []string) error {
	const format = "%d %s are called %q: name one of %s"
	return NameError(fmt.Sprintf(format, len(choices), things, name, strings.Join(choices, ", ")))
}

func unknownNameError(thing, name string, known []string) error {
	const format = "there is no such %s as %q. There are: %s"
	return NameError(fmt.Sprintf(format, thing, name, cmp.Or(table.List(known), "none")))
}
