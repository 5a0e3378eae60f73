package report

import (
	"context"
	"strings"

	"pointbot/bot/internal/projects"
	"pointbot/internal/planning/forecast"
)

// Team holds the figures of a team's projects together. Their milestones of the same name are one sprint.
type Team struct {
	Name     string   `json:"team"`
	Accuracy Accuracy `json:"accuracy"`
	Plan
}

func (r Reporter) team(ctx context.Context, members []projects.Project, known accuracies) (Team, error) {
	plan, err := r.teamPlan(ctx, members, "", fullExtent())
	if err != nil {
		return Team{}, err
	}
	// A team's projects share one history, so the first one's accuracy is the team's.
	accuracy, err := r.accuracy(ctx, members[0], known)
	if err != nil {
		return Team{}, err
	}
	return Team{Name: members[0].Team, Accuracy: accuracy, Plan: plan}, nil
}

// TeamPlan returns the plan of one or more of a team's projects together, with its lists cut short. The forecast is
// about the named milestone, or about the current one if the name is empty.
func (r Reporter) TeamPlan(ctx context.Context, members []projects.Project, milestone string) (Plan, error) {
	return r.teamPlan(ctx, members, milestone, pageExtent())
}

func (r Reporter) teamPlan(
	ctx context.Context,
	members []projects.Project,
	milestone string,
	shown extent,
) (Plan, error) {
	question, err := r.ask(ctx, members, forecast.Request{Milestone: milestone})
	if err != nil {
		return Plan{}, err
	}
	return r.planOf(ctx, Subject{Members: members, IsTeam: true}, question, shown)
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

// Named returns the project with a name, or else the members of the team with that name.
func Named(all []projects.Project, name string) ([]projects.Project, error) {
	project, errUnknown := projects.Find(all, name)
	if errUnknown == nil {
		return []projects.Project{project}, nil
	}
	members := Members(all, name)
	if len(members) == 0 {
		return nil, errUnknown
	}
	return members, nil
}
