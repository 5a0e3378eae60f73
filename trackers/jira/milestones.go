package jira

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"pointbot/trackers"
)

var _ trackers.MilestoneLister = (*Tracker)(nil)

// Milestones lists the sprints of the project's boards. If the bot may not read
// boards, it lists the sprints that the project's issues are in.
func (t *Tracker) Milestones(ctx context.Context, project trackers.Project) ([]trackers.Milestone, error) {
	boards, err := t.boards(ctx, project)
	if boardsUnavailable(err) {
		return t.sprintsOfIssues(ctx, project)
	}
	if err != nil {
		return nil, err
	}
	var milestones []trackers.Milestone
	for _, b := range boards {
		if b.Type == "kanban" {
			continue // A kanban board has no sprints.
		}
		sprints, err := getAll[sprint](ctx, t, b.path("sprint"), nil)
		if hasStatus(err, http.StatusBadRequest) {
			continue // This is a team-managed board whose sprints are turned off.
		}
		if err != nil {
			return nil, err
		}
		milestones = t.appendNewSprints(milestones, sprints)
	}
	return milestones, nil
}

// sprintsOfIssues collects the sprints from the sprint field of the project's issues.
func (t *Tracker) sprintsOfIssues(ctx context.Context, project trackers.Project) ([]trackers.Milestone, error) {
	fields, err := t.catalog(ctx)
	if err != nil {
		return nil, err
	}
	if len(fields.sprints) == 0 {
		return nil, nil
	}
	var milestones []trackers.Milestone
	jql := projectJQL(project.Name) + " AND sprint IS NOT EMPTY ORDER BY created ASC"
	for raw, err := range t.search(ctx, jql, fields.sprints[0].id) {
		if err != nil {
			return nil, err
		}
		milestones = t.appendNewSprints(milestones, sprintsOf(raw.Fields, fields.sprints))
	}
	return milestones, nil
}

// appendNewSprints appends each sprint that is not among the milestones yet. The
// same sprint can come from several boards or issues.
func (t *Tracker) appendNewSprints(milestones []trackers.Milestone, sprints []sprint) []trackers.Milestone {
	for _, s := range sprints {
		sprintID := string(s.ID)
		if slices.ContainsFunc(milestones, func(m trackers.Milestone) bool { return m.ID == sprintID }) {
			continue
		}
		milestones = append(milestones, trackers.Milestone{
			ID:       sprintID,
			Name:     s.Name,
			URL:      t.siteURL + "/issues/?jql=" + url.QueryEscape("sprint = "+sprintID),
			Start:    s.Start.Time,
			Due:      s.End.Time,
			Closed:   s.closed(),
			ClosedAt: s.Completed.Time,
		})
	}
	return milestones
}
