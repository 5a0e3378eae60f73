package queue

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/trackers"
)

// discoverOn meets the projects that the allow-list names, so that the sweep
// serves them though no webhook ever comes.
func (q *Queue) discoverOn(ctx context.Context, tracker trackers.Tracker, started time.Time) {
	if len(q.Policy.Projects) == 0 || q.options.Sweep == 0 {
		return
	}
	for {
		interval := q.options.Sweep
		if err := q.discover(ctx, tracker, started); err != nil && ctx.Err() == nil {
			q.failed(tracker.Name(), err)
			q.Log.Error("cannot find the projects of POINTBOT_PROJECTS", "tracker", tracker.Name(), "error", err)
			interval = max(min(interval, sweepRetry), q.pauses.left(tracker.Name()))
		}
		if !wait(ctx, interval) {
			return
		}
	}
}

// discover has the bot arrive in a new project as of the last search, which
// did not find it: all that happened there since is the bot's business.
func (q *Queue) discover(ctx context.Context, tracker trackers.Tracker, started time.Time) error {
	name, began := "discovered "+tracker.Name()+" "+strings.Join(q.Policy.Projects, ","), time.Now()
	last, err := q.Store.Time(ctx, name)
	if err == nil && last.IsZero() {
		last, err = started, q.Store.SetTime(ctx, name, started)
	}
	if err != nil {
		return err
	}
	found, err := q.allowedProjects(ctx, tracker)
	if err != nil {
		return err
	}
	for _, project := range found {
		if _, err := q.Store.Meet(ctx, tracker.Name(), project, last.Truncate(time.Second)); err != nil {
			return err
		}
	}
	q.wakeSweeper()
	return q.Store.SetTime(ctx, name, began)
}

func (q *Queue) allowedProjects(ctx context.Context, tracker trackers.Tracker) ([]trackers.Project, error) {
	named, err := q.namedProjects(ctx, tracker)
	if err != nil || !slices.ContainsFunc(q.Policy.Projects, policy.IsPattern) {
		return named, err
	}
	all, err := tracker.Projects(ctx)
	return append(named, slices.DeleteFunc(all, func(project trackers.Project) bool { return !q.Policy.Projects.Allow(project.Name) })...), err
}

// namedProjects looks up those that are named in full and not met yet.
func (q *Queue) namedProjects(ctx context.Context, tracker trackers.Tracker) ([]trackers.Project, error) {
	met, err := q.Store.Projects(ctx)
	if err != nil {
		return nil, err
	}
	var found []trackers.Project
	for _, name := range q.Policy.Projects {
		if policy.IsPattern(name) || slices.ContainsFunc(met, func(p store.Project) bool { return strings.EqualFold(p.Name, name) }) {
			continue
		}
		project, err := tracker.Project(ctx, name)
		switch {
		case errors.Is(err, trackers.ErrNotFound):
			q.Log.Warn("a project of POINTBOT_PROJECTS is not on this tracker", "tracker", tracker.Name(), "error", err)
		case err != nil:
			return nil, err
		default:
			found = append(found, project)
		}
	}
	return found, nil
}
