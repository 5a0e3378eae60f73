package gitea

// This file reads a repository's teams and their members, as far as Gitea shows them to the bot.

import (
	"context"
	"errors"
	"net/http"
	"slices"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

// repositoryTeams holds a repository's teams, divided by whether they can edit its issues.
type repositoryTeams struct {
	writing []*sdk.Team
	reading []*sdk.Team
}

// onlyPushing returns the teams whose members may push, but not edit issues.
func (r repositoryTeams) onlyPushing() []*sdk.Team {
	return slices.DeleteFunc(slices.Clone(r.reading), func(team *sdk.Team) bool { return !writesCode(team) })
}

// overstateAccess reports whether a team has write access overall, but not to the issues.
func (r repositoryTeams) overstateAccess() bool {
	return slices.ContainsFunc(r.reading, func(team *sdk.Team) bool { return team.Permission == sdk.AccessModeWrite })
}

func (t *Tracker) teams(ctx context.Context, project trackers.Project) (repositoryTeams, error) {
	all, err := teamList(repoPath(project)).all(ctx, t.api)
	if hasStatus(err, http.StatusMethodNotAllowed) {
		return repositoryTeams{}, nil // A repository that a person owns has no teams.
	}
	if err != nil {
		return repositoryTeams{}, err
	}
	var teams repositoryTeams
	for _, team := range all {
		if editsIssues(team) {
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
