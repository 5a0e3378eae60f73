package jira

import (
	"context"
	"net/http"
	"net/url"

	"pointbot/trackers"
)

// agileAPI is the path of the Jira Software API, which has the boards and sprints.
const agileAPI = "/rest/agile/1.0/"

type board struct {
	ID   id     `json:"id"`
	Type string `json:"type"`
}

// path returns the API path of something that belongs to the board, such as "sprint".
func (b board) path(below string) string { return agileAPI + "board/" + string(b.ID) + "/" + below }

// boardsUnavailable reports whether err says that the site has no boards, or that the
// bot may not use them. A scoped token that lacks the scopes for boards gets a 401.
func boardsUnavailable(err error) bool {
	return isPermanent(err) || hasStatus(err, http.StatusUnauthorized)
}

func (t *Tracker) boards(ctx context.Context, project trackers.Project) ([]board, error) {
	return getAll[board](ctx, t, agileAPI+"board", url.Values{"projectKeyOrId": {project.ID}})
}

// boardEstimatingIn returns the id of one of the project's boards that keeps its
// estimates in this field, or "" if there is none.
func (t *Tracker) boardEstimatingIn(ctx context.Context, project trackers.Project, f field) (id, error) {
	cacheKey := "board " + project.ID + " " + f.id
	if boardID, ok := cached[id](t, cacheKey); ok {
		return boardID, nil
	}
	boards, err := t.boards(ctx, project)
	if boardsUnavailable(err) {
		return "", nil
	}
	if err != nil {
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
		err := t.get(ctx, b.path("configuration"), nil, &configuration)
		if boardsUnavailable(err) {
			continue
		}
		if err != nil {
			return "", err
		}
		if configuration.Estimation.Field.ID == f.id {
			t.cache.SetDefault(cacheKey, b.ID)
			return b.ID, nil
		}
	}
	return "", nil
}

// estimateOnBoard writes a field through a board's estimation endpoint, which works
// even if the field is not on the edit screen. An empty value empties the field. If
// no board uses the field, or Jira refuses, nothing is written and there is no error.
func (t *Tracker) estimateOnBoard(
	ctx context.Context,
	issue trackers.Issue,
	f field,
	value string,
) (written bool, err error) {
	boardID, err := t.boardEstimatingIn(ctx, issue.Project, f)
	if err != nil {
		return false, err
	}
	if boardID == "" {
		return false, nil
	}
	var body struct {
		Value *string `json:"value"`
	}
	if value != "" {
		body.Value = &value
	}
	put := request{
		method: http.MethodPut,
		path:   agileAPI + issuePath(issue.ID, "estimation"),
		query:  url.Values{"boardId": {string(boardID)}},
		body:   body,
	}
	err = t.call(ctx, put, nil)
	if boardsUnavailable(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, nil
}
