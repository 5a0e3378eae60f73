package gitea

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"strconv"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

// issueID is the repository's id and the issue's number, "7/12", which a
// rename or a transfer leaves alone.
func issueID(projectID string, number int64) string {
	return projectID + "/" + formatID(number)
}

// address is where the API finds an issue.
type address struct {
	owner, repo string
	number      int64
}

func locate(issue trackers.Issue) address {
	owner, repo := split(issue.Project.Name)
	_, digits, _ := strings.Cut(issue.ID, "/")
	// An id that is not ours gives issue 0, which Gitea does not find.
	number, _ := strconv.ParseInt(digits, 10, 64)
	return address{owner, repo, number}
}

// Issue reads an issue and then its timeline.
func (t *Tracker) Issue(ctx context.Context, id string) (trackers.Issue, error) {
	issue, err := t.readIssue(ctx, id)
	if errors.Is(err, errMoved) || errors.Is(err, trackers.ErrNotFound) {
		// The repository's remembered name may be at fault.
		projectID, _, _ := strings.Cut(id, "/")
		t.repositories.Delete(projectID)
		return t.readIssue(ctx, id)
	}
	return issue, err
}

func (t *Tracker) readIssue(ctx context.Context, id string) (trackers.Issue, error) {
	projectID, _, _ := strings.Cut(id, "/")
	project, err := t.projectByID(ctx, projectID)
	if err != nil {
		return trackers.Issue{}, err
	}
	at := locate(trackers.Issue{ID: id, Project: project})
	found, _, err := t.api.sdk(ctx).GetIssue(at.owner, at.repo, at.number)
	switch {
	case err != nil:
		return trackers.Issue{}, plain(err)
	case found.Repository != nil && formatID(found.Repository.ID) != projectID:
		return trackers.Issue{}, fmt.Errorf("%s is another repository now: %w", project.Name, errMoved)
	case found.PullRequest != nil:
		return trackers.Issue{}, &trackers.Error{Status: http.StatusNotFound, Message: found.HTMLURL + " is a pull request"}
	}
	issue := t.issue(project, found)
	err = t.readTimeline(ctx, &issue)
	return issue, err
}

// Issues lists a repository's issues, newest first.
func (t *Tracker) Issues(ctx context.Context, project trackers.Project, query trackers.Query) iter.Seq2[trackers.Issue, error] {
	return func(yield func(trackers.Issue, error) bool) {
		project, err := t.projectByID(ctx, project.ID)
		if err != nil {
			yield(trackers.Issue{}, err)
			return
		}
		options, err := t.listOptions(ctx, project, query)
		if err != nil {
			yield(trackers.Issue{}, err)
			return
		}
		owner, repo := split(project.Name)
		for found, err := range pages(func(page sdk.ListOptions) ([]*sdk.Issue, *sdk.Response, error) {
			options.ListOptions = page
			return t.api.sdk(ctx).ListRepoIssues(owner, repo, options)
		}) {
			if err != nil {
				yield(trackers.Issue{}, err)
				return
			}
			if !yield(t.issue(project, found), nil) {
				return
			}
		}
	}
}

func (t *Tracker) listOptions(ctx context.Context, project trackers.Project, query trackers.Query) (sdk.ListIssueOption, error) {
	options := sdk.ListIssueOption{State: sdk.StateAll, Type: sdk.IssueTypeIssue, Since: query.UpdatedSince.UTC()}
	if query.OpenOnly {
		options.State = sdk.StateOpen
	}
	if query.Filter != "" {
		return options, &trackers.Error{Status: http.StatusBadRequest, Message: "Gitea has no query language: choose issues by milestone"}
	}
	if query.Milestone == "" {
		return options, nil
	}
	// Gitea ignores a milestone that it does not know, and lists every issue.
	owner, repo := split(project.Name)
	for milestone, err := range pages(func(page sdk.ListOptions) ([]*sdk.Milestone, *sdk.Response, error) {
		return t.api.sdk(ctx).ListRepoMilestones(owner, repo, sdk.ListMilestoneOption{ListOptions: page, State: sdk.StateAll})
	}) {
		if err != nil {
			return options, err
		}
		if strings.EqualFold(milestone.Title, query.Milestone) {
			options.Milestones = []string{formatID(milestone.ID)}
			return options, nil
		}
	}
	return options, &trackers.Error{Status: http.StatusNotFound, Message: fmt.Sprintf("%s has no milestone %q", project.Name, query.Milestone)}
}

func (t *Tracker) issue(project trackers.Project, found *sdk.Issue) trackers.Issue {
	issue := trackers.Issue{
		ID: issueID(project.ID, found.Index), Key: project.Name + "#" + formatID(found.Index), URL: found.HTMLURL,
		Project: project, Title: found.Title, Body: found.Body, Author: user(found.Poster),
		Created: found.Created, Updated: found.Updated, Closed: found.State == sdk.StateClosed,
	}
	if found.Milestone != nil {
		issue.Milestone = found.Milestone.Title
	}
	for _, label := range found.Labels {
		issue.Labels = append(issue.Labels, label.Name)
		if mark, ok := t.labels.Mark(label.Name); ok {
			issue.Marks = append(issue.Marks, mark)
		}
	}
	return issue
}
