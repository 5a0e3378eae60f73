package gitea

import (
	"context"
	"errors"
	"net/http"
	"slices"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

// CanEdit reports whether a user can be shown to have write access to issues.
// Only an administrator may ask Gitea that outright. Anyone may list the
// assignable users, but those include the members of read-only teams.
func (t *Tracker) CanEdit(ctx context.Context, issue trackers.Issue, who trackers.User) (bool, error) {
	client, at := t.api.sdk(ctx), locate(issue)
	access, _, err := client.CollaboratorPermission(at.owner, at.repo, who.Login)
	if err != nil && !denied(err) {
		return false, plain(err)
	}
	if err == nil && access != nil && writes(access.Permission) {
		return true, nil
	}
	assignable, _, err := client.GetAssignees(at.owner, at.repo)
	if err != nil || !slices.ContainsFunc(assignable, func(account *sdk.User) bool { return user(account).ID == who.ID }) {
		return false, plain(err)
	}
	teams, _, err := client.GetRepoTeams(at.owner, at.repo)
	if refusal, ok := errors.AsType[*trackers.Error](err); ok && refusal.Status == http.StatusMethodNotAllowed {
		return true, nil // A person's repository has no teams.
	}
	if err != nil {
		return false, plain(err)
	}
	writing := slices.DeleteFunc(slices.Clone(teams), func(team *sdk.Team) bool {
		return !writes(sdk.AccessMode(team.UnitsMap[string(sdk.RepoUnitIssues)])) && !writes(team.Permission)
	})
	if len(writing) == len(teams) {
		return true, nil
	}
	return inAny(client, writing, who)
}

func inAny(client *sdk.Client, teams []*sdk.Team, who trackers.User) (bool, error) {
	for _, team := range teams {
		if _, _, err := client.GetTeamMember(team.ID, who.Login); !denied(err) {
			return err == nil, plain(err)
		}
	}
	return false, nil
}

func writes(mode sdk.AccessMode) bool {
	return mode == sdk.AccessModeWrite || mode == sdk.AccessModeAdmin || mode == sdk.AccessModeOwner
}
