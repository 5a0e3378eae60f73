package gitea

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

// CanEdit reports whether there is evidence that a user has write access to the
// repository's issues. Gitea answers that question directly only to an
// administrator. Any account may list the users who can be assigned issues, but
// that list also includes the members of read-only teams, who must be ruled out.
func (t *Tracker) CanEdit(ctx context.Context, issue trackers.Issue, who trackers.User) (bool, error) {
	confirmed, err := t.confirmsWriteAccess(ctx, issue, who)
	if err != nil {
		return false, err
	}
	if confirmed {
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
	return t.inferWriteAccess(ctx, issue, who, inReadingTeam)
}

// confirmsWriteAccess asks Gitea directly for the user's permission. It also
// reports false if the bot's account is not allowed to ask.
func (t *Tracker) confirmsWriteAccess(ctx context.Context, issue trackers.Issue, who trackers.User) (bool, error) {
	at := addressOf(issue)
	access, _, err := t.api.sdk(ctx).CollaboratorPermission(at.owner, at.repo, who.Login)
	if isPermanent(err) {
		return false, nil
	}
	if err != nil {
		return false, unwrapRefusal(err)
	}
	return access != nil && allowsWriting(access.Permission), nil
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
	inReadingTeam membership,
) (bool, error) {
	// Changing the labels of an existing issue takes write access.
	byUser := func(change trackers.Change) bool { return change.By.ID == who.ID && !change.Opening }
	if slices.ContainsFunc(issue.Changes, byUser) || slices.ContainsFunc(issue.OtherChanges, byUser) {
		return true, nil
	}

	// A team's members watch its repositories by default. The list of repositories
	// that a user watches shows that user's permissions on the public ones.
	subscriptions := repositoryList("/users/" + url.PathEscape(who.Login) + "/subscriptions")
	for watched, err := range subscriptions.each(ctx, t.api) {
		if isPermanent(err) {
			break
		}
		if err != nil {
			return false, err
		}
		if formatID(watched.ID) == issue.Project.ID && watched.Permissions != nil {
			return watched.Permissions.Push, nil
		}
	}

	if inReadingTeam == member {
		return false, nil
	}
	// The user is assignable and not known to be in a read-only team. For a
	// collaborator, the remaining explanation is write access.
	return t.isCollaborator(ctx, issue, who)
}

func (t *Tracker) isCollaborator(ctx context.Context, issue trackers.Issue, who trackers.User) (bool, error) {
	at := addressOf(issue)
	// Gitea says no with a 404, which reaches the SDK as an error.
	_, _, err := t.api.sdk(ctx).IsCollaborator(at.owner, at.repo, who.Login)
	if isPermanent(err) {
		return false, nil
	}
	if err != nil {
		return false, unwrapRefusal(err)
	}
	return true, nil
}

// repositoryTeams holds a repository's teams, divided by whether they can edit its issues.
type repositoryTeams struct {
	writing []*sdk.Team
	reading []*sdk.Team
}

func (t *Tracker) teams(ctx context.Context, project trackers.Project) (repositoryTeams, error) {
	teamList := list[*sdk.Team]{
		path: repoPath(project) + "/teams",
		id:   func(team *sdk.Team) int64 { return team.ID },
	}
	all, err := teamList.all(ctx, t.api)
	if hasStatus(err, http.StatusMethodNotAllowed) {
		return repositoryTeams{}, nil // A repository that a person owns has no teams.
	}
	if err != nil {
		return repositoryTeams{}, err
	}
	var teams repositoryTeams
	for _, team := range all {
		issuesAccess := sdk.AccessMode(team.UnitsMap[string(sdk.RepoUnitIssues)])
		if allowsWriting(issuesAccess) || allowsWriting(team.Permission) {
			teams.writing = append(teams.writing, team)
		} else {
			teams.reading = append(teams.reading, team)
		}
	}
	return teams, nil
}

// membership says whether a user is in a team.
type membership int

const (
	notMember membership = iota
	member
	// unknownMembership means that Gitea would not say. It shows a team's members
	// only to those members and to the organisation's owners.
	unknownMembership
)

// membershipOf says whether a user is in at least one of the teams.
func (t *Tracker) membershipOf(ctx context.Context, teams []*sdk.Team, who trackers.User) (membership, error) {
	result := notMember
	for _, team := range teams {
		found, err := t.membershipOfTeam(ctx, team, who)
		if isPermanent(err) {
			result = unknownMembership
			continue
		}
		if err != nil {
			return unknownMembership, unwrapRefusal(err)
		}
		if found == member {
			return member, nil
		}
	}
	return result, nil
}

// membershipOfTeam says whether a user is in one team. It fails if Gitea will not say.
func (t *Tracker) membershipOfTeam(ctx context.Context, team *sdk.Team, who trackers.User) (membership, error) {
	client := t.api.sdk(ctx)
	_, _, err := client.GetTeamMember(team.ID, who.Login)
	if err == nil {
		return member, nil
	}
	if !errors.Is(err, trackers.ErrNotFound) {
		return unknownMembership, err
	}
	// An account outside the organisation gets a 404 for the team itself, so the
	// answer means "not a member" only if the team can be read.
	if _, _, err := client.GetTeam(team.ID); err != nil {
		return unknownMembership, err
	}
	return notMember, nil
}

func allowsWriting(mode sdk.AccessMode) bool {
	return mode == sdk.AccessModeWrite || mode == sdk.AccessModeAdmin || mode == sdk.AccessModeOwner
}
