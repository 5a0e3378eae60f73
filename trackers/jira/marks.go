package jira

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"pointbot/trackers"
)

// edit is the body of a change to an issue. A nil value empties its field.
type edit struct {
	Fields map[string]json.RawMessage `json:"fields,omitempty"`
	Update map[string][]operation     `json:"update,omitempty"`
}

// operation adds or removes one label, and leaves the others alone.
type operation struct {
	Add    string `json:"add,omitempty"`
	Remove string `json:"remove,omitempty"`
}

// Mark adds and removes labels, or sets and empties fields.
func (t *Tracker) Mark(ctx context.Context, issue trackers.Issue, add, remove []trackers.Mark) error {
	all := slices.Concat(add, remove)
	switch {
	case len(all) == 0:
		return nil
	case all[0].Slot.IsField():
		return t.markFields(ctx, issue, add, remove)
	}
	var operations []operation
	spelling := t.labels(issue.Project)
	for _, mark := range remove {
		// Jira tells letter cases apart, and marks do not.
		name := spelling.Name(mark)
		operations = append(operations, operation{Remove: name})
		for _, label := range issue.Labels {
			if label != name && strings.EqualFold(label, name) {
				operations = append(operations, operation{Remove: label})
			}
		}
	}
	for _, mark := range add {
		operations = append(operations, operation{Add: spelling.Name(mark)})
	}
	return t.advise(issue, field{id: "labels", name: "Labels"}, t.write(ctx, issue, edit{Update: map[string][]operation{"labels": operations}}))
}

func (t *Tracker) markFields(ctx context.Context, issue trackers.Issue, add, remove []trackers.Mark) error {
	fields, err := t.catalog(ctx)
	if err != nil {
		return err
	}
	remove = slices.DeleteFunc(slices.Clone(remove), func(old trackers.Mark) bool {
		return slices.ContainsFunc(add, func(m trackers.Mark) bool { return m.Slot == old.Slot })
	})
	var raw rawIssue
	if fields.ambiguous() || len(remove) > 0 {
		if raw, err = t.fetch(ctx, issue.ID, url.Values{"fields": {fields.wanted()}}); err != nil {
			return err
		}
	}
	shown, err := t.screen(ctx, fields, raw)
	if err != nil {
		return err
	}
	held := t.slots(fields, raw, shown)
	for _, mark := range remove {
		// Another value than the one to remove is someone's choice, and stays.
		if f := held[mark.Slot]; pointsIn(textIn(raw.Fields.custom[f.id]), t.labels(issue.Project).Scale) == mark.Value {
			err = errors.Join(err, t.setField(ctx, issue, f, trackers.Mark{}))
		}
	}
	for _, mark := range add {
		err = errors.Join(err, t.setField(ctx, issue, held[mark.Slot], mark))
	}
	if err != nil {
		// The fix is often a change of the screen.
		t.known.Delete(screenKey(raw))
	}
	return err
}

// setField empties the field for the zero Mark. A field that is off the edit
// screen is written through a board, where one uses it.
func (t *Tracker) setField(ctx context.Context, issue trackers.Issue, f field, mark trackers.Mark) error {
	if f.id == "" {
		return &trackers.FieldError{Advice: fmt.Sprintf(
			"This site shows pointbot no field called %q. Set JIRA_POINTS_FIELD to the id or name of a number field.", cmp.Or(f.name, "Story Points"))}
	}
	var value json.RawMessage
	switch {
	case mark.Value == "":
	case f.option:
		value = fmt.Appendf(nil, `{"value": %q}`, t.labels(issue.Project).Scale.Name(mark.Points()))
	default:
		value = json.RawMessage(mark.Value)
	}
	err := t.write(ctx, issue, edit{Fields: map[string]json.RawMessage{f.id: value}})
	if refused, ok := errors.AsType[*refusal](err); ok && refused.fields[f.id] != "" {
		if written, boardErr := t.estimateOnBoard(ctx, issue, f, mark.Value); written || boardErr != nil {
			return boardErr
		}
	}
	return t.advise(issue, f, err)
}

func (t *Tracker) write(ctx context.Context, issue trackers.Issue, change edit) error {
	return t.callQuietly(ctx, issue.Project, request{method: http.MethodPut, path: issuePath(issue.ID), body: change}, nil)
}

// advise turns the refusal of a write into a *FieldError.
func (t *Tracker) advise(issue trackers.Issue, f field, err error) error {
	refused, ok := errors.AsType[*refusal](err)
	if !ok || !hasStatus(err, http.StatusBadRequest, http.StatusForbidden) {
		return err
	}
	advice := fmt.Sprintf("The field %q could not be set. ", f.name)
	// Jira gives one reason for a field off the screen and for a missing
	// permission, so both fixes are named.
	if reason, ok := refused.fields[f.id]; ok {
		advice += fmt.Sprintf("Jira says: %.200s. ", strings.TrimSuffix(reason, "."))
		if home, _ := recall[project](t, projectKey(issue.Project.ID)); home.teamManaged() && f.teamManaged {
			advice += teamManagedFix + " "
		} else {
			advice += fmt.Sprintf("If it is not on the edit screen of %s issues in %s, a Jira administrator can add it there. ", issue.Type, issue.Project.Name)
		}
	}
	return &trackers.FieldError{Advice: advice + "pointbot's account needs the Edit Issues permission, and the issue's status must allow edits."}
}

const teamManagedFix = "In a team-managed project, turn on Project settings > Features > Estimation, with story points."
