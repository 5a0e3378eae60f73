package gitea

// Gitea divides a repository into units, such as its code and its issues, and a team can
// have different access to each. A collaborator has the same access to all. The API tells
// an account only its access to the code, so this file works out its access to the issues.

import (
	"cmp"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

// units holds someone's access to the two units that matter here.
type units struct {
	code   trackers.Access
	issues trackers.Access
}

// unitsOf returns what a team's members may do in its repositories.
func unitsOf(team *sdk.Team) units {
	// Below an administrator's level, a team's overall permission says nothing of a unit.
	if accessOf(team.Permission) == trackers.Administers {
		return units{code: trackers.Administers, issues: trackers.Administers}
	}
	return units{
		code:   accessOf(sdk.AccessMode(team.UnitsMap[string(sdk.RepoUnitCode)])),
		issues: accessOf(sdk.AccessMode(team.UnitsMap[string(sdk.RepoUnitIssues)])),
	}
}

func accessOf(mode sdk.AccessMode) trackers.Access {
	switch mode {
	case sdk.AccessModeRead:
		return trackers.Reads
	case sdk.AccessModeWrite:
		return trackers.Edits
	case sdk.AccessModeAdmin, sdk.AccessModeOwner:
		return trackers.Administers
	default:
		return trackers.NoAccess
	}
}

// isUneven reports whether a team's access to the issues cannot be told from its access to the code.
func isUneven(team *sdk.Team) bool {
	granted := unitsOf(team)
	return granted.issues != granted.code || granted.issues == trackers.NoAccess
}

// editsIssues reports whether a team's members may edit issues.
func editsIssues(team *sdk.Team) bool { return unitsOf(team).issues >= trackers.Edits }

// writesCode reports whether a team's members may push.
func writesCode(team *sdk.Team) bool { return unitsOf(team).code >= trackers.Edits }

// codeAccess returns the access to a repository's code of the account that read the repository.
func codeAccess(repository *sdk.Repository) trackers.Access {
	permissions := cmp.Or(repository.Permissions, &sdk.Permission{})
	switch {
	case permissions.Admin:
		return trackers.Administers
	case permissions.Push:
		return trackers.Edits
	case permissions.Pull:
		return trackers.Reads
	default:
		return trackers.NoAccess
	}
}

// lacksCode reports whether a repository's code unit is turned off. Its permissions then say
// nothing. Older versions of Gitea do not send has_code, so that field alone does not tell.
func lacksCode(repository *sdk.Repository) bool {
	return !repository.HasCode && codeAccess(repository) == trackers.NoAccess
}

// accessRange holds the least and the most access that an account can have to a repository's
// issues. They differ if it depends on whether the account is also a collaborator.
type accessRange struct {
	least trackers.Access
	most  trackers.Access
}

func exactly(access trackers.Access) accessRange { return accessRange{least: access, most: access} }

// issuesAccess works out an account's access to the issues of a repository that the account
// has read. teams are the account's teams that have the repository. They may be left out if
// none is uneven and the repository has code.
func issuesAccess(account *sdk.User, repository *sdk.Repository, teams []*sdk.Team) accessRange {
	code := codeAccess(repository)
	if !repository.HasIssues || repository.ExternalTracker != nil {
		return exactly(trackers.NoAccess)
	}
	if code == trackers.Administers {
		return exactly(code)
	}
	if len(teams) == 0 && !lacksCode(repository) {
		return exactly(code)
	}

	var granted units
	if !repository.Private && !account.Restricted {
		granted.issues = trackers.Reads
	}
	for _, team := range teams {
		granted.code = max(granted.code, unitsOf(team).code)
		granted.issues = max(granted.issues, unitsOf(team).issues)
	}
	switch {
	case code == trackers.Edits && granted.code < trackers.Edits:
		return exactly(trackers.Edits) // No team lets the account push, so it is a collaborator.
	case lacksCode(repository):
		return accessRange{least: granted.issues, most: max(granted.issues, trackers.Edits)}
	default:
		return accessRange{least: granted.issues, most: max(granted.issues, code)}
	}
}
