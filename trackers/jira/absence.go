package jira

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"pointbot/trackers"
)

// Jira cannot prove a deletion: an issue with a security level that the bot is
// not in is as missing as a deleted one.
var (
	_ trackers.ProjectReader = (*Tracker)(nil)
	_ trackers.AccessChecker = (*Tracker)(nil)
)

// ProjectByID finds a project under the key that it has now.
func (t *Tracker) ProjectByID(ctx context.Context, projectID string) (trackers.Project, error) {
	found, err := t.findProject(ctx, projectID)
	if isPermanent(err) {
		return trackers.Project{}, t.noAccess(projectID)
	}
	return found, err
}

// CheckAccess asks for the Browse Projects permission, since Cloud's search
// answers an account that lacks it with an empty list.
func (t *Tracker) CheckAccess(ctx context.Context, project trackers.Project) error {
	var mine myPermissions
	err := t.get(ctx, "mypermissions", url.Values{"projectId": {project.ID}, "permissions": {browse}}, &mine)
	if isPermanent(err) || err == nil && !mine.Permissions[browse].Have {
		return t.noAccess(project.ID)
	}
	return err
}

func (t *Tracker) noAccess(projectID string) error {
	return &trackers.Error{Status: http.StatusForbidden, Message: fmt.Sprintf("the bot's account cannot read the issues of project %s on %s: "+
		"give it the Browse Projects permission, and check that no proxy answers in Jira's place", projectID, t.siteURL)}
}
