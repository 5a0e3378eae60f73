package gitea

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/internal/plumbing/moments"
	"pointbot/trackers"
)

var _ trackers.MilestoneLister = (*Tracker)(nil)

// Milestones lists a repository's milestones, open and closed.
func (t *Tracker) Milestones(ctx context.Context, project trackers.Project) ([]trackers.Milestone, error) {
	milestoneList := list[*sdk.Milestone]{
		path:  repoPath(project) + "/milestones",
		query: url.Values{"state": {"all"}},
		id:    func(m *sdk.Milestone) int64 { return m.ID },
	}
	found, err := milestoneList.all(ctx, t.api)
	if err != nil {
		return nil, err
	}
	milestones := make([]trackers.Milestone, len(found))
	for i, m := range found {
		milestones[i] = trackers.Milestone{
			ID:       formatID(m.ID),
			Name:     m.Title,
			URL:      t.milestoneURL(project, m.ID),
			Due:      optionalTime(m.Deadline),
			DueDay:   dueDay(m.Deadline),
			Created:  m.Created.UTC(),
			Closed:   m.State == sdk.StateClosed,
			ClosedAt: optionalTime(m.Closed),
		}
	}
	return milestones, nil
}

// milestoneIDs returns the ids of the milestones that have this name, in any
// letter case. It fails if there is none.
func (t *Tracker) milestoneIDs(ctx context.Context, project trackers.Project, name string) ([]string, error) {
	milestones, err := t.Milestones(ctx, project)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, milestone := range milestones {
		if strings.EqualFold(milestone.Name, name) {
			ids = append(ids, milestone.ID)
		}
	}
	if len(ids) == 0 {
		return nil, &trackers.Error{
			Status:  http.StatusNotFound,
			Message: fmt.Sprintf("%s has no milestone %q", project.Name, name),
		}
	}
	return ids, nil
}

// noDeadlineYear is the year that older versions of Gitea send for a milestone
// without a due date.
const noDeadlineYear = 9999

// optionalTime returns a time in UTC, or the zero time for each of the ways in
// which Gitea says that a time is not set.
func optionalTime(at *time.Time) time.Time {
	if at == nil || at.Unix() <= 0 || at.Year() >= noDeadlineYear {
		return time.Time{}
	}
	return at.UTC()
}

// dueDay returns the calendar day that Gitea's pages show for a deadline, or zero. The API writes a deadline in the
// time zone of those pages, so the day must be taken before the time is converted to UTC.
func dueDay(deadline *time.Time) time.Time {
	if optionalTime(deadline).IsZero() {
		return time.Time{}
	}
	return moments.DayOf(*deadline)
}
