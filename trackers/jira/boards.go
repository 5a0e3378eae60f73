package jira

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"pointbot/trackers"
)

// agile is the path of Jira Software's API. A scoped token needs more scopes
// for it, and without them it answers 401.
const agile = "/rest/agile/1.0/"

type board struct {
	ID   id     `json:"id"`
	Type string `json:"type"`
}

// withoutBoards reports whether an error says that the site or the token has no boards.
func withoutBoards(err error) bool {
	return isPermanent(err) || hasStatus(err, http.StatusUnauthorized)
}

func (t *Tracker) boards(ctx context.Context, project trackers.Project) ([]board, error) {
	return collect[board](ctx, t, agile+"board", url.Values{"projectKeyOrId": {project.ID}})
}

// boardWith returns a board of the project that estimates in a field, or "".
func (t *Tracker) boardWith(ctx context.Context, project trackers.Project, f field) (id, error) {
	key := "board " + project.ID + " " + f.id
	if known, ok := recall[id](t, key); ok {
		return known, nil
	}
	boards, err := t.boards(ctx, project)
	if err != nil && !withoutBoards(err) {
		return "", err
	}
	for _, b := range boards {
		var configuration struct {
			Estimation struct {
				Field struct {
					ID string `json:"fieldId"`
				} `json:"field"`
			} `json:"estimation"`
		}
		if err := t.get(ctx, agile+"board/"+string(b.ID)+"/configuration", nil, &configuration); err != nil && !withoutBoards(err) {
			return "", err
		}
		if configuration.Estimation.Field.ID == f.id {
			t.known.SetDefault(key, b.ID)
			return b.ID, nil
		}
	}
	return "", nil
}

// estimateOnBoard writes a field as a board does, which needs no edit screen.
// It reports false if no board uses the field, or Jira refuses.
func (t *Tracker) estimateOnBoard(ctx context.Context, issue trackers.Issue, f field, value string) (bool, error) {
	boardID, err := t.boardWith(ctx, issue.Project, f)
	if err != nil || boardID == "" {
		return false, err
	}
	var body struct {
		Value *string `json:"value"`
	}
	if value != "" {
		body.Value = &value
	}
	err = t.call(ctx, request{method: http.MethodPut, path: agile + issuePath(issue.ID, "estimation"), query: url.Values{"boardId": {string(boardID)}}, body: body}, nil)
	if withoutBoards(err) {
		return false, nil
	}
	return err == nil, err
}

var _ trackers.MilestoneLister = (*Tracker)(nil)

// Milestones lists the sprints of the project's boards. If the token may not
// read boards, it lists the sprints that the project's issues are in.
func (t *Tracker) Milestones(ctx context.Context, project trackers.Project) ([]trackers.Milestone, error) {
	boards, err := t.boards(ctx, project)
	if withoutBoards(err) {
		return t.sprintsOfIssues(ctx, project)
	}
	if err != nil {
		return nil, err
	}
	var milestones []trackers.Milestone
	for _, b := range slices.DeleteFunc(boards, func(b board) bool { return b.Type == "kanban" }) {
		sprints, err := collect[sprint](ctx, t, agile+"board/"+string(b.ID)+"/sprint", nil)
		// A team-managed board whose sprints are turned off answers 400.
		if err != nil && !hasStatus(err, http.StatusBadRequest) {
			return nil, err
		}
		milestones = t.withSprints(milestones, sprints)
	}
	return milestones, nil
}

func (t *Tracker) sprintsOfIssues(ctx context.Context, project trackers.Project) (milestones []trackers.Milestone, _ error) {
	fields, err := t.catalog(ctx)
	if err != nil || len(fields.sprints) == 0 {
		return nil, err
	}
	for raw, err := range t.search(ctx, projectJQL(project)+" AND sprint IS NOT EMPTY ORDER BY created ASC", fields.sprints[0].id) {
		if err != nil {
			return nil, err
		}
		milestones = t.withSprints(milestones, sprintsOf(raw.Fields, fields.sprints))
	}
	return milestones, nil
}

// withSprints adds the sprints that are not listed yet. Several boards may show one.
func (t *Tracker) withSprints(milestones []trackers.Milestone, sprints []sprint) []trackers.Milestone {
	for _, s := range sprints {
		if !slices.ContainsFunc(milestones, func(m trackers.Milestone) bool { return m.ID == string(s.ID) }) {
			milestones = append(milestones, trackers.Milestone{
				ID: string(s.ID), Name: s.Name, URL: t.siteURL + "/issues/?jql=" + url.QueryEscape("sprint = "+string(s.ID)),
				Start: s.Start.Time, Due: s.End.Time, Closed: s.closed(), ClosedAt: s.Completed.Time,
			})
		}
	}
	return milestones
}
