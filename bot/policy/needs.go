package policy

import (
	"context"
	"fmt"
	"slices"

	"pointbot/trackers"
)

// Needs returns what the bot will do in a project.
func (p Policy) Needs(project string) trackers.Needs { return p.For(project).Needs() }

// Needs returns what the bot will do in the project.
func (s Settings) Needs() trackers.Needs {
	if s.Mode == Write || s.Mode == OnRequest {
		return trackers.Needs{Writes: true, Labels: s.Labels, Field: true}
	}
	return trackers.Needs{Writes: s.Mode == Suggest}
}

// Expand returns the projects that one entry of Projects names on a tracker,
// and fails if there is none.
func Expand(ctx context.Context, tracker trackers.Tracker, entry string) ([]trackers.Project, error) {
	if !IsPattern(entry) {
		project, err := tracker.Project(ctx, entry)
		if err != nil {
			return nil, err
		}
		return []trackers.Project{project}, nil
	}
	all, err := tracker.Projects(ctx)
	all = slices.DeleteFunc(all, func(project trackers.Project) bool { return !matches(entry, project.Name) })
	if err == nil && len(all) == 0 {
		err = fmt.Errorf("the bot's %s account belongs to no project that matches %s: add it to them", tracker.Name(), entry)
	}
	return all, err
}
