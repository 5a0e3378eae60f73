package gitea

import (
	"context"
	"net/url"
	"strings"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

var _ trackers.MilestoneLister = (*Tracker)(nil)

// noDeadline is the year that older Giteas give a milestone without a due date.
const noDeadline = 9999

// Milestones lists a repository's milestones.
func (t *Tracker) Milestones(ctx context.Context, project trackers.Project) ([]trackers.Milestone, error) {
	found, err := list[*sdk.Milestone]{
		path: repoPath(project) + "/milestones", query: url.Values{"state": {"all"}}, id: func(m *sdk.Milestone) int64 { return m.ID },
	}.all(ctx, t.api)
	milestones := make([]trackers.Milestone, len(found))
	for i, m := range found {
		milestones[i] = trackers.Milestone{
			ID: formatID(m.ID), Name: m.Title, URL: t.api.url + strings.TrimPrefix(repoPath(project), "/repos") + "/milestone/" + formatID(m.ID),
			Due: timeOf(m.Deadline), Created: m.Created.UTC(), Closed: m.State == sdk.StateClosed, ClosedAt: timeOf(m.Closed),
		}
	}
	return milestones, err
}

func timeOf(at *time.Time) time.Time {
	if at == nil || at.Unix() <= 0 || at.Year() >= noDeadline {
		return time.Time{}
	}
	return at.UTC()
}
