package jira

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"pointbot/trackers"
)

var _ trackers.Inspector = (*Tracker)(nil)

// permission is one of Jira's, and what its lack means.
type permission struct {
	key, name string
	lack      trackers.Verdict
	loss      string
}

type myPermissions struct {
	Permissions map[string]struct {
		Have bool `json:"havePermission"`
	} `json:"permissions"`
}

const (
	browse        = "BROWSE_PROJECTS"
	administer    = "ADMINISTER"
	issuesSampled = 100
)

// permissions start with the only one that reading takes.
var permissions = []permission{
	{browse, "Browse Projects", trackers.Broken, "read issues"},
	{"ADD_COMMENTS", "Add Comments", trackers.Broken, "post its comment"},
	{"EDIT_OWN_COMMENTS", "Edit Own Comments", trackers.Broken, "update its comment"},
	{"EDIT_ISSUES", "Edit Issues", trackers.Broken, "write points and labels"},
	{"DELETE_OWN_COMMENTS", "Delete Own Comments", trackers.Warning, "remove its comments"},
	{"ASSIGN_ISSUES", "Assign Issues", trackers.Warning, "ask who is on the team, and turns most commands down"},
}

// Inspect checks the account's permissions and the points field.
func (t *Tracker) Inspect(ctx context.Context, project trackers.Project, needs trackers.Needs) []trackers.Finding {
	return append(t.inspectPermissions(ctx, project, needs), t.inspectField(ctx, project, needs))
}

func (t *Tracker) inspectPermissions(ctx context.Context, project trackers.Project, needs trackers.Needs) []trackers.Finding {
	const subject = "permissions"
	keys := []string{administer}
	for _, p := range permissions {
		keys = append(keys, p.key)
	}
	var mine myPermissions
	if err := t.get(ctx, "mypermissions", url.Values{"projectKey": {project.Name}, "permissions": {strings.Join(keys, ",")}}, &mine); err != nil {
		return []trackers.Finding{trackers.Warning.Of(subject, "They were not checked: %v", err)}
	}
	var findings []trackers.Finding
	for i, p := range permissions {
		if !mine.Permissions[p.key].Have && (needs.Writes || i == 0) {
			findings = append(findings, p.lack.Of(subject, "Without %s the bot cannot %s. Grant it to the account in the project's permission scheme.", p.name, p.loss))
		}
	}
	if mine.Permissions[administer].Have {
		findings = append(findings, trackers.Warning.Of(subject, "The token's account administers Jira, so it looks like a person's. Give the bot an account of its own."))
	}
	if len(findings) == 0 {
		return []trackers.Finding{trackers.OK.Of(subject, "The account has all that the project's mode needs.")}
	}
	return findings
}

// inspectField goes by one open issue of each type, since each type has its own
// edit screen.
func (t *Tracker) inspectField(ctx context.Context, project trackers.Project, needs trackers.Needs) trackers.Finding {
	const subject = "points field"
	fields, err := t.catalog(ctx)
	switch {
	case err != nil:
		return trackers.Broken.Of(subject, "%v", err)
	case t.namedField != "" && len(fields.named) == 0:
		return trackers.Broken.Of(subject, "The site has no field %q. Set JIRA_POINTS_FIELD to the id or name of a number field.", t.namedField)
	case len(fields.points)+len(fields.named) == 0:
		return trackers.Warning.Of(subject, "The site has no story points field, so points go into labels only. Name the team's field in JIRA_POINTS_FIELD.")
	}
	var writable, locked []string
	fix := "A Jira administrator can add the field to their edit screen."
	seen, sampled := map[string]bool{}, 0
	for raw, err := range t.search(ctx, projectJQL(project)+" AND statusCategory != Done ORDER BY created ASC", fields.wanted()) {
		if err != nil {
			return trackers.Broken.Of(subject, "%v", err)
		}
		if sampled++; sampled > issuesSampled {
			break
		}
		kind := raw.Fields.Type.Name
		if seen[kind] || t.convert(raw, fields, nil).Unsized {
			continue
		}
		seen[kind] = true
		target, canWrite, err := t.fieldToWrite(ctx, fields, raw)
		if err != nil {
			return trackers.Broken.Of(subject, "%v", err)
		}
		if target.teamManaged {
			fix = teamManagedFix
		}
		if text := fmt.Sprintf("%q (%s) on %s issues", target.name, target.id, kind); needs.Field && !canWrite {
			locked = append(locked, text)
		} else {
			writable = append(writable, text)
		}
	}
	return fieldFinding(subject, writable, locked, fix)
}

// fieldToWrite returns the field that an issue's estimate goes into, and whether
// its edit screen or a board lets the bot write it.
func (t *Tracker) fieldToWrite(ctx context.Context, fields catalog, raw rawIssue) (field, bool, error) {
	shown, err := t.editScreen(ctx, raw)
	held := t.slots(fields, raw, shown)
	target := cmp.Or(held[trackers.EstimateField], held[trackers.PointsField])
	if err != nil || len(shown) == 0 || slices.Contains(shown, target.id) {
		return target, len(shown) > 0, err
	}
	boardID, err := t.boardWith(ctx, raw.Fields.Project.project(), target)
	return target, boardID != "", err
}

// fieldFinding only warns if some types have the field: many teams give bugs no points.
func fieldFinding(subject string, writable, locked []string, fix string) trackers.Finding {
	const problem = "The bot cannot edit %s. %s"
	switch {
	case len(writable)+len(locked) == 0:
		return trackers.Warning.Of(subject, "The site has one, but only an open issue shows whether it can be written. Create one, and check again.")
	case len(writable) == 0:
		return trackers.Broken.Of(subject, problem, strings.Join(locked, ", "), fix)
	case len(locked) > 0:
		return trackers.Warning.Of(subject, problem, strings.Join(locked, ", "), fix)
	default:
		return trackers.OK.Of(subject, "It is %s.", strings.Join(writable, ", "))
	}
}
