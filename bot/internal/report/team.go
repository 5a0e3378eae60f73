package report

import (
	"context"
	"strings"

	"pointbot/bot/internal/projects"
	"pointbot/internal/planning/forecast"
)

// Team holds the figures that a team's projects have in common.
type Team struct {
	Name     string   `json:"team"`
	Accuracy Accuracy `json:"accuracy"`
	// Forecast has no finish date. It holds the pace and the weekly velocity of the projects together.
	Forecast forecast.Forecast `json:"forecast"`
}

// Team returns the figures of one or more of a team's projects together.
func (r Reporter) Team(ctx context.Context, members []projects.Project) (Team, error) {
	return r.team(ctx, members, accuracies{})
}

func (r Reporter) team(ctx context.Context, members []projects.Project, known accuracies) (Team, error) {
	now := r.now()
	question := forecast.Question{At: now}
	for _, member := range members {
		finished, err := r.Store.FinishedByDay(ctx, member.Key(), now.Add(-forecast.Lookback), now)
		if err != nil {
			return Team{}, err
		}
		question.Finished = append(question.Finished, finished...)
	}
	// A team's projects share one history, so the first one's accuracy is the team's.
	accuracy, err := r.accuracy(ctx, members[0], known)
	if err != nil {
		return Team{}, err
	}
	return Team{
		Name:     members[0].Team,
		Accuracy: accuracy,
		Forecast: forecast.Make(question),
	}, nil
}

// Members returns those of some projects that belong to the team with a name, in any letter case.
func Members(all []projects.Project, team string) []projects.Project {
	var members []projects.Project
	for _, project := range all {
		if project.Team != "" && strings.EqualFold(project.Team, team) {
			members = append(members, project)
		}
	}
	return members
}
