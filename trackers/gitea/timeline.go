package gitea

import (
	"context"
	"fmt"
	"net/url"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

// entry is one row of a timeline, or the comment in a webhook.
type entry struct {
	ID              int64      `json:"id"`
	Type            string     `json:"type"`
	User            *sdk.User  `json:"user"`
	Body            string     `json:"body"`
	Created         time.Time  `json:"created_at"`
	Updated         time.Time  `json:"updated_at"`
	Label           *sdk.Label `json:"label"`
	RemovedAssignee bool       `json:"removed_assignee"`
}

// at orders entries within one of Gitea's whole seconds by their ids, so that
// a command and a label in the same second still have an order.
func (e entry) at() time.Time {
	return e.Created.Add(time.Duration(e.ID) % time.Second)
}

func (e entry) note() trackers.Note {
	return trackers.Note{
		ID: formatID(e.ID), Author: user(e.User), Body: e.Body,
		Created: e.at(), Edited: e.Updated.After(e.Created), Marker: markerOf(e.Body),
	}
}

func (t *Tracker) readTimeline(ctx context.Context, issue *trackers.Issue) error {
	at := locate(*issue)
	// Without a page number Gitea gives the whole timeline. Its pages could not
	// be trusted: hidden entries are dropped after paging.
	timeline, err := get[[]entry](ctx, t.api,
		fmt.Sprintf("/repos/%s/%s/issues/%d/timeline", url.PathEscape(at.owner), url.PathEscape(at.repo), at.number))
	for _, entry := range timeline {
		switch {
		case entry.Type == "comment":
			issue.Notes = append(issue.Notes, entry.note())
		case entry.Type == "assignees" && !entry.RemovedAssignee:
			issue.AssignedAt = entry.at()
		case entry.Type == "label" && entry.Label != nil:
			if mark, ok := t.labels.Mark(entry.Label.Name); ok {
				change := trackers.Change{Mark: mark, Added: entry.Body == "1", By: user(entry.User), At: entry.at()}
				change.Opening = change.Added && change.By == issue.Author && entry.Created.Sub(issue.Created) <= time.Second
				issue.Changes = append(issue.Changes, change)
			}
		}
	}
	return err
}
