package jira

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"pointbot/trackers"
)

// CanEdit reports whether the issue can be assigned to the user. Jira tells only
// an administrator what another user may do, and this is the closest substitute.
// If the bot may not ask that either, the user counts as an editor if they have
// changed one of the issue's marks.
func (t *Tracker) CanEdit(ctx context.Context, issue trackers.Issue, who trackers.User) (bool, error) {
	self, err := t.account(ctx)
	if err != nil {
		return false, err
	}
	if who.ID == "" {
		return false, nil
	}
	if who.ID == self.id() {
		return true, nil
	}
	query := url.Values{"issueKey": {issue.Key}, "maxResults": {"1000"}}
	if self.onCloud() {
		query.Set("accountId", who.ID)
	} else {
		query.Set("username", who.Login)
	}
	var assignable []user
	err = t.get(ctx, "user/assignable/search", query, &assignable)
	if hasStatus(err, http.StatusUnauthorized) {
		// Jira also answers 401 if the token is valid but its account may not assign issues.
		if err := t.checkToken(ctx); err != nil {
			return false, err
		}
		return hasChangedMarks(issue, who), nil
	}
	if isPermanent(err) {
		return hasChangedMarks(issue, who), nil
	}
	if err != nil {
		return false, err
	}
	// The search also returns users whose names only start the same way.
	return slices.ContainsFunc(assignable, func(u user) bool { return u.id() == who.ID }), nil
}

// hasChangedMarks reports whether the user changed a mark after the issue was
// opened, which takes the permission to edit issues.
func hasChangedMarks(issue trackers.Issue, who trackers.User) bool {
	return slices.ContainsFunc(issue.Changes, func(change trackers.Change) bool {
		return change.By.ID == who.ID && !change.Opening
	})
}
