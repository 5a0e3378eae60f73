package gitea

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

// Project finds a repository by "owner/name".
func (t *Tracker) Project(ctx context.Context, name string) (trackers.Project, error) {
	owner, repo := split(name)
	missing := &trackers.Error{
		Status:  http.StatusNotFound,
		Message: fmt.Sprintf("Gitea shows no repository %q to the bot's account: name it as owner/repo, and give the account write access", name),
	}
	if owner == "" || repo == "" {
		return trackers.Project{}, missing
	}
	found, _, err := t.api.sdk(ctx).GetRepo(owner, repo)
	if errors.Is(err, trackers.ErrNotFound) {
		return trackers.Project{}, missing
	}
	if err != nil {
		return trackers.Project{}, plain(err)
	}
	return project(found), nil
}

// Projects lists the repositories that have issues and are not archived.
func (t *Tracker) Projects(ctx context.Context) ([]trackers.Project, error) {
	repositories, err := repositoriesAt("/user/repos").all(ctx, t.api)
	var projects []trackers.Project
	for _, repository := range repositories {
		if repository.HasIssues && !repository.Archived {
			projects = append(projects, project(repository))
		}
	}
	return projects, err
}

// ProjectByID finds a repository under the name that it has now.
func (t *Tracker) ProjectByID(ctx context.Context, id string) (trackers.Project, error) {
	number, err := strconv.ParseInt(id, 10, 64)
	if err != nil {
		return trackers.Project{}, &trackers.Error{Status: http.StatusNotFound, Message: fmt.Sprintf("%q is no Gitea repository id", id)}
	}
	repository, _, err := t.api.sdk(ctx).GetRepoByID(number)
	if errors.Is(err, trackers.ErrNotFound) {
		// Gitea hides what an account may not see. Its issues must not be
		// taken for deleted.
		return trackers.Project{}, &trackers.Error{
			Status: http.StatusForbidden,
			Message: fmt.Sprintf("repository %s is deleted, the bot's account has no access to it, or a proxy answers in Gitea's place: "+
				"check GITEA_URL, and add the account as a collaborator with write access", id),
		}
	}
	if err != nil {
		return trackers.Project{}, plain(err)
	}
	t.repositories.SetDefault(id, project(repository))
	return project(repository), nil
}

// recentProject is ProjectByID, with an answer that may be repositoryLife old.
func (t *Tracker) recentProject(ctx context.Context, id string) (trackers.Project, error) {
	cached, _ := t.repositories.Get(id)
	if known, ok := cached.(trackers.Project); ok {
		return known, nil
	}
	return t.ProjectByID(ctx, id)
}

// project also goes by the owner: a repository of a private or limited owner
// has private: false, and still cannot be read by everyone.
func project(repository *sdk.Repository) trackers.Project {
	hiddenOwner := repository.Owner != nil && repository.Owner.Visibility != "" && repository.Owner.Visibility != sdk.VisibleTypePublic
	return trackers.Project{
		ID: formatID(repository.ID), Name: repository.FullName, Created: repository.Created.UTC(),
		Public: !repository.Private && !hiddenOwner, Internal: !repository.Private && hiddenOwner,
	}
}

func split(name string) (owner, repo string) {
	owner, repo, _ = strings.Cut(name, "/")
	return owner, repo
}

// ProjectURL returns the address of a repository's issues.
func (t *Tracker) ProjectURL(project trackers.Project) string {
	return t.api.url + strings.TrimPrefix(repoPath(project), "/repos") + "/issues"
}
