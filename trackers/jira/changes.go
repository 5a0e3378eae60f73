package jira

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"pointbot/trackers"
)

// changelog is the part of an issue's history that comes with the issue: all
// of it on Data Center, the newest hundred entries on Cloud.
type changelog struct {
	Total     int     `json:"total"`
	Histories []entry `json:"histories"`
}

// entry is one edit of an issue.
type entry struct {
	ID      id     `json:"id"`
	Author  user   `json:"author"`
	Created moment `json:"created"`
	Items   []item `json:"items"`
}

// item is what an edit did to one field. Data Center gives no FieldID.
type item struct {
	Field      string `json:"field"`
	FieldID    string `json:"fieldId"`
	To         id     `json:"to"`
	FromString string `json:"fromString"`
	ToString   string `json:"toString"`
}

func (i item) concerns(f field) bool {
	if i.FieldID != "" {
		return i.FieldID == f.id
	}
	return strings.EqualFold(i.Field, f.name) || f.untranslated != "" && strings.EqualFold(i.Field, f.untranslated)
}

func (i item) assigns() bool {
	return i.concerns(field{id: "assignee", name: "assignee"}) && (i.To != "" || i.ToString != "")
}

// changes tells how the issue's marks and labels came and went. Jira logs nothing of the
// values that an issue is created with: they are those from before a field's
// first edit, or those it still has.
func (t *Tracker) changes(entries []entry, raw rawIssue, issue trackers.Issue, held slots) (ofMarks, ofOtherLabels []trackers.Change) {
	spelling := t.labels(issue.Project)
	var opening, changes []trackers.Change
	follow := func(f field, now string, read func(string) []trackers.Mark) {
		first, edited := now, false
		for _, e := range entries {
			for _, i := range e.Items {
				if !i.concerns(f) {
					continue
				}
				if !edited {
					first, edited = i.FromString, true
				}
				changes = append(changes, difference(read(i.FromString), read(i.ToString), e)...)
			}
		}
		for _, mark := range read(first) {
			opening = append(opening, trackers.Change{Mark: mark, Added: true, By: issue.Author, At: issue.Created, Opening: true})
		}
	}
	follow(field{id: "labels", name: "labels"}, strings.Join(issue.Labels, " "), func(labels string) (marks []trackers.Mark) {
		for name := range strings.FieldsSeq(labels) {
			mark, _ := spelling.Mark(name)
			marks = append(marks, cmp.Or(mark, trackers.Mark{Label: name}))
		}
		return marks
	})
	for _, slot := range issue.Fields {
		follow(held[slot], textIn(raw.Fields.custom[held[slot].id]), func(value string) []trackers.Mark {
			return fieldMarks(slot, pointsIn(value, spelling.Scale))
		})
	}
	slices.SortStableFunc(changes, func(a, b trackers.Change) int { return a.At.Compare(b.At) })
	return sortedOut(append(opening, changes...), spelling)
}

// sortedOut gives each label's change the label's name as its id, and parts
// the changes of marks from the others.
func sortedOut(changes []trackers.Change, spelling trackers.Labels) (ofMarks, ofOtherLabels []trackers.Change) {
	for _, change := range changes {
		if !change.Mark.Slot.IsField() {
			change.LabelID = spelling.Name(change.Mark)
		}
		if change.Mark.Slot == "" {
			ofOtherLabels = append(ofOtherLabels, change)
		} else {
			ofMarks = append(ofMarks, change)
		}
	}
	return ofMarks, ofOtherLabels
}

// assignedAt is when the issue last got an assignee, if it ever did.
func assignedAt(entries []entry, raw rawIssue) time.Time {
	for _, e := range slices.Backward(entries) {
		if slices.ContainsFunc(e.Items, item.assigns) {
			return e.Created.Time
		}
	}
	if raw.Fields.Assignee != nil {
		return raw.Fields.Created.Time
	}
	return time.Time{}
}

// lastStatusChange dates the closing of an issue whose workflow sets no resolution.
func lastStatusChange(entries []entry, issue trackers.Issue) time.Time {
	for _, e := range slices.Backward(entries) {
		if slices.ContainsFunc(e.Items, func(i item) bool { return i.concerns(field{id: "status", name: "status"}) }) {
			return e.Created.Time
		}
	}
	return issue.Created
}

// difference returns the removals, then the additions, of an edit.
func difference(before, after []trackers.Mark, e entry) []trackers.Change {
	var changes []trackers.Change
	collect := func(marks, others []trackers.Mark, added bool) {
		for _, mark := range marks {
			if !slices.Contains(others, mark) {
				changes = append(changes, trackers.Change{Mark: mark, Added: added, By: e.Author.user(), At: e.Created.Time})
			}
		}
	}
	collect(before, after, false)
	collect(after, before, true)
	return changes
}

// history returns the whole changelog, oldest first.
func (t *Tracker) history(ctx context.Context, raw rawIssue) ([]entry, error) {
	var entries []entry
	if raw.Changelog != nil {
		entries = raw.Changelog.Histories
	}
	if raw.Changelog == nil || raw.Changelog.Total > len(entries) {
		all, err := collect[entry](ctx, t, issuePath(string(raw.ID), "changelog"), nil)
		if err == nil {
			entries = all
		} else if !isMissing(err) {
			return nil, err
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(a.Created.Compare(b.Created.Time), a.ID.compare(b.ID))
	})
	return entries, nil
}
