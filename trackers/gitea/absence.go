package gitea

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

var (
	_ trackers.ProjectReader  = (*Tracker)(nil)
	_ trackers.AccessChecker  = (*Tracker)(nil)
	_ trackers.DeletionProver = (*Tracker)(nil)
)

// CheckAccess reads the repository and then lists one of its issues. Both are
// needed, because an account can have access to a repository but not to its issues.
func (t *Tracker) CheckAccess(ctx context.Context, project trackers.Project) error {
	project, err := t.ProjectByID(ctx, project.ID)
	if err != nil {
		return err
	}
	_, _, err = get[[]*sdk.Issue](ctx, t.api, repoPath(project)+"/issues?type=issues&state=all&page=1&limit=1")
	if err != nil {
		return explainListingError(project, err)
	}
	return nil
}

// explainListingError adds the likely fix to a refusal to list a repository's
// issues. It returns any other error unchanged.
func explainListingError(project trackers.Project, err error) error {
	if !isPermanent(err) {
		return err
	}
	const format = "the bot's account cannot read the issues of %s: turn Issues on in its settings, " +
		"and give the account or its team write access to them (%v)"
	return &trackers.Error{Status: http.StatusForbidden, Message: fmt.Sprintf(format, project.Name, err)}
}

// IsDeleted reports whether Gitea does not find the issue. It checks access before
// and after asking, because an account without access gets the same answer.
func (t *Tracker) IsDeleted(ctx context.Context, issueID string) (bool, error) {
	project := trackers.Project{ID: projectIDOf(issueID)}
	if err := t.CheckAccess(ctx, project); err != nil {
		return false, err
	}
	_, _, err := t.fetchIssue(ctx, issueID)
	if err == nil {
		return false, nil
	}
	if !errors.Is(err, trackers.ErrNotFound) {
		return false, err
	}
	if err := t.CheckAccess(ctx, project); err != nil {
		return false, err
	}
	return true, nil
}
