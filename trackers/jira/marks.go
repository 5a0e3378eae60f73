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

// edit is the body of a change to an issue. A nil number empties its field.
type edit struct {
	Fields map[string]*json.Number `json:"fields,omitempty"`
	Update map[string][]operation  `json:"update,omitempty"`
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
	for _, mark := range remove {
		// Jira tells letter cases apart, and marks do not.
		name := t.labels.Name(mark)
		operations = append(operations, operation{Remove: name})
		for _, label := range issue.Labels {
			if label != name && strings.EqualFold(label, name) {
				operations = append(operations, operation{Remove: label})
			}
		}
	}
	for _, mark := range add {
		operations = append(operations, operation{Add: t.labels.Name(mark)})
	}
	return t.write(ctx, issue, field{id: "labels", name: "Labels"}, edit{Update: map[string][]operation{"labels": operations}})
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
		if f := held[mark.Slot]; numberIn(raw.Fields.custom[f.id]) == mark.Value {
			err = errors.Join(err, t.setField(ctx, issue, f, nil))
		}
	}
	for _, mark := range add {
		err = errors.Join(err, t.setField(ctx, issue, held[mark.Slot], new(json.Number(mark.Value))))
	}
	if err != nil {
		// The cure is often a change of the screen.
		t.known.Delete(screenKey(raw))
	}
	return err
}

func (t *Tracker) setField(ctx context.Context, issue trackers.Issue, f field, value *json.Number) error {
	if f.id == "" {
		return &trackers.FieldError{Advice: fmt.Sprintf(
			"This site shows pointbot no field called %q. Set JIRA_POINTS_FIELD to the id or name of a number field.", cmp.Or(f.name, "Story Points"))}
	}
	return t.write(ctx, issue, f, edit{Fields: map[string]*json.Number{f.id: value}})
}

// write edits one field, and turns a refusal into advice.
func (t *Tracker) write(ctx context.Context, issue trackers.Issue, f field, change edit) error {
	err := t.callQuietly(ctx, issue.Project, request{method: http.MethodPut, path: issuePath(issue.ID), body: change}, nil)
	refused, ok := errors.AsType[*refusal](err)
	if !ok || !hasStatus(err, http.StatusBadRequest, http.StatusForbidden) {
		return err
	}
	advice := fmt.Sprintf("The field %q could not be set. ", f.name)
	// Jira gives one reason for a field off the screen and for a missing
	// permission, so both cures are named.
	if reason, ok := refused.fields[f.id]; ok {
		advice += fmt.Sprintf("Jira says: %.200s. If it is not on the edit screen of %s issues in %s, a Jira administrator can add it there. ",
			strings.TrimSuffix(reason, "."), issue.Type, issue.Project.Name)
	}
	return &trackers.FieldError{Advice: advice + "pointbot's account needs the Edit Issues permission, and the issue's status must allow edits."}
}
