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

// CanEdit reports whether a user can be shown to have write access to issues.
// Only an administrator may ask Gitea that outright. Anyone may list the
// assignable users, but those include the members of teams that can only read.
func (t *Tracker) CanEdit(ctx context.Context, issue trackers.Issue, who trackers.User) (bool, error) {
	client, at := t.api.sdk(ctx), locate(issue)
	access, _, err := client.CollaboratorPermission(at.owner, at.repo, who.Login)
	if err != nil && !denied(err) {
		return false, plain(err)
	}
	if err == nil && access != nil && writes(access.Permission) {
		return true, nil
	}
	assignable, err := list[*sdk.User]{path: repoPath(issue.Project) + "/assignees", id: func(u *sdk.User) int64 { return u.ID }}.all(ctx, t.api)
	if err != nil || !slices.ContainsFunc(assignable, func(account *sdk.User) bool { return user(account).ID == who.ID }) {
		return false, err
	}
	writing, reading, err := t.teams(ctx, issue.Project)
	if err != nil {
		return false, err
	}
	asReader, err := membershipOf(client, reading, who)
	if err != nil || asReader == notMember {
		return err == nil, err // Nothing but write access can have made the user assignable.
	}
	asWriter, err := membershipOf(client, writing, who)
	if err != nil || asWriter == member {
		return err == nil, err
	}
	return t.showsWriteAccess(ctx, issue, who, asReader)
}

// showsWriteAccess looks for other evidence where the teams' members are hidden.
func (t *Tracker) showsWriteAccess(ctx context.Context, issue trackers.Issue, who trackers.User, asReader membership) (bool, error) {
	labelled := func(change trackers.Change) bool { return change.By.ID == who.ID && !change.Opening }
	if slices.ContainsFunc(issue.Changes, labelled) || slices.ContainsFunc(issue.OtherChanges, labelled) {
		return true, nil
	}
	// A team's members watch its repositories by default. The list of what a
	// user watches gives that user's rights, for public repositories.
	for watched, err := range repositoriesAt("/users/"+url.PathEscape(who.Login)+"/subscriptions").each(ctx, t.api) {
		if err != nil && !denied(err) {
			return false, err
		}
		if err == nil && formatID(watched.ID) == issue.Project.ID && watched.Permissions != nil {
			return watched.Permissions.Push, nil
		}
	}
	if asReader == member {
		return false, nil
	}
	// A collaborator is assignable only with write access, or through a team.
	at := locate(issue)
	_, _, err := t.api.sdk(ctx).IsCollaborator(at.owner, at.repo, who.Login)
	if denied(err) {
		return false, nil
	}
	return err == nil, plain(err)
}

// teams returns the repository's teams that can edit issues, and those that
// cannot although their members are assignable.
func (t *Tracker) teams(ctx context.Context, project trackers.Project) (writing, reading []*sdk.Team, err error) {
	all, err := list[*sdk.Team]{path: repoPath(project) + "/teams", id: func(team *sdk.Team) int64 { return team.ID }}.all(ctx, t.api)
	if refusal, ok := errors.AsType[*trackers.Error](err); ok && refusal.Status == http.StatusMethodNotAllowed {
		return nil, nil, nil // A person's repository has no teams.
	}
	for _, team := range all {
		if writes(sdk.AccessMode(team.UnitsMap[string(sdk.RepoUnitIssues)])) || writes(team.Permission) {
			writing = append(writing, team)
		} else {
			reading = append(reading, team)
		}
	}
	return writing, reading, err
}

type membership int

const (
	notMember membership = iota
	member
	// hidden is for a team whose members only its members and the organisation's owners may list.
	hidden
)

// membershipOf says whether a user is in any of the teams.
func membershipOf(client *sdk.Client, teams []*sdk.Team, who trackers.User) (membership, error) {
	found := notMember
	for _, team := range teams {
		_, _, err := client.GetTeamMember(team.ID, who.Login)
		if errors.Is(err, trackers.ErrNotFound) {
			// To an account outside the organisation the team itself is not found.
			if _, _, err = client.GetTeam(team.ID); err == nil {
				continue
			}
		}
		if !denied(err) {
			return member, plain(err)
		}
		found = hidden
	}
	return found, nil
}

func writes(mode sdk.AccessMode) bool {
	return mode == sdk.AccessModeWrite || mode == sdk.AccessModeAdmin || mode == sdk.AccessModeOwner
}
