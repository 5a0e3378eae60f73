package report

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/planning/forecast"
	"pointbot/trackers"
)

// ShownMilestones is how many a report has.
const ShownMilestones = 8

// Milestone is the total of a milestone or a sprint. Each issue counts once:
// with its team's points, or else with the bot's.
type Milestone struct {
	Name   string        `json:"milestone"`
	ID     string        `json:"id"`
	URL    string        `json:"url,omitempty"`
	Due    forecast.Date `json:"due"`
	Issues int           `json:"issues"`
	Open   int           `json:"open"`
	// Unsized are in no total: they have no points, or are too vague.
	Unsized int          `json:"unsized"`
	Team    points.Given `json:"team_points"`
	Bot     points.Given `json:"bot_points"`
	// Total is Team and Bot. It is also Done, Remaining and the points of dropped issues.
	Total     points.Given `json:"total"`
	Done      points.Given `json:"done"`
	Remaining points.Given `json:"remaining"`
	// Range holds, 8 times in 10, the total once the team has sized the bot's part.
	Range [2]points.Given `json:"range_80"`
}

// planned returns an issue as it counts in a plan: with the points on the tracker,
// or else with the bot's silent ones. Points that a person removed do not count.
func planned(stored store.Issue) forecast.Issue {
	issue := forecast.Issue{
		Key: stored.Key, Title: stored.Title, URL: stored.URL, Points: cmp.Or(stored.OnTracker, stored.Team),
		Created: stored.Created, Closed: stored.ClosedAt, Dropped: stored.Dropped, Tracked: stored.Tracked,
	}
	if stored.Closed && issue.Closed.IsZero() {
		issue.Closed = stored.Created // Format 1 did not store when. The next sweep does.
	}
	if stored.Standing != reconcile.Untouched {
		return issue
	}
	if stored.Removed {
		issue.Points = 0
	} else if issue.Points == 0 && !stored.Vague {
		issue.Points, issue.Unseen = stored.Points, stored.Silent
	}
	if issue.Points > 0 {
		guess := estimator.Estimate{Points: issue.Points}
		if issue.Points == stored.Points {
			guess.Chances = stored.Chances
		}
		issue.Guess = guess.Spread()
	}
	return issue
}

// sprints returns a project's milestones in order, without their issues, and their addresses by id.
func (r Reporter) sprints(ctx context.Context, project store.Key, at time.Time) ([]forecast.Sprint, map[string]string, error) {
	stored, err := r.Store.Milestones(ctx, project)
	slices.SortStableFunc(stored, func(a, b trackers.Milestone) int { return a.Created.Compare(b.Created) })
	sprints, urls := make([]forecast.Sprint, len(stored)), map[string]string{}
	for i, m := range stored {
		sprints[i], urls[m.ID] = forecast.Sprint{ID: m.ID, Name: m.Name, Start: m.Start, Due: m.Due}, m.URL
		if m.Closed {
			sprints[i].Ended = cmp.Or(m.ClosedAt, m.Due, m.Created, time.Unix(1, 0))
		}
	}
	forecast.Order(sprints, at)
	return sprints, urls, err
}

// fill reads a sprint's issues, if it has none yet. Epics and sub-tasks are in no total.
func (r Reporter) fill(ctx context.Context, project store.Key, sprint *forecast.Sprint) error {
	if sprint.Issues != nil {
		return nil
	}
	issues, err := r.Store.MilestoneIssues(ctx, project, sprint.ID)
	if err != nil {
		return err
	}
	issues = slices.DeleteFunc(issues, func(issue store.Issue) bool { return issue.Unsized })
	err = r.screen(ctx, issues, false)
	sprint.Issues = make([]forecast.Issue, len(issues))
	for i, issue := range issues {
		sprint.Issues[i] = planned(issue)
	}
	return err
}

// Milestones returns a run of a project's milestones, and how many it has in all.
func (r Reporter) Milestones(ctx context.Context, project store.Key, skip, limit int) ([]Milestone, int, error) {
	sprints, urls, err := r.sprints(ctx, project, r.now())
	if err != nil {
		return nil, 0, err
	}
	milestones, err := r.totals(ctx, project, sprints[min(skip, len(sprints)):min(skip+limit, len(sprints))], urls)
	return milestones, len(sprints), err
}

func (r Reporter) totals(ctx context.Context, project store.Key, sprints []forecast.Sprint, urls map[string]string) ([]Milestone, error) {
	milestones := make([]Milestone, len(sprints))
	for i := range sprints {
		if err := r.fill(ctx, project, &sprints[i]); err != nil {
			return nil, err
		}
		milestones[i] = total(sprints[i])
		milestones[i].URL, milestones[i].Due = urls[sprints[i].ID], forecast.LastDay(sprints[i].Due, r.now().Location())
	}
	return milestones, nil
}

func total(sprint forecast.Sprint) Milestone {
	m := Milestone{Name: sprint.Name, ID: sprint.ID, Issues: len(sprint.Issues)}
	var estimates []estimator.Estimate
	for _, issue := range sprint.Issues {
		if issue.Closed.IsZero() {
			m.Open, m.Remaining = m.Open+1, (m.Remaining + issue.Points).Rounded()
		} else if !issue.Dropped {
			m.Done = (m.Done + issue.Points).Rounded()
		}
		switch {
		case issue.Points == 0:
			m.Unsized++
		case issue.Guess.IsZero():
			m.Team = (m.Team + issue.Points).Rounded()
		default:
			m.Bot = (m.Bot + issue.Points).Rounded()
			estimates = append(estimates, estimator.Estimate{Points: issue.Points, Chances: issue.Guess})
		}
	}
	low, high := estimator.SumRange(estimates...)
	m.Total, m.Range = (m.Team + m.Bot).Rounded(), [2]points.Given{m.Team + points.Given(math.Round(low)), m.Team + points.Given(math.Round(high))}
	return m
}
