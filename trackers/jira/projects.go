package jira

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"pointbot/trackers"
)

// rawProject is a project as the API sends it.
type rawProject struct {
	ID          id     `json:"id"`
	Key         string `json:"key"`
	Type        string `json:"projectTypeKey"`
	TeamManaged bool   `json:"simplified"`
}

func (p rawProject) toProject() trackers.Project {
	return trackers.Project{ID: string(p.ID), Name: p.Key}
}

// mayHaveCustomers reports whether this may be a Service Management project, where
// comments are emailed to customers unless they are marked as internal. Older
// servers do not send the project's type, so any unknown type counts.
func (p rawProject) mayHaveCustomers() bool { return p.Type != "software" && p.Type != "business" }

func projectCacheKey(projectID string) string { return "project " + projectID }

// validKey matches a project's key in any letter case, such as "SHOP" or "shop_2".
var validKey = regexp.MustCompile(`^[A-Za-z]\w*$`)

// Project finds a project by its key, in any letter case.
func (t *Tracker) Project(ctx context.Context, name string) (trackers.Project, error) {
	if !validKey.MatchString(name) {
		return trackers.Project{}, t.noSuchProjectError(name)
	}
	found, err := t.findProject(ctx, strings.ToUpper(name))
	if isPermanent(err) {
		return trackers.Project{}, t.noSuchProjectError(name)
	}
	return found, err
}

func (t *Tracker) noSuchProjectError(key string) error {
	const format = "%s has no project with the key %q that pointbot can see. " +
		"Check the key, and that the bot's account has the Browse Projects permission."
	return &trackers.Error{Status: http.StatusNotFound, Message: fmt.Sprintf(format, t.siteURL, key)}
}

// findProject reads a project. A token may be allowed to read a project's issues but
// not the project itself, so after a refusal it takes the project from one of its issues.
func (t *Tracker) findProject(ctx context.Context, keyOrID string) (trackers.Project, error) {
	var found rawProject
	projectErr := t.get(ctx, "project/"+url.PathEscape(keyOrID), nil, &found)
	if projectErr == nil {
		return found.toProject(), nil
	}
	if !isPermanent(projectErr) {
		return trackers.Project{}, projectErr
	}
	for raw, err := range t.search(ctx, projectJQL(keyOrID), "project") {
		if err != nil {
			return trackers.Project{}, err
		}
		project := raw.Fields.Project
		if project.Key == keyOrID || string(project.ID) == keyOrID {
			return project.toProject(), nil
		}
		break // All the results are from the same project.
	}
	return trackers.Project{}, projectErr
}

// Projects lists the projects that the account may browse.
func (t *Tracker) Projects(ctx context.Context) ([]trackers.Project, error) {
	// With an expired token the list would be empty, and there would be no error.
	if err := t.checkToken(ctx); err != nil {
		return nil, err
	}
	found, err := t.fetchProjects(ctx)
	if err != nil {
		return nil, err
	}
	projects := make([]trackers.Project, len(found))
	for i, p := range found {
		projects[i] = p.toProject()
	}
	return projects, nil
}

// fetchProjects uses Cloud's paged list if the site has it, and otherwise the
// older endpoint that returns all projects at once.
func (t *Tracker) fetchProjects(ctx context.Context) ([]rawProject, error) {
	self, err := t.account(ctx)
	if err != nil {
		return nil, err
	}
	if self.onCloud() {
		found, err := getAll[rawProject](ctx, t, "project/search", nil)
		if !isMissing(err) {
			return found, err
		}
	}
	var found []rawProject
	if err := t.get(ctx, "project", nil, &found); err != nil {
		return nil, err
	}
	return found, nil
}

// ProjectURL returns the address of a project's page.
func (t *Tracker) ProjectURL(project trackers.Project) string {
	return t.siteURL + "/browse/" + url.PathEscape(project.Name)
}
