package report

import (
	"cmp"
	"context"
	"slices"
	"time"

	"pointbot/bot/internal/learning"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/estimator/points"
)

// Selection says which of a project's issues to list. One of its fields is set.
type Selection struct {
	Milestone string
	Standing  reconcile.Standing
	// Week is the first of seven days on which the issues were finished.
	Week time.Time
	// Size is the team's points of finished issues.
	Size points.Given
	// Scored lists the issues behind the verdict, or those of one Confidence.
	Scored     bool
	Confidence points.Confidence
	Attention  bool
}

// List returns up to a number of the issues behind a figure. It leaves out those with a security level.
func (r Reporter) List(ctx context.Context, project projects.Project, which Selection, limit int) ([]Issue, error) {
	if which.Attention {
		needy, _, err := r.openIssues(ctx, project)
		return needy[:min(len(needy), limit)], err
	}
	stored, err := r.selected(ctx, project, which, limit)
	if err != nil {
		return nil, err
	}
	stored = slices.DeleteFunc(stored, func(issue store.Issue) bool { return issue.Title == "" })
	stored = stored[:min(len(stored), limit)]
	err = r.screen(ctx, stored, true)
	issues := make([]Issue, len(stored))
	for i := range stored {
		issues[i] = listed(stored[i], project.Scale)
	}
	return issues, err
}

func (r Reporter) selected(ctx context.Context, project projects.Project, which Selection, limit int) ([]store.Issue, error) {
	key := project.Key()
	switch {
	case which.Milestone != "":
		return r.Store.MilestoneIssues(ctx, key, which.Milestone)
	case which.Standing != "":
		return r.Store.IssuesStanding(ctx, key, which.Standing, limit)
	case which.Size > 0:
		closed, err := r.Store.ClosedIssues(ctx, key, time.Time{}, r.now(), sizedIssues)
		return slices.DeleteFunc(closed, func(issue store.Issue) bool { return issue.Team != which.Size || issue.Dropped || issue.Unsized }), err
	case which.Scored:
		record, err := r.History.Record(ctx, project)
		if err != nil {
			return nil, err
		}
		return r.scored(ctx, key, record, which.Confidence)
	default:
		closed, err := r.Store.ClosedIssues(ctx, key, which.Week, which.Week.AddDate(0, 0, 7), limit)
		return slices.DeleteFunc(closed, func(issue store.Issue) bool { return issue.Dropped || issue.Unsized }), err
	}
}

// scored gives each of the project's own issues the estimate that the verdict scored.
func (r Reporter) scored(ctx context.Context, project store.Key, record learning.Record, confidence points.Confidence) (issues []store.Issue, _ error) {
	for _, scored := range slices.Backward(record.Scored) {
		example, err := r.Store.Example(ctx, scored.Issue)
		if err != nil {
			return nil, err
		}
		if example.Example != nil && example.ProjectKey() == project && cmp.Or(confidence, scored.Confidence) == scored.Confidence {
			issues = append(issues, store.Issue{Key: example.Key, URL: example.URL, Summary: reconcile.Summary{Title: example.Story.Title, Team: scored.Actual, Points: scored.Points}})
		}
	}
	return issues, nil
}

func listed(stored store.Issue, scale points.Scale) Issue {
	issue := Issue{Key: stored.Key, Title: stored.Title, URL: stored.URL, ID: stored.ID, Closed: stored.Closed, Unsized: stored.Unsized, Points: cmp.Or(stored.Team, stored.OnTracker), ByTeam: true}
	if stored.Standing == reconcile.Untouched {
		issue.Points, issue.ByTeam, issue.secret = stored.Points, false, isSecret(stored)
	} else if stored.Points > 0 {
		issue.Estimate = scale.Name(stored.Points)
	}
	if scale.HasNames() && issue.Points > 0 {
		issue.Name = scale.Name(issue.Points)
	}
	return issue
}
