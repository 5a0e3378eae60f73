package jira

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	gojira "github.com/andygrunwald/go-jira"

	"pointbot/trackers"
	"pointbot/trackers/internal/dropped"
)

// rawIssue is an issue as the API sends it.
type rawIssue struct {
	ID        id          `json:"id"`
	Key       string      `json:"key"`
	Fields    issueFields `json:"fields"`
	Changelog *changelog  `json:"changelog"`
}

type issueFields struct {
	Summary     string          `json:"summary"`
	Description json.RawMessage `json:"description"`
	Project     project         `json:"project"`
	Type        issueType       `json:"issuetype"`
	Status      struct {
		Name     string `json:"name"`
		Category struct {
			Key string `json:"key"`
		} `json:"statusCategory"`
	} `json:"status"`
	Resolution struct {
		Name string `json:"name"`
	} `json:"resolution"`
	Resolved moment `json:"resolutiondate"`
	// Spent is in seconds.
	Spent    int64          `json:"timespent"`
	Creator  user           `json:"creator"`
	Reporter user           `json:"reporter"`
	Assignee *user          `json:"assignee"`
	Created  moment         `json:"created"`
	Updated  moment         `json:"updated"`
	Security *struct{}      `json:"security"`
	Labels   []string       `json:"labels"`
	Links    []link         `json:"issuelinks"`
	Comments *page[comment] `json:"comment"`

	// custom holds every field by its id.
	custom map[string]json.RawMessage
}

func (f *issueFields) UnmarshalJSON(data []byte) error {
	type plain issueFields
	if err := json.Unmarshal(data, (*plain)(f)); err != nil {
		return err
	}
	return json.Unmarshal(data, &f.custom)
}

type issueType struct {
	Name    string `json:"name"`
	Subtask bool   `json:"subtask"`
	// Level is Cloud's: -1 for sub-tasks, 1 and more for epics and above.
	Level int `json:"hierarchyLevel"`
}

type link struct {
	Type    gojira.IssueLinkType `json:"type"`
	Inward  struct{ Key string } `json:"inwardIssue"`
	Outward struct{ Key string } `json:"outwardIssue"`
}

// Issue reads an issue by its id or key. One without comments takes a single
// request, once the site's fields are known.
func (t *Tracker) Issue(ctx context.Context, id string) (trackers.Issue, error) {
	fields, err := t.catalog(ctx)
	if err != nil {
		return trackers.Issue{}, err
	}
	raw, err := t.fetch(ctx, id, url.Values{"fields": {fields.wanted() + ",comment"}, "expand": {"changelog"}})
	if err != nil {
		return trackers.Issue{}, err
	}
	shown, err := t.screen(ctx, fields, raw)
	if err != nil {
		return trackers.Issue{}, err
	}
	entries, err := t.history(ctx, raw)
	if err != nil {
		return trackers.Issue{}, err
	}
	held := t.slots(fields, raw, shown)
	issue := t.convert(raw, fields, held)
	issue.Changes, issue.OtherChanges = t.changes(entries, raw, issue, held)
	issue.AssignedAt = assignedAt(entries, raw)
	if issue.Closed && issue.ClosedAt.IsZero() {
		issue.ClosedAt = lastStatusChange(entries, issue)
	}
	if issue.Notes, err = t.notes(ctx, raw); err != nil {
		return trackers.Issue{}, err
	}
	return issue, nil
}

func (t *Tracker) fetch(ctx context.Context, id string, query url.Values) (rawIssue, error) {
	var raw rawIssue
	if err := t.get(ctx, issuePath(id), query, &raw); err != nil {
		return rawIssue{}, err
	}
	if raw.ID == "" {
		return rawIssue{}, fmt.Errorf("%s sent no issue for %s; check that JIRA_URL is Jira's address", t.siteURL, id)
	}
	t.known.SetDefault(projectKey(string(raw.Fields.Project.ID)), raw.Fields.Project)
	return raw, nil
}

func (t *Tracker) convert(raw rawIssue, fields catalog, held slots) trackers.Issue {
	f := raw.Fields
	current, spelling := currentSprint(f, fields.sprints), t.labels(f.Project.project())
	issue := trackers.Issue{
		ID:          string(raw.ID),
		Key:         raw.Key,
		URL:         t.siteURL + "/browse/" + url.PathEscape(raw.Key),
		Project:     f.Project.project(),
		Title:       f.Summary,
		Body:        t.body(f, fields),
		Type:        f.Type.Name,
		Author:      cmp.Or(f.Creator, f.Reporter).user(),
		Milestone:   current.Name,
		MilestoneID: string(current.ID),
		Tracked:     time.Duration(f.Spent) * time.Second,
		Created:     f.Created.Time,
		Updated:     f.Updated.Time,
		Closed:      f.Status.Category.Key == gojira.StatusCategoryComplete,
		Unsized:     f.Type.Subtask || f.Type.Level != 0 || strings.EqualFold(f.Type.Name, "epic"),
		Restricted:  f.Security != nil,
		Started:     f.Status.Category.Key == gojira.StatusCategoryInProgress || current.active(),
		Labels:      f.Labels,
	}
	if issue.Closed {
		issue.ClosedAt, issue.Dropped = f.Resolved.Time, dropped.Means(f.Resolution.Name) || dropped.Means(f.Status.Name)
	}
	for _, label := range f.Labels {
		if mark, ok := spelling.Mark(label); ok {
			issue.Marks = append(issue.Marks, mark)
		}
	}
	for _, slot := range []trackers.Slot{trackers.PointsField, trackers.EstimateField} {
		if holder, ok := held[slot]; ok {
			issue.Fields = append(issue.Fields, slot)
			issue.Marks = append(issue.Marks, fieldMarks(slot, pointsIn(textIn(f.custom[holder.id]), spelling.Scale))...)
		}
	}
	return issue
}

func fieldMarks(slot trackers.Slot, value string) []trackers.Mark {
	if value == "" {
		return nil
	}
	return []trackers.Mark{{Slot: slot, Value: value}}
}

// body is the description, with what Jira keeps beside it as further sections.
func (t *Tracker) body(f issueFields, fields catalog) string {
	sections := []string{t.markdown(f.Description)}
	for _, acceptance := range fields.acceptance {
		if criteria := t.markdown(f.custom[acceptance.id]); criteria != "" {
			sections = append(sections, "## Acceptance Criteria", criteria)
		}
	}
	if lines := dependencies(f); len(lines) > 0 {
		sections = append(sections, "## Dependencies", strings.Join(lines, "\n"))
	}
	return strings.TrimSpace(strings.Join(sections, "\n\n"))
}

// dependencies lists the "blocks" links. An issue of the same project is given
// by its number, as a story's dependencies are on any tracker.
func dependencies(f issueFields) []string {
	var lines []string
	for _, l := range f.Links {
		if !strings.EqualFold(l.Type.Name, "blocks") && !strings.EqualFold(l.Type.Outward, "blocks") {
			continue
		}
		relation, key := "Blocks", l.Outward.Key
		if key == "" {
			relation, key = "Blocked by", l.Inward.Key
		}
		if number, ok := strings.CutPrefix(key, f.Project.Key+"-"); ok {
			key = "#" + number
		}
		lines = append(lines, "- "+relation+": "+key)
	}
	return lines
}
