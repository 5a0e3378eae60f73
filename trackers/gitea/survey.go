package gitea

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"time"

	"pointbot/trackers"
)

var _ trackers.Surveyor = (*Tracker)(nil)

// repositoriesPerProject limits how much of a list of repositories is read for each
// project that is looked for in it. Beyond that, asking for each project is cheaper.
const repositoriesPerProject = 100

// Survey searches for updated issues, and then lists the repositories. The search says
// nothing of a repository that it leaves out, so a project counts as covered only if
// it can still be seen afterwards, under the name that was searched for.
func (t *Tracker) Survey(ctx context.Context, projects []trackers.Project, since time.Time) (trackers.Survey, error) {
	search := updateSearch{api: t.api, since: since, latest: map[string]time.Time{}}
	searched, err := search.cover(ctx, projects)
	if err != nil {
		return trackers.Survey{}, err
	}
	current, err := t.currentProjects(ctx, searched)
	if err != nil {
		return trackers.Survey{}, err
	}
	survey := trackers.Survey{Updated: map[string]time.Time{}, Newest: search.newest}
	for _, project := range searched {
		if current[project.ID] == project {
			survey.Updated[project.ID] = search.latest[project.ID]
		}
	}
	return survey, nil
}

// currentProjects returns some projects by id, as Gitea's lists of repositories show
// them now. It leaves out those that it does not find with their issues turned on.
func (t *Tracker) currentProjects(
	ctx context.Context,
	projects []trackers.Project,
) (map[string]trackers.Project, error) {
	current, err := t.findInList(ctx, "/user/repos", projects)
	if err != nil {
		return nil, err
	}
	// The account's own list lacks the public repositories of which it is no member.
	others := slices.DeleteFunc(slices.Clone(projects), func(project trackers.Project) bool {
		_, isFound := current[project.ID]
		return isFound
	})
	for owner, owned := range byOwner(others) {
		found, err := t.findInList(ctx, "/users/"+url.PathEscape(owner)+"/repos", owned)
		if isGone(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(current, found)
	}
	return current, nil
}

// findInList reads the list of repositories at an API path until it has come across
// all of some projects. It returns by id those that have Gitea's own issues turned on.
func (t *Tracker) findInList(
	ctx context.Context,
	path string,
	projects []trackers.Project,
) (map[string]trackers.Project, error) {
	found := map[string]trackers.Project{}
	if len(projects) == 0 {
		return found, nil
	}
	wanted := map[string]bool{}
	for _, project := range projects {
		wanted[project.ID] = true
	}
	leftToRead := repositoriesPerProject * len(projects)
	for repository, err := range repositoryList(path).each(ctx, t.api) {
		if err != nil {
			return nil, err
		}
		id := formatID(repository.ID)
		if wanted[id] && repository.HasIssues && repository.ExternalTracker == nil {
			found[id] = toProject(repository)
		}
		delete(wanted, id)
		leftToRead--
		if len(wanted) == 0 || leftToRead == 0 {
			break
		}
	}
	return found, nil
}

// byOwner groups projects by the name of the user or organisation that owns them.
func byOwner(projects []trackers.Project) map[string][]trackers.Project {
	owned := map[string][]trackers.Project{}
	for _, project := range projects {
		owner, _ := splitName(project.Name)
		owned[owner] = append(owned[owner], project)
	}
	return owned
}
