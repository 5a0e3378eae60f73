package report

import (
	"context"
	"math"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
	"pointbot/estimator/points"
)

const shownMilestones = 8

// Milestone is the total of a milestone or a sprint. Each issue counts once:
// with its team's points, or else with the bot's.
type Milestone struct {
	Name   string `json:"milestone"`
	Issues int    `json:"issues"`
	Open   int    `json:"open"`
	// Unsized are in no total: they have no points, or are too vague.
	Unsized int          `json:"unsized"`
	Team    points.Given `json:"team_points"`
	Bot     points.Given `json:"bot_points"`
	// Range holds, 8 times in 10, the total once the team has sized the bot's part.
	Range [2]points.Given `json:"range_80"`
}

func (r Reporter) milestones(ctx context.Context, project store.Key) ([]Milestone, error) {
	names, err := r.Store.Milestones(ctx, project)
	milestones := make([]Milestone, len(names))
	for i, name := range names {
		issues, err := r.Store.MilestoneIssues(ctx, project, name.ID)
		if err != nil {
			return nil, err
		}
		milestones[i] = total(name.Name, issues)
	}
	return milestones, err
}

func total(name string, issues []store.Issue) Milestone {
	m := Milestone{Name: name, Issues: len(issues)}
	var estimates []estimator.Estimate
	for _, issue := range issues {
		if !issue.Closed {
			m.Open++
		}
		switch {
		case issue.Team.Teaches():
			m.Team += issue.Team
		case issue.Standing == reconcile.Untouched && !issue.Vague:
			m.Bot += issue.Points
			estimates = append(estimates, estimator.Estimate{Points: issue.Points, Chances: issue.Chances})
		default:
			m.Unsized++
		}
	}
	low, high := estimator.SumRange(estimates...)
	m.Team, m.Range = rounded(m.Team), [2]points.Given{rounded(m.Team + points.Given(math.Round(low))), rounded(m.Team + points.Given(math.Round(high)))}
	return m
}

// rounded keeps 0.1 and 0.2 points from making 0.30000000000000004.
func rounded(sum points.Given) points.Given { return points.Given(math.Round(float64(sum)*100) / 100) }
