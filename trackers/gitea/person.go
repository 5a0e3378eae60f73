package gitea

// This file reads one account's access to the issues of many repositories, with that
// account's own token. It reads lists, so the number of requests grows by one for each
// page of repositories, and not for each repository.

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

const (
	// fewRepositories is the most repositories that are read one by one. That is then
	// quicker than a list, which may hold thousands that the bot does not serve.
	fewRepositories = 10
	// maxDoubts is the most repositories for which Gitea is asked whether the account is a collaborator. Gitea has no
	// list of those repositories. In any others, the account's teams alone decide.
	maxDoubts = 20
)

// person is an account, with an API that sends that account's token.
type person struct {
	api     api
	account *sdk.User
	// teams are all of the account's teams, in every organisation.
	teams []*sdk.Team
	// listsTeams says that there are too many repositories to ask each for its teams.
	listsTeams bool
	// repositoriesOf holds the repositories of each team that has been listed, by the team's id.
	repositoriesOf map[int64]repositoriesByID
}

// repositoriesByID holds repositories by their projects' ids.
type repositoriesByID map[string]*sdk.Repository

func (r repositoriesByID) add(repositories ...*sdk.Repository) {
	for _, repository := range repositories {
		r[formatID(repository.ID)] = repository
	}
}

// readPerson reads the account that an API's token belongs to, and its teams.
func readPerson(ctx context.Context, a api) (*person, error) {
	account, _, err := get[sdk.User](ctx, a, "/user")
	if err != nil {
		return nil, err
	}
	teams, err := teamList("/user").all(ctx, a)
	if err != nil {
		return nil, err
	}
	return &person{api: a, account: &account, teams: teams, repositoriesOf: map[int64]repositoriesByID{}}, nil
}

// access returns the account's access to the issues of each project, by the project's id. Where the teams do not settle
// it, Gitea is asked whether the account is a collaborator. That is done in the order of the projects, for at most
// maxDoubts of them.
func (p *person) access(ctx context.Context, projects []trackers.Project) (map[string]trackers.Access, error) {
	p.listsTeams = len(projects) > fewRepositories
	visible, err := p.findRepositories(ctx, projects)
	if err != nil {
		return nil, err
	}
	access := map[string]trackers.Access{}
	doubts := 0
	for _, project := range projects {
		repository := visible[project.ID]
		if !isRepositoryOf(project, repository) {
			access[project.ID] = trackers.NoAccess
			continue
		}
		teams, err := p.teamsWith(ctx, repository)
		if err != nil {
			return nil, err
		}
		possible := issuesAccess(p.account, repository, teams)
		access[project.ID] = possible.least
		if possible.least == possible.most || doubts == maxDoubts {
			continue
		}
		doubts++
		asCollaborator, err := p.collaboratorAccess(ctx, repository)
		if err != nil {
			return nil, err
		}
		access[project.ID] = max(possible.least, asCollaborator)
	}
	return access, nil
}

// isRepositoryOf reports whether a repository was found under a project's id, and is that
// project. After a restore from a backup, Gitea may have given the id to another repository.
func isRepositoryOf(project trackers.Project, repository *sdk.Repository) bool {
	if repository == nil {
		return false
	}
	return project.Created.IsZero() || project.Created.Equal(repository.Created)
}

// findRepositories returns the projects' repositories that the account can see, and maybe others.
func (p *person) findRepositories(ctx context.Context, projects []trackers.Project) (repositoriesByID, error) {
	if len(projects) <= fewRepositories {
		return p.readEach(ctx, projects)
	}
	own, err := repositoryList("/user/repos").all(ctx, p.api)
	if err != nil {
		return nil, err
	}
	found := repositoriesByID{}
	found.add(own...)

	// The account's own list lacks the repositories that it can see without being given access.
	var unlisted []trackers.Project
	for _, project := range projects {
		mayBeVisible := project.Public || project.Internal || p.account.IsAdmin
		if mayBeVisible && found[project.ID] == nil {
			unlisted = append(unlisted, project)
		}
	}
	read := p.readOwners
	if len(unlisted) <= fewRepositories {
		read = p.readEach
	}
	others, err := read(ctx, unlisted)
	if err != nil {
		return nil, err
	}
	maps.Copy(found, others)
	return found, nil
}

