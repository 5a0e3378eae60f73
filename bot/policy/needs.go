package policy

import (
	"context"
	"fmt"
	"slices"

	"pointbot/trackers"
)

// Needs returns what the bot will write in a project, so that its rights there can be checked.
func (p Policy) Needs(project string) trackers.Needs { return p.For(project).Needs() }

// Needs returns what the bot will write in a project with these settings.
func (s Settings) Needs() trackers.Needs {
	if s.Mode == Write || s.Mode == OnRequest {
		return trackers.Needs{Writes: true, Labels: s.Labels, Field: true}
	}
	return trackers.Needs{Writes: s.Mode == Suggest}
}

// Expand returns a tracker's projects that match one entry of Projects, which is a
// name or a pattern. It is an error if none does.
func Expand(ctx context.Context, tracker trackers.Tracker, entry string) ([]trackers.Project, error) {
	if !IsPattern(entry) {
		project, err := tracker.Project(ctx, entry)
		if err != nil {
			return nil, err
		}
		return []trackers.Project{project}, nil
	}
	all, err := tracker.Projects(ctx)
	matching := slices.DeleteFunc(all, func(project trackers.Project) bool { return !matches(entry, project.Name) })
	if err != nil {
		// A listing that fails part of the way may still have found some projects.
		return matching, err
	}
	if len(matching) == 0 {
		return matching, fmt.Errorf("the bot's %s account belongs to no project that matches %s: add it to them",
			tracker.Name(), entry)
	}
	return matching, nil
}
