package gitea

import (
	"context"
	"net/url"
	"slices"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

var _ trackers.CodeWriterChecker = (*Tracker)(nil)

// CanEdit reports whether there is evidence that a user has write access to the
// repository's issues. Gitea answers that question directly only to an
// administrator. Any account may list the users who can be assigned issues, but
// that list also includes members of teams that cannot edit issues, who must be ruled out.
func (t *Tracker) CanEdit(ctx context.Context, issue trackers.Issue, who trackers.User) (bool, error) {
	overall, err := t.api.overallAccess(ctx, issue.Project, who.Login)
	if err != nil {
		return false, err
	}
	if overall == trackers.Administers {
		return true, nil
	}

	assignable, err := t.isAssignable(ctx, issue.Project, who)
	if err != nil {
		return false, err
	}
	if !assignable {
		return false, nil
	}

	teams, err := t.teams(ctx, issue.Project)
	if err != nil {
		return false, err
	}
	if overall == trackers.Edits && !teams.overstateAccess() {
		return true, nil
	}
	inReadingTeam, err := t.membershipOf(ctx, teams.reading, who)
	if err != nil {
		return false, err
	}
	if inReadingTeam == notMember {
		return true, nil // Only write access can have made the user assignable.
	}
	inWritingTeam, err := t.membershipOf(ctx, teams.writing, who)
	if err != nil {
		return false, err
	}
	if inWritingTeam == member {
		return true, nil
	}
	return t.inferWriteAccess(ctx, issue, who, teams, inReadingTeam)
}

// CodeWriterCanEdit is CanEdit for a user who is known to have write access to the code.
func (t *Tracker) CodeWriterCanEdit(ctx context.Context, issue trackers.Issue, who trackers.User) (bool, error) {
	teams, err := t.teams(ctx, issue.Project)
	if err != nil {
		return false, err
	}
	covered, err := t.pushingCoversIssues(ctx, teams, who)
	if err != nil {
		return false, err
	}
	if covered {
		return true, nil
	}
	return t.CanEdit(ctx, issue, who)
}

// pushingCoversIssues reports whether a user who may push can only have got that right
// together with the right to edit issues.
func (t *Tracker) pushingCoversIssues(ctx context.Context, teams repositoryTeams, who trackers.User) (bool, error) {
	inPushingTeam, err := t.membershipOf(ctx, teams.onlyPushing(), who)
	return inPushingTeam == notMember, err
}

// isAssignable reports whether the repository's issues can be assigned to the user.
func (t *Tracker) isAssignable(ctx context.Context, project trackers.Project, who trackers.User) (bool, error) {
	assigneeList := list[*sdk.User]{
		path: repoPath(project) + "/assignees",
		id:   func(account *sdk.User) int64 { return account.ID },
	}
	accounts, err := assigneeList.all(ctx, t.api)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(accounts, func(account *sdk.User) bool { return toUser(account).ID == who.ID }), nil
}

// inferWriteAccess looks for indirect evidence of write access, for an assignable
// user whose teams do not settle the question.
func (t *Tracker) inferWriteAccess(
	ctx context.Context,
	issue trackers.Issue,
	who trackers.User,
	teams repositoryTeams,
	inReadingTeam membership,
) (bool, error) {
	// Changing the labels of an existing issue takes write access.
	byUser := func(change trackers.Change) bool { return change.By.ID == who.ID && !change.Opening }
	if slices.ContainsFunc(issue.Changes, byUser) || slices.ContainsFunc(issue.OtherChanges, byUser) {
		return true, nil
	}

	watched, err := t.asWatchedBy(ctx, issue.Project, who)
	if err != nil {
		return false, err
	}
	if watched != nil && !lacksCode(watched) {
		if codeAccess(watched) < trackers.Edits {
			return false, nil
		}
		covered, err := t.pushingCoversIssues(ctx, teams, who)
		if err != nil {
			return false, err
		}
		if covered {
			return true, nil
		}
	}

	if inReadingTeam == member {
		return false, nil
	}
	// The user is assignable and not known to be in a team that cannot edit issues. For a
	// collaborator, the remaining explanation is write access.
	return t.api.isCollaborator(ctx, issue.Project, who.Login)
}

// asWatchedBy returns a repository with a user's permissions in it, or nil. Gitea shows
// those for the public repositories that the user watches, as a team's members do by default.
func (t *Tracker) asWatchedBy(
	ctx context.Context,
	project trackers.Project,
	who trackers.User,
) (*sdk.Repository, error) {
	subscriptions := repositoryList("/users/" + url.PathEscape(who.Login) + "/subscriptions")
	for watched, err := range subscriptions.each(ctx, t.api) {
		if isPermanent(err) {
			break
		}
		if err != nil {
			return nil, err
		}
		if formatID(watched.ID) == project.ID && watched.Permissions != nil {
			return watched, nil
		}
	}
	return nil, nil
}

// overallAccess returns a user's access to a repository as a whole. Gitea tells that only
// to the user and to administrators. For any other account the result is NoAccess.
func (a api) overallAccess(ctx context.Context, project trackers.Project, login string) (trackers.Access, error) {
	owner, repo := splitName(project.Name)
	found, _, err := a.sdk(ctx).CollaboratorPermission(owner, repo, login)
	if isPermanent(err) {
		return trackers.NoAccess, nil
	}
	if err != nil {
		return trackers.NoAccess, unwrapRefusal(err)
	}
	if found == nil {
		return trackers.NoAccess, nil
	}
	return accessOf(found.Permission), nil
}

func (a api) isCollaborator(ctx context.Context, project trackers.Project, login string) (bool, error) {
	owner, repo := splitName(project.Name)
	// Gitea says no with a 404, which reaches the SDK as an error.
	_, _, err := a.sdk(ctx).IsCollaborator(owner, repo, login)
	if isPermanent(err) {
		return false, nil
	}
	if err != nil {
		return false, unwrapRefusal(err)
	}
	return true, nil
}
