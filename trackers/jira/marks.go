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

// issueEdit is the body of a request that edits an issue. Both maps are keyed by field id.
type issueEdit struct {
	// Fields replaces whole values. A nil value empties its field.
	Fields map[string]json.RawMessage `json:"fields,omitempty"`
	// Update changes parts of a value.
	Update map[string][]labelOperation `json:"update,omitempty"`
}

// labelOperation adds or removes one label. Setting the whole list instead could
// undo a change that a person has just made.
type labelOperation struct {
	Add    string `json:"add,omitempty"`
	Remove string `json:"remove,omitempty"`
}

// Mark adds and removes labels, or sets and empties fields.
func (t *Tracker) Mark(ctx context.Context, issue trackers.Issue, add, remove []trackers.Mark) error {
	all := slices.Concat(add, remove)
	if len(all) == 0 {
		return nil
	}
	// The marks of one call are either all fields or all labels.
	if all[0].Slot.IsField() {
		return t.markFields(ctx, issue, add, remove)
	}
	return t.markLabels(ctx, issue, add, remove)
}

func (t *Tracker) markLabels(ctx context.Context, issue trackers.Issue, add, remove []trackers.Mark) error {
	spelling := t.labels(issue.Project)
	var operations []labelOperation
	for _, mark := range remove {
		name := spelling.Name(mark)
		operations = append(operations, labelOperation{Remove: name})
		// "Points-3" and "points-3" are the same mark, but different labels to Jira.
		for _, label := range issue.Labels {
			if label != name && strings.EqualFold(label, name) {
				operations = append(operations, labelOperation{Remove: label})
			}
		}
	}
	for _, mark := range add {
		operations = append(operations, labelOperation{Add: spelling.Name(mark)})
	}
	edit := issueEdit{Update: map[string][]labelOperation{labelsField.id: operations}}
	if err := t.editIssue(ctx, issue, edit); err != nil {
		return t.explainEditError(issue, labelsField, err)
	}
	return nil
}

// markFields tries to write every field, even if writing an earlier one failed.
func (t *Tracker) markFields(ctx context.Context, issue trackers.Issue, add, remove []trackers.Mark) error {
	fields, err := t.catalog(ctx)
	if err != nil {
		return err
	}
	// A field that gets a new value does not have to be emptied first.
	remove = slices.DeleteFunc(slices.Clone(remove), func(old trackers.Mark) bool {
		return slices.ContainsFunc(add, func(added trackers.Mark) bool { return added.Slot == old.Slot })
	})
	// The issue is read only to choose between fields, or to check a value before removing it.
	var raw rawIssue
	if fields.ambiguous() || len(remove) > 0 {
		raw, err = t.fetchIssue(ctx, issue.ID, url.Values{"fields": {fields.fieldsToRead()}})
		if err != nil {
			return err
		}
	}
	screen, err := t.screenIfNeeded(ctx, fields, raw)
	if err != nil {
		return err
	}
	slots := t.chooseFields(fields, raw, screen)

	var failures []error
	for _, mark := range remove {
		f := slots[mark.Slot]
		current := markValue(raw.Fields.text(f), t.labels(issue.Project).Scale)
		// If the field holds a different value by now, a person has set it, and it stays.
		if current == mark.Value {
			failures = append(failures, t.setField(ctx, issue, f, trackers.Mark{}))
		}
	}
	for _, mark := range add {
		failures = append(failures, t.setField(ctx, issue, slots[mark.Slot], mark))
	}
	if err := errors.Join(failures...); err != nil {
		// An administrator may fix this by changing the edit screen, so read it again next time.
		t.cache.Delete(screenCacheKey(raw))
		return err
	}
	return nil
}

// setField writes a mark's value into a field, or empties the field if the mark is
// the zero Mark. Jira refuses to edit a field that is not on the edit screen. Such a
// field is written through a board instead, if one uses it for its estimates.
func (t *Tracker) setField(ctx context.Context, issue trackers.Issue, f field, mark trackers.Mark) error {
	if f.id == "" {
		const format = "This site has no field called %q that pointbot can see. " + namedFieldFix
		return &trackers.FieldError{Advice: fmt.Sprintf(format, cmp.Or(f.name, "Story Points"))}
	}
	edit := issueEdit{Fields: map[string]json.RawMessage{f.id: t.fieldValue(issue.Project, f, mark)}}
	editErr := t.editIssue(ctx, issue, edit)
	if editErr == nil {
		return nil
	}
	if refused, ok := errors.AsType[*refusal](editErr); ok && refused.fields[f.id] != "" {
		written, err := t.estimateOnBoard(ctx, issue, f, mark.Value)
		if err != nil {
			return err
		}
		if written {
			return nil
		}
	}
	return t.explainEditError(issue, f, editErr)
}

// fieldValue returns the JSON that stores a mark in a field, or nil for the zero Mark.
func (t *Tracker) fieldValue(project trackers.Project, f field, mark trackers.Mark) json.RawMessage {
	if mark.Value == "" {
		return nil
	}
	if f.selectList {
		size := t.labels(project).Scale.Name(mark.Points())
		return fmt.Appendf(nil, `{"value": %q}`, size)
	}
	return json.RawMessage(mark.Value)
}

func (t *Tracker) editIssue(ctx context.Context, issue trackers.Issue, edit issueEdit) error {
	put := request{method: http.MethodPut, path: issuePath(issue.ID), body: edit}
	return t.callWithoutNotifying(ctx, issue.Project, put, nil)
}

// These sentences tell the user how to fix a field that the bot cannot write.
const (
	namedFieldFix  = "Set JIRA_POINTS_FIELD to the id or name of a number field."
	teamManagedFix = "In a team-managed project, turn on Project settings > Features > Estimation, with story points."
	permissionFix  = "pointbot's account needs the Edit Issues permission, and the issue's status must allow edits."
)

// explainEditError turns Jira's refusal to write a field into a *trackers.FieldError.
// It returns any other error unchanged. Jira gives the same reason for a field that is
// not on the edit screen as for a missing permission, so the advice has both fixes.
func (t *Tracker) explainEditError(issue trackers.Issue, f field, err error) error {
	refused, ok := errors.AsType[*refusal](err)
	if !ok || !hasStatus(err, http.StatusBadRequest, http.StatusForbidden) {
		return err
	}
	sentences := []string{fmt.Sprintf("The field %q could not be set.", f.name)}
	if reason, ok := refused.fields[f.id]; ok {
		sentences = append(sentences, fmt.Sprintf("Jira says: %.200s.", strings.TrimSuffix(reason, ".")))
		sentences = append(sentences, t.screenFix(issue, f))
	}
	sentences = append(sentences, permissionFix)
	return &trackers.FieldError{Advice: strings.Join(sentences, " ")}
}

// screenFix says how to get a field onto an issue's edit screen.
func (t *Tracker) screenFix(issue trackers.Issue, f field) string {
	project, _ := cached[rawProject](t, projectCacheKey(issue.Project.ID))
	if project.TeamManaged && f.teamManaged {
		return teamManagedFix
	}
	const format = "If it is not on the edit screen of %s issues in %s, a Jira administrator can add it there."
	return fmt.Sprintf(format, issue.Type, issue.Project.Name)
}
