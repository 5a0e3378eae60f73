package report

import (
	"context"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
)

// Subject is the project or the team that some figures are about.
type Subject struct {
	// Members are the project, or those of the team's projects whose work is added up.
	Members []projects.Project
	IsTeam  bool
}

// storedAs returns what the daily outlooks of a subject's work are stored under. It returns nil for a part of a team,
// because a team's outlooks add up all its projects.
func (r Reporter) storedAs(ctx context.Context, subject Subject) (*store.Subject, error) {
	if !subject.IsTeam {
		return new(subject.Members[0].Subject()), nil
	}
	all, err := r.Projects.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	if len(subject.Members) != len(Members(all, subject.Members[0].Team)) {
		return nil, nil
	}
	return new(projects.TeamSubject(subject.Members)), nil
}