// readEach reads the projects' repositories one by one, and leaves out those that the account cannot see.
func (p *person) readEach(ctx context.Context, projects []trackers.Project) (repositoriesByID, error) {
	found := repositoriesByID{}
	for _, project := range projects {
		repository, _, err := get[sdk.Repository](ctx, p.api, "/repositories/"+url.PathEscape(project.ID))
		if isPermanent(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		found.add(&repository)
	}
	return found, nil
}

// readOwners lists all that the account can see of the repositories of the projects' owners.
func (p *person) readOwners(ctx context.Context, projects []trackers.Project) (repositoriesByID, error) {
	names := map[string]bool{}
	for _, project := range projects {
		name, _ := splitName(project.Name)
		names[name] = true
	}
	found := repositoriesByID{}
	for name := range names {
		owner, _, err := get[sdk.User](ctx, p.api, "/users/"+url.PathEscape(name))
		if isPermanent(err) || errors.Is(err, errMoved) {
			continue // The owner is hidden from the account, or was renamed since the last sweep.
		}
		if err != nil {
			return nil, err
		}
		owned, err := repositorySearch(url.Values{"uid": {formatID(owner.ID)}, "exclusive": {"true"}}).all(ctx, p.api)
		if err != nil {
			return nil, err
		}
		found.add(owned...)
	}
	return found, nil
}

// teamsWith returns those of the account's teams that have a repository. It returns none
// if they could not change what the repository's own permissions say.
func (p *person) teamsWith(ctx context.Context, repository *sdk.Repository) ([]*sdk.Team, error) {
	var inOrganisation []*sdk.Team
	for _, team := range p.teams {
		if team.Organization != nil && repository.Owner != nil && team.Organization.ID == repository.Owner.ID {
			inOrganisation = append(inOrganisation, team)
		}
	}
	teamsMatter := lacksCode(repository) || slices.ContainsFunc(inOrganisation, isUneven)
	if !teamsMatter || len(inOrganisation) == 0 || codeAccess(repository) == trackers.Administers {
		return nil, nil
	}
	if p.listsTeams {
		return p.teamsThatList(ctx, inOrganisation, repository)
	}
	return p.teamsListedBy(ctx, repository, inOrganisation)
}

// teamsListedBy asks a repository for its teams, and returns those that are among some teams.
func (p *person) teamsListedBy(
	ctx context.Context,
	repository *sdk.Repository,
	among []*sdk.Team,
) ([]*sdk.Team, error) {
	listed, err := teamList(repoPath(toProject(repository))).all(ctx, p.api)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(listed, func(team *sdk.Team) bool {
		return !slices.ContainsFunc(among, func(other *sdk.Team) bool { return other.ID == team.ID })
	}), nil
}

// teamsThatList returns those of some teams that have a repository. Each team's repositories are listed only once.
func (p *person) teamsThatList(
	ctx context.Context,
	teams []*sdk.Team,
	repository *sdk.Repository,
) ([]*sdk.Team, error) {
	var having []*sdk.Team
	for _, team := range teams {
		if team.IncludesAllRepositories {
			having = append(having, team)
			continue
		}
		repositories, err := p.teamRepositories(ctx, team)
		if err != nil {
			return nil, err
		}
		if repositories[formatID(repository.ID)] != nil {
			having = append(having, team)
		}
	}
	return having, nil
}

// teamRepositories lists a team's repositories. It uses the search, because the team's own
// list needs the scope read:organization. Gitea keeps to the scopes that a person first
// agreed to, so those who have signed in before would never get that one.
func (p *person) teamRepositories(ctx context.Context, team *sdk.Team) (repositoriesByID, error) {
	if known, ok := p.repositoriesOf[team.ID]; ok {
		return known, nil
	}
	listed, err := repositorySearch(url.Values{"team_id": {formatID(team.ID)}}).all(ctx, p.api)
	if err != nil {
		return nil, err
	}
	repositories := repositoriesByID{}
	repositories.add(listed...)
	p.repositoriesOf[team.ID] = repositories
	return repositories, nil
}

// collaboratorAccess returns the access that the account has as one of a repository's collaborators.
func (p *person) collaboratorAccess(ctx context.Context, repository *sdk.Repository) (trackers.Access, error) {
	project := toProject(repository)
	isCollaborator, err := p.api.isCollaborator(ctx, project, p.account.UserName)
	if err != nil {
		return trackers.NoAccess, err
	}
	if !isCollaborator {
		return trackers.NoAccess, nil
	}
	return p.api.overallAccess(ctx, project, p.account.UserName)
}
