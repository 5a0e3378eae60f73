package gitea

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
	"pointbot/trackers/internal/dropped"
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
	project, found, err := t.fetch(ctx, id)
	if err != nil {
		return trackers.Issue{}, err
	}
	issue := t.issue(project, found)
	err = t.readTimeline(ctx, &issue, found)
	return issue, err
}

func (t *Tracker) fetch(ctx context.Context, id string) (trackers.Project, *sdk.Issue, error) {
	projectID, _, _ := strings.Cut(id, "/")
	project, err := t.recentProject(ctx, projectID)
	if err != nil {
		return project, nil, err
	}
	at := locate(trackers.Issue{ID: id, Project: project})
	found, _, err := t.api.sdk(ctx).GetIssue(at.owner, at.repo, at.number)
	switch {
	case err != nil:
		return project, nil, plain(err)
	case found.Repository != nil && formatID(found.Repository.ID) != projectID:
		return project, nil, fmt.Errorf("%s is another repository now: %w", project.Name, errMoved)
	case found.PullRequest != nil:
		return project, nil, &trackers.Error{Status: http.StatusNotFound, Message: found.HTMLURL + " is a pull request"}
	}
	return project, found, nil
}

// Issues lists a repository's issues, newest first.
func (t *Tracker) Issues(ctx context.Context, project trackers.Project, query trackers.Query) iter.Seq2[trackers.Issue, error] {
	return func(yield func(trackers.Issue, error) bool) {
		project, err := t.recentProject(ctx, project.ID)
		var filter url.Values
		if err == nil {
			filter, err = t.filter(ctx, project, query)
		}
		if err != nil {
			yield(trackers.Issue{}, err)
			return
		}
		issues := list[*sdk.Issue]{path: repoPath(project) + "/issues", query: filter, id: func(issue *sdk.Issue) int64 { return issue.ID }}
		for found, err := range issues.each(ctx, t.api) {
			if err != nil {
				yield(trackers.Issue{}, noIssuesUnit(project, err))
				return
			}
			if !yield(t.issue(project, found), nil) {
				return
			}
		}
	}
}

func (t *Tracker) filter(ctx context.Context, project trackers.Project, query trackers.Query) (url.Values, error) {
	filter := url.Values{"state": {"all"}, "type": {"issues"}}
	if query.OpenOnly {
		filter.Set("state", "open")
	}
	if !query.UpdatedSince.IsZero() {
		filter.Set("since", query.UpdatedSince.UTC().Format(time.RFC3339))
	}
	if query.Filter != "" {
		return nil, &trackers.Error{Status: http.StatusBadRequest, Message: "Gitea has no query language: choose issues by milestone"}
	}
	if query.Milestone == "" {
		return filter, nil
	}
	// Gitea ignores a milestone that it does not know, and lists every issue.
	milestones, err := t.Milestones(ctx, project)
	var ids []string
	for _, milestone := range milestones {
		if strings.EqualFold(milestone.Name, query.Milestone) {
			ids = append(ids, milestone.ID)
		}
	}
	if err == nil && len(ids) == 0 {
		err = &trackers.Error{Status: http.StatusNotFound, Message: fmt.Sprintf("%s has no milestone %q", project.Name, query.Milestone)}
	}
	filter.Set("milestones", strings.Join(ids, ","))
	return filter, err
}

func (t *Tracker) issue(project trackers.Project, found *sdk.Issue) trackers.Issue {
	issue := trackers.Issue{
		ID: issueID(project.ID, found.Index), Key: project.Name + "#" + formatID(found.Index), URL: found.HTMLURL,
		Project: project, Title: found.Title, Body: found.Body, Author: user(found.Poster),
		Created: found.Created, Updated: found.Updated, Closed: found.State == sdk.StateClosed,
	}
	if found.Milestone != nil {
		issue.Milestone, issue.MilestoneID = found.Milestone.Title, formatID(found.Milestone.ID)
	}
	spelling := t.labels(project)
	for _, label := range found.Labels {
		issue.Labels = append(issue.Labels, label.Name)
		if mark, ok := spelling.Mark(label.Name); ok {
			issue.Marks = append(issue.Marks, mark)
		}
	}
	if issue.Closed {
		issue.ClosedAt, issue.Dropped = timeOf(found.Closed), slices.ContainsFunc(issue.Labels, dropped.Means)
	}
	return issue
}
