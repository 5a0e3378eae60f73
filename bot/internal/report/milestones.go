package report

import (
	"context"
	"math"

	"pointbot/bot/internal/store"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/planning/forecast"
)

// shownMilestones is how many of a project's milestones a report lists.
const shownMilestones = 8

// Milestone holds the totals of a milestone or a sprint. Each issue counts once: with the team's points if it has any,
// and otherwise with the bot's.
type Milestone struct {
	Name   string        `json:"milestone"`
	ID     string        `json:"id"`
	URL    string        `json:"url,omitempty"`
	Due    forecast.Date `json:"due"`
	Issues int           `json:"issues"`
	Open   int           `json:"open"`
	// Unsized counts the issues that add nothing to the totals, because they have no points or are too vague.
	Unsized int `json:"unsized"`
	// Team and Bot are the sums of the points that each gave.
	Team points.Given `json:"team_points"`
	Bot  points.Given `json:"bot_points"`
	// Total is Team plus Bot. It exceeds Done plus Remaining by the points of the issues that were dropped.
	Total     points.Given `json:"total"`
	Done      points.Given `json:"done"`
	Remaining points.Given `json:"remaining"`
	// Range is the low and the high end of where the total will be, 8 times in 10, once the team has sized the issues
	// that have only the bot's points.
	Range [2]points.Given `json:"range_80"`
}

// Milestones returns one page of a project's milestones, and the number of all its milestones.
func (r Reporter) Milestones(ctx context.Context, project store.Key, skip, limit int) ([]Milestone, int, error) {
	sprints, urls, err := r.readSprints(ctx, project, r.now())
	if err != nil {
		return nil, 0, err
	}
	start := min(skip, len(sprints))
	milestones, err := r.milestonesOf(ctx, project, firstN(sprints[start:], limit), urls)
	if err != nil {
		return nil, 0, err
	}
	return milestones, len(sprints), nil
}

// milestonesOf returns the totals of some sprints. It reads the issues of those that have none yet.
func (r Reporter) milestonesOf(
	ctx context.Context,
	project store.Key,
	sprints []forecast.Sprint,
	urls sprintURLs,
) ([]Milestone, error) {
	milestones := make([]Milestone, len(sprints))
	for i := range sprints {
		sprint := &sprints[i]
		if err := r.readSprintIssues(ctx, project, sprint); err != nil {
			return nil, err
		}
		milestone := totalsOf(*sprint)
		milestone.URL = urls[sprint.ID]
		milestone.Due = forecast.LastDay(sprint.Due, r.now().Location())
		milestones[i] = milestone
	}
	return milestones, nil
}

// totalsOf counts a sprint's issues and sums their points.
func totalsOf(sprint forecast.Sprint) Milestone {
	m := Milestone{Name: sprint.Name, ID: sprint.ID, Issues: len(sprint.Issues)}
	var botEstimates []estimator.Estimate
	for _, issue := range sprint.Issues {
		if issue.Closed.IsZero() {
			m.Open++
			m.Remaining = (m.Remaining + issue.Points).Rounded()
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
			botEstimates = append(botEstimates, estimator.Estimate{Points: issue.Points, Chances: issue.Guess})
		}
	}
	m.Total = (m.Team + m.Bot).Rounded()
	low, high := estimator.SumRange(botEstimates...)
	m.Range[0] = m.Team + points.Given(math.Round(low))
	m.Range[1] = m.Team + points.Given(math.Round(high))
	return m
}
