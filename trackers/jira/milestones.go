package jira

import (
	"context"
	"net/url"

	"pointbot/trackers"
)

var _ trackers.MilestoneLister = (*Tracker)(nil)

// Milestones lists the sprints of the project's boards. If Jira refuses the boards, or
// any one board's sprints, it also lists the sprints that the project's issues are in.
func (t *Tracker) Milestones(ctx context.Context, project trackers.Project) ([]trackers.Milestone, error) {
	onBoards, err := t.sprintsOfBoards(ctx, project)
	if err != nil {
		return nil, err
	}
	if len(onBoards.refusals) == 0 {
		return t.toMilestones(onBoards.sprints), nil
	}
	inIssues, err := t.sprintsOfIssues(ctx, project)
	if err != nil {
		return nil, err
	}
	return t.toMilestones(append(onBoards.sprints, inIssues...)), nil
}

// boardSprints is what a project's boards show of its sprints.
type boardSprints struct {
	sprints []sprint
	// refusals holds Jira's refusal to list the boards, or its refusals to list single boards' sprints. A board is
	// refused with 400 if its sprints are turned off, with 403 or 404 if the bot may not use its filter, and with 422
	// if none of its columns has a status.
	refusals []error
}

// sprintsOfBoards reads the sprints of each of the project's boards. It fails only for a transient reason.
func (t *Tracker) sprintsOfBoards(ctx context.Context, project trackers.Project) (boardSprints, error) {
	boards, err := t.boards(ctx, project)
	if boardsUnavailable(err) {
		return boardSprints{refusals: []error{err}}, nil
	}
	if err != nil {
		return boardSprints{}, err
	}
	var found boardSprints
	for _, b := range boards {
		if b.Type == "kanban" {
			continue // A kanban board has no sprints.
		}
		sprints, err := getAll[sprint](ctx, t, b.path("sprint"), nil)
		if boardsUnavailable(err) {
			found.refusals = append(found.refusals, err)
			continue
		}
		if err != nil {
			return boardSprints{}, err
		}
		found.sprints = append(found.sprints, sprints...)
	}
	return found, nil
}

// toMilestones converts sprints. The same sprint can come from several boards or issues, and its first copy counts.
func (t *Tracker) toMilestones(sprints []sprint) []trackers.Milestone {
	var milestones []trackers.Milestone
	seen := map[id]bool{}
	for _, s := range sprints {
		if seen[s.ID] {
			continue
		}
		seen[s.ID] = true
		milestones = append(milestones, trackers.Milestone{
			ID:       string(s.ID),
			Name:     s.Name,
			URL:      t.siteURL + "/issues/?jql=" + url.QueryEscape("sprint = "+string(s.ID)),
			Start:    s.Start.Time,
			Due:      s.End.Time,
			Closed:   s.closed(),
			ClosedAt: s.Completed.Time,
		})
	}
	return milestones
}
