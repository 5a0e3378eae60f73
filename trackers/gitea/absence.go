package gitea

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

var (
	_ trackers.ProjectReader  = (*Tracker)(nil)
	_ trackers.AccessChecker  = (*Tracker)(nil)
	_ trackers.DeletionProver = (*Tracker)(nil)
)

// CheckAccess asks for the repository, and then for one of its issues.
func (t *Tracker) CheckAccess(ctx context.Context, project trackers.Project) error {
	project, err := t.ProjectByID(ctx, project.ID)
	if err != nil {
		return err
	}
	_, _, err = get[[]*sdk.Issue](ctx, t.api, repoPath(project)+"/issues?type=issues&state=all&page=1&limit=1")
	return noIssuesUnit(project, err)
}

// noIssuesUnit explains a refusal to list a repository's issues.
func noIssuesUnit(project trackers.Project, err error) error {
	if !denied(err) {
		return err
	}
	return &trackers.Error{Status: http.StatusForbidden, Message: fmt.Sprintf(
		"the bot's account cannot read the issues of %s: turn Issues on in its settings, and give the account or its team write access to them (%v)", project.Name, err)}
}

// IsDeleted asks for the issue between two checks of access.
func (t *Tracker) IsDeleted(ctx context.Context, issueID string) (bool, error) {
	projectID, _, _ := strings.Cut(issueID, "/")
	if err := t.CheckAccess(ctx, trackers.Project{ID: projectID}); err != nil {
		return false, err
	}
	if _, _, err := t.fetch(ctx, issueID); !errors.Is(err, trackers.ErrNotFound) {
		return false, err
	}
	err := t.CheckAccess(ctx, trackers.Project{ID: projectID})
	return err == nil, err
}
