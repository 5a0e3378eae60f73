package gitea

import (
	"context"
	"fmt"
	"slices"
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
	note := trackers.Note{ID: formatID(e.ID), Author: user(e.User), Body: e.Body, Created: e.at(), Marker: markerOf(e.Body)}
	if e.Updated.After(e.Created) {
		note.Edited, note.Updated = true, e.Updated
	}
	return note
}

func (t *Tracker) readTimeline(ctx context.Context, issue *trackers.Issue, found *sdk.Issue) error {
	path := fmt.Sprintf("%s/issues/%d", repoPath(issue.Project), found.Index)
	timeline, err := t.timeline(ctx, path, found)
	if err != nil {
		return err
	}
	spelling, timed := t.labels(issue.Project), false
	for _, entry := range timeline {
		switch {
		case entry.Type == "comment":
			issue.Notes = append(issue.Notes, entry.note())
		case entry.Type == "assignees" && !entry.RemovedAssignee:
			issue.AssignedAt = entry.at()
		case entry.Type == "stop_tracking" || entry.Type == "add_time_manual":
			timed = true
		case entry.Label != nil:
			addChange(issue, spelling, entry)
		}
	}
	if timed {
		issue.Tracked, err = t.trackedTime(ctx, path)
	}
	return err
}

func addChange(issue *trackers.Issue, spelling trackers.Labels, e entry) {
	change := trackers.Change{Added: e.Body == "1", By: user(e.User), At: e.at(), LabelID: formatID(e.Label.ID)}
	change.Opening = change.Added && change.By == issue.Author && e.Created.Sub(issue.Created) <= time.Second
	var isMark bool
	if change.Mark, isMark = spelling.Mark(e.Label.Name); isMark {
		issue.Changes = append(issue.Changes, change)
		return
	}
	change.Mark.Label = e.Label.Name
	issue.OtherChanges = append(issue.OtherChanges, change)
}

// emptyPages is how many pages in a row may have nothing new before the end.
const emptyPages = 4

// timeline reads an issue's events, oldest first. Gitea drops those that the
// account may not see after it has cut the page, so an empty page is the end
// only if the events so far account for the issue's comments and labels.
func (t *Tracker) timeline(ctx context.Context, path string, found *sdk.Issue) ([]entry, error) {
	var entries []entry
	seen := map[int64]bool{}
	for number, empty := 1, 0; empty == 0 || empty < emptyPages && !accountsFor(entries, found); number++ {
		page, _, err := list[entry]{path: path + "/timeline"}.page(ctx, t.api, number)
		if err != nil {
			return nil, err
		}
		empty++
		for _, e := range page {
			if !seen[e.ID] {
				entries, seen[e.ID], empty = append(entries, e), true, 0
			}
		}
	}
	return entries, nil
}

func accountsFor(entries []entry, found *sdk.Issue) bool {
	comments, labels := 0, map[int64]bool{}
	for _, e := range entries {
		switch {
		case e.Type == "comment":
			comments++
		case e.Label != nil && e.Body == "1":
			labels[e.Label.ID] = true
		case e.Label != nil:
			delete(labels, e.Label.ID)
		}
	}
	return comments >= found.Comments && len(labels) == len(found.Labels) &&
		!slices.ContainsFunc(found.Labels, func(label *sdk.Label) bool { return !labels[label.ID] })
}

func (t *Tracker) trackedTime(ctx context.Context, path string) (total time.Duration, err error) {
	times, err := list[*sdk.TrackedTime]{path: path + "/times", id: func(tracked *sdk.TrackedTime) int64 { return tracked.ID }}.all(ctx, t.api)
	if denied(err) {
		return 0, nil // Time tracking has been turned off.
	}
	for _, tracked := range times {
		total += time.Duration(tracked.Time) * time.Second
	}
	return total, err
}
