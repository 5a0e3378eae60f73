package queue

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/retry"
	"pointbot/bot/policy"
	"pointbot/trackers"
)

// discoverOn meets the projects that the allow-list names, so that the sweep
// serves them though no webhook ever comes.
func (q *Queue) discoverOn(ctx context.Context, tracker trackers.Tracker, started time.Time) {
	if len(q.options.Projects) == 0 || q.options.Sweep == 0 {
		return
	}
	for {
		interval := q.options.Sweep
		if err := q.discover(ctx, tracker, started); err != nil && ctx.Err() == nil {
			q.noteTrackerError(tracker.Name(), err)
			q.parts.Log.Error("cannot find the projects of POINTBOT_PROJECTS", "tracker", tracker.Name(), "error", err)
			interval = max(min(interval, retry.Listing.First), q.pauseLeft(tracker.Name()))
		}
		if !wait(ctx, interval) {
			return
		}
	}
}

// discover has the bot arrive in a new project as of the last search, which
// did not find it: so it serves all issues that were opened there since.
func (q *Queue) discover(ctx context.Context, tracker trackers.Tracker, started time.Time) error {
	name, began := "discovered "+tracker.Name()+" "+strings.Join(q.options.Projects, ","), q.parts.Store.Now()
	last, err := q.parts.Store.Time(ctx, name)
	if err == nil && last.IsZero() {
		last, err = started, q.parts.Store.SetTime(ctx, name, started)
	}
	if err != nil {
		return err
	}
	found, err := q.allowedProjects(ctx, tracker)
	if err != nil {
		return err
	}
	for _, project := range found {
		if _, err := q.parts.Projects.Meet(ctx, tracker.Name(), project, last.Truncate(time.Second)); err != nil {
			return err
		}
	}
	q.wakeSweeper()
	return q.parts.Store.SetTime(ctx, name, began)
}

func (q *Queue) allowedProjects(ctx context.Context, tracker trackers.Tracker) ([]trackers.Project, error) {
	named, err := q.namedProjects(ctx, tracker)
	if err != nil || !slices.ContainsFunc(q.options.Projects, policy.IsPattern) {
		return named, err
	}
	all, err := tracker.Projects(ctx)
	return append(named, slices.DeleteFunc(all, func(project trackers.Project) bool { return !q.options.Projects.Allow(project.Name) })...), err
}

// namedProjects looks up those that are named in full and not met yet.
func (q *Queue) namedProjects(ctx context.Context, tracker trackers.Tracker) ([]trackers.Project, error) {
	met, err := q.parts.Projects.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	var found []trackers.Project
	for _, name := range q.options.Projects {
		// A name whose project is lost or renamed may have been given to another.
		if known, _ := projects.Find(met, name); policy.IsPattern(name) || strings.EqualFold(known.Name, name) && known.LostSince.IsZero() {
			continue
		}
		project, err := tracker.Project(ctx, name)
		switch {
		case errors.Is(err, trackers.ErrNotFound):
			q.parts.Log.Warn("a project of POINTBOT_PROJECTS is not on this tracker", "tracker", tracker.Name(), "error", err)
		case err != nil:
			return nil, err
		default:
			found = append(found, project)
		}
	}
	return found, nil
}
