package report

// This file turns stored milestones and issues into the sprints and issues that package forecast works with.

import (
	"cmp"
	"context"
	"slices"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
	"pointbot/internal/planning/forecast"
	"pointbot/trackers"
)

// sprintURLs maps a sprint's id to its address on the tracker.
type sprintURLs map[string]string

// readSprints returns a project's milestones without their issues. Those that are still to come at the given time are
// first, and then the past ones from the latest back.
func (r Reporter) readSprints(
	ctx context.Context,
	project store.Key,
	at time.Time,
) ([]forecast.Sprint, sprintURLs, error) {
	milestones, err := r.Store.Milestones(ctx, project)
	if err != nil {
		return nil, nil, err
	}
	slices.SortStableFunc(milestones, func(a, b trackers.Milestone) int { return a.Created.Compare(b.Created) })
	sprints := make([]forecast.Sprint, len(milestones))
	urls := sprintURLs{}
	for i, milestone := range milestones {
		sprints[i] = sprintOf(milestone)
		urls[milestone.ID] = milestone.URL
	}
	forecast.Order(sprints, at)
	return sprints, urls, nil
}

func sprintOf(milestone trackers.Milestone) forecast.Sprint {
	sprint := forecast.Sprint{
		ID:    milestone.ID,
		Name:  milestone.Name,
		Start: milestone.Start,
		Due:   milestone.Due,
	}
	if milestone.Closed {
		// A sprint without an end counts as open, so a closed one gets an end even if the tracker gave no date.
		longAgo := time.Unix(1, 0)
		sprint.Ended = cmp.Or(milestone.ClosedAt, milestone.Due, milestone.Created, longAgo)
	}
	return sprint
}

// readSprintIssues sets a sprint's Issues, unless they have been read already. It leaves out epics and sub-tasks.
func (r Reporter) readSprintIssues(ctx context.Context, project store.Key, sprint *forecast.Sprint) error {
	if sprint.Issues != nil {
		return nil
	}
	issues, err := r.Store.MilestoneIssues(ctx, project, sprint.ID)
	if err != nil {
		return err
	}
	issues = slices.DeleteFunc(issues, func(issue store.Issue) bool { return issue.Unsized })
	if err := r.beforeSumming(ctx, issues); err != nil {
		return err
	}
	sprint.Issues = make([]forecast.Issue, len(issues))
	for i, issue := range issues {
		sprint.Issues[i] = plannedIssue(issue)
	}
	return nil
}

// plannedIssue returns an issue as it counts in a plan: with the points that it has on the tracker, or else with the
// bot's estimate. If a person took the bot's points off the issue, it counts with none.
func plannedIssue(stored store.Issue) forecast.Issue {
	issue := forecast.Issue{
		Key:     stored.Key,
		Title:   stored.Title,
		URL:     stored.URL,
		Points:  cmp.Or(stored.OnTracker, stored.Team),
		Created: stored.Created,
		Closed:  stored.ClosedAt,
		Dropped: stored.Dropped,
		Tracked: stored.Tracked,
	}
	if stored.Closed && issue.Closed.IsZero() {
		// The first database format did not store when an issue was closed. The next sweep fills that in.
		issue.Closed = stored.Created
	}
	if stored.Standing != reconcile.Untouched {
		return issue
	}

	if stored.Removed {
		issue.Points = 0
	} else if issue.Points == 0 && !stored.Vague {
		issue.Points = stored.Points
		issue.Unseen = stored.Silent
	}
	if issue.Points > 0 {
		guess := estimator.Estimate{Points: issue.Points}
		// The stored chances belong to the latest estimate, but the tracker may still show an earlier one.
		if issue.Points == stored.Points {
			guess.Chances = stored.Chances
		}
		issue.Guess = guess.Spread()
	}
	return issue
}
