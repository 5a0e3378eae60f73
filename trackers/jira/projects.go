package jira

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"pointbot/trackers"
)

type project struct {
	ID         id     `json:"id"`
	Key        string `json:"key"`
	Type       string `json:"projectTypeKey"`
	Simplified bool   `json:"simplified"`
}

func (p project) project() trackers.Project { return trackers.Project{ID: string(p.ID), Name: p.Key} }

func (p project) teamManaged() bool { return p.Simplified }

// mayHaveCustomers reports whether a public comment might be mailed outside
// the team. An older server does not name the project's type.
func (p project) mayHaveCustomers() bool { return p.Type != "software" && p.Type != "business" }

func projectKey(id string) string { return "project " + id }

var keyPattern = regexp.MustCompile(`^[A-Za-z]\w*$`)

// Project finds a project by its key, in any letter case.
func (t *Tracker) Project(ctx context.Context, name string) (trackers.Project, error) {
	if keyPattern.MatchString(name) {
		if found, err := t.findProject(ctx, strings.ToUpper(name)); !isPermanent(err) {
			return found, err
		}
	}
	return trackers.Project{}, &trackers.Error{Status: http.StatusNotFound, Message: fmt.Sprintf(
		"%s shows pointbot no project with the key %q. Check the key, and that the bot's account has the Browse Projects permission.", t.siteURL, name)}
}

func (t *Tracker) findProject(ctx context.Context, keyOrID string) (trackers.Project, error) {
	var found project
	refused := t.get(ctx, "project/"+url.PathEscape(keyOrID), nil, &found)
	if !isPermanent(refused) {
		return found.project(), refused
	}
	// A token may be allowed to read a project's issues but not the project.
	for raw, err := range t.search(ctx, projectJQL(trackers.Project{Name: keyOrID}), "project") {
		if home := raw.Fields.Project; err != nil || home.Key == keyOrID || string(home.ID) == keyOrID {
			return home.project(), err
		}
		break
	}
	return trackers.Project{}, refused
}

// Projects lists the projects that the account may browse.
func (t *Tracker) Projects(ctx context.Context) ([]trackers.Project, error) {
	// An expired token would be shown an empty list.
	if _, err := t.Self(ctx); err != nil {
		return nil, err
	}
	var found []project
	var err error
	onCloud := t.self.Load().onCloud()
	if onCloud {
		found, err = collect[project](ctx, t, "project/search", nil)
	}
	if !onCloud || isMissing(err) {
		err = t.get(ctx, "project", nil, &found)
	}
	if err != nil {
		return nil, err
	}
	projects := make([]trackers.Project, len(found))
	for i, p := range found {
		projects[i] = p.project()
	}
	return projects, nil
}

// CanEdit reports whether the issue can be assigned to the user, which is the
// nearest that Jira tells an account without administrator rights. Where
// the account may not even ask that, having changed a mark is the proof.
func (t *Tracker) CanEdit(ctx context.Context, issue trackers.Issue, who trackers.User) (bool, error) {
	self, err := t.account(ctx)
	if err != nil || who.ID == "" {
		return false, err
	}
	if who.ID == self.user().ID {
		return true, nil
	}
	query := url.Values{"issueKey": {issue.Key}, "maxResults": {"1000"}}
	if self.onCloud() {
		query.Set("accountId", who.ID)
	} else {
		query.Set("username", who.Login)
	}
	var assignable []user
	err = t.get(ctx, "user/assignable/search", query, &assignable)
	// Jira answers 401 even to a good token that may not assign issues.
	denied := isPermanent(err)
	if hasStatus(err, http.StatusUnauthorized) {
		_, err = t.Self(ctx)
		denied = err == nil
	}
	if denied {
		return slices.ContainsFunc(issue.Changes, func(c trackers.Change) bool { return c.By.ID == who.ID && !c.Opening }), nil
	}
	// The search also finds names that merely start alike.
	return slices.ContainsFunc(assignable, func(u user) bool { return u.user().ID == who.ID }), err
}

// ProjectURL returns the address of a project's page.
func (t *Tracker) ProjectURL(project trackers.Project) string {
	return t.siteURL + "/browse/" + url.PathEscape(project.Name)
}
