package jira

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"

	"pointbot/trackers"
	"pointbot/trackers/jira/internal/render"
)

// The keys of comment properties: ours, and Service Management's.
const (
	markerKey     = "pointbot"
	visibilityKey = "sd.public.comment"
)

type comment struct {
	ID         id                          `json:"id"`
	Self       string                      `json:"self"`
	Author     user                        `json:"author"`
	Body       json.RawMessage             `json:"body"`
	Created    moment                      `json:"created"`
	Updated    moment                      `json:"updated"`
	Properties []property[json.RawMessage] `json:"properties"`
	// Visibility limits it to a role or a group.
	Visibility *struct{} `json:"visibility"`
	// Public is Cloud's word on whether Service Management's customers see it.
	Public *bool `json:"jsdPublic"`
}

type property[T any] struct {
	Key   string `json:"key"`
	Value T      `json:"value"`
}

// propertyValue is the value of either property that the bot writes.
type propertyValue struct {
	Marker   string `json:"marker,omitempty"`
	Internal bool   `json:"internal,omitempty"`
}

// draft is a comment to be written.
type draft struct {
	Body       string                    `json:"body"`
	Properties []property[propertyValue] `json:"properties,omitempty"`
}

func (c comment) marker() string { return c.property(markerKey).Marker }

func (c comment) property(key string) (value propertyValue) {
	for _, p := range c.Properties {
		if p.Key == key && json.Unmarshal(p.Value, &value) == nil {
			return value
		}
	}
	return propertyValue{}
}

func (t *Tracker) note(c comment) trackers.Note {
	note := trackers.Note{
		ID: string(c.ID), Author: c.Author.user(), Body: t.markdown(c.Body),
		Created: c.Created.Time, Marker: c.marker(),
		Restricted: c.Visibility != nil || c.Public != nil && !*c.Public || c.property(visibilityKey).Internal,
	}
	if c.Updated.After(c.Created.Time) {
		note.Edited, note.Updated = true, c.Updated.Time
	}
	return note
}

func withProperties() url.Values { return url.Values{"expand": {"properties"}} }

func markerPath(noteID string) string {
	return "comment/" + url.PathEscape(noteID) + "/properties/" + markerKey
}

// notes returns an issue's comments. Those that come with the issue serve,
// unless some are left out or their properties are needed.
func (t *Tracker) notes(ctx context.Context, raw rawIssue) ([]trackers.Note, error) {
	self, err := t.account(ctx)
	if err != nil {
		return nil, err
	}
	// An account that the bot had earlier shows by the colour of the comment's last line.
	lacksMarker := func(c comment) bool {
		return c.Properties == nil && (c.Author.user().ID == self.user().ID || bytes.Contains(c.Body, []byte(render.FooterStart)))
	}
	// On Data Center only a property says that a comment is internal.
	lacksProperties := func(c comment) bool {
		return lacksMarker(c) || !self.onCloud() && raw.Fields.Project.mayHaveCustomers()
	}
	var comments []comment
	if p := raw.Fields.Comments; p != nil && len(p.Comments) >= p.Total && !slices.ContainsFunc(p.Comments, lacksProperties) {
		comments = p.Comments
	} else if comments, err = collect[comment](ctx, t, issuePath(string(raw.ID), "comment"), withProperties()); err != nil {
		return nil, err
	}
	slices.SortStableFunc(comments, func(a, b comment) int {
		return cmp.Or(a.Created.Compare(b.Created.Time), a.ID.compare(b.ID))
	})
	var notes []trackers.Note
	for _, c := range comments {
		if lacksMarker(c) {
			c.Properties = make([]property[json.RawMessage], 1)
			if err := t.get(ctx, markerPath(string(c.ID)), nil, &c.Properties[0]); err != nil && !isMissing(err) {
				return nil, err
			}
		}
		notes = append(notes, t.note(c))
	}
	return notes, nil
}

// Post adds a comment, which is internal in a Service Management project.
func (t *Tracker) Post(ctx context.Context, issue trackers.Issue, c trackers.Comment) (string, error) {
	body, err := t.draft(ctx, issue, c)
	if err != nil {
		return "", err
	}
	var posted comment
	r := request{method: http.MethodPost, path: issuePath(issue.ID, "comment"), query: withProperties(), body: body}
	if err := t.call(ctx, r, &posted); err != nil {
		return "", err
	}
	return string(posted.ID), t.ensureMarker(ctx, string(posted.ID), posted, c.Marker)
}

// Edit replaces a comment and its marker.
func (t *Tracker) Edit(ctx context.Context, issue trackers.Issue, noteID string, c trackers.Comment) error {
	body, err := t.draft(ctx, issue, c)
	if err != nil {
		return err
	}
	var edited comment
	r := request{method: http.MethodPut, path: issuePath(issue.ID, "comment", noteID), query: withProperties(), body: body}
	if err := t.callQuietly(ctx, issue.Project, r, &edited); err != nil {
		return err
	}
	return t.ensureMarker(ctx, noteID, edited, c.Marker)
}

// Delete removes a comment.
func (t *Tracker) Delete(ctx context.Context, issue trackers.Issue, noteID string) error {
	return t.call(ctx, request{method: http.MethodDelete, path: issuePath(issue.ID, "comment", noteID)}, nil)
}

func (t *Tracker) draft(ctx context.Context, issue trackers.Issue, c trackers.Comment) (draft, error) {
	home, ok := recall[project](t, projectKey(issue.Project.ID))
	if !ok {
		raw, err := t.fetch(ctx, issue.ID, url.Values{"fields": {"project"}})
		if err != nil {
			return draft{}, err
		}
		home = raw.Fields.Project
	}
	d := draft{Body: render.Wiki(c), Properties: []property[propertyValue]{{markerKey, propertyValue{Marker: c.Marker}}}}
	if home.mayHaveCustomers() {
		d.Properties = append(d.Properties, property[propertyValue]{visibilityKey, propertyValue{Internal: true}})
	}
	return d, nil
}

// ensureMarker sets the marker by itself where the reply to a write does not
// show that it was stored with the comment.
func (t *Tracker) ensureMarker(ctx context.Context, noteID string, written comment, marker string) error {
	if written.marker() == marker {
		return nil
	}
	err := t.call(ctx, request{method: http.MethodPut, path: markerPath(noteID), body: propertyValue{Marker: marker}}, nil)
	if isMissing(err) {
		return nil
	}
	return err
}
