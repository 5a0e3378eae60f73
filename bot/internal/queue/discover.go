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

// runDiscovery keeps looking for the projects that POINTBOT_PROJECTS names, so that the sweep serves them even if no
// webhook ever comes.
func (q *Queue) runDiscovery(ctx context.Context, tracker trackers.Tracker, started time.Time) {
	if len(q.options.Projects) == 0 || q.options.Sweep == 0 {
		return
	}
	var failures int
	for {
		untilNext := q.options.Sweep
		err := q.Discover(ctx, tracker, started)
		if ctx.Err() != nil {
			return
		}
		if err == nil {
			failures = 0
		} else {
			failures++
			q.noteTrackerError(tracker.Name(), err)
			q.parts.Log.Error("cannot find the projects of POINTBOT_PROJECTS", "tracker", tracker.Name(), "error", err)
			untilNext = min(untilNext, retry.Listing.AfterFailures(failures))
		}
		if !wait(ctx, max(untilNext, q.pauseLeft(tracker.Name()))) {
			return
		}
	}
}

// Discover stores the projects that POINTBOT_PROJECTS names. One that is new to the bot did not exist at the last
// search. So the time of that search becomes its Arrived, and all issues opened in it since are estimated. started
// is when this process began.
func (q *Queue) Discover(ctx context.Context, tracker trackers.Tracker, started time.Time) error {
	began := q.parts.Store.Now()
	// The time of the last search is stored under a name that includes the setting. After a change of the setting there
	// is thus no last search, and a project that the change adds is served from the start of this process.
	name := "discovered " + tracker.Name() + " " + strings.Join(q.options.Projects, ",")
	lastSearch, err := q.parts.Store.Time(ctx, name)
	if err != nil {
		return err
	}
	// Each process searches at its start. After that, one search in each interval serves all processes.
	if lastSearch.After(started) && began.Sub(lastSearch).Abs() < q.options.Sweep {
		return nil
	}
	if lastSearch.IsZero() {
		lastSearch = started
		if err := q.parts.Store.SetTime(ctx, name, started); err != nil {
			return err
		}
	}
	found, err := q.allowedProjects(ctx, tracker)
	if err != nil {
		return err
	}
	for _, project := range found {
		if _, err := q.parts.Projects.Meet(ctx, tracker.Name(), project, lastSearch.Truncate(time.Second)); err != nil {
			return err
		}
	}
	q.wakeSweeper()
	return q.parts.Store.SetTime(ctx, name, began)
}

// allowedProjects returns the tracker's projects that POINTBOT_PROJECTS names in full or by a pattern.
func (q *Queue) allowedProjects(ctx context.Context, tracker trackers.Tracker) ([]trackers.Project, error) {
	allowed, err := q.namedProjects(ctx, tracker)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(q.options.Projects, policy.IsPattern) {
		return allowed, nil
	}
	all, err := tracker.Projects(ctx)
	if err != nil {
		return nil, err
	}
	for _, project := range all {
		if q.options.Projects.Allow(project.Name) {
			allowed = append(allowed, project)
		}
	}
	return allowed, nil
}

// namedProjects looks up the projects that are named in full, and that the bot has not met under that name.
func (q *Queue) namedProjects(ctx context.Context, tracker trackers.Tracker) ([]trackers.Project, error) {
	met, err := q.parts.Projects.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	var found []trackers.Project
	for _, name := range q.options.Projects {
		// If the project that had the name is lost or renamed, the name may have been given to another.
		known, _ := projects.Find(met, name)
		isMet := strings.EqualFold(known.Name, name) && known.LostSince.IsZero()
		if isMet || policy.IsPattern(name) {
			continue
		}
		project, err := tracker.Project(ctx, name)
		if errors.Is(err, trackers.ErrNotFound) {
			q.parts.Log.Warn("a project of POINTBOT_PROJECTS is not on this tracker",
				"tracker", tracker.Name(),
				"error", err)
			continue
		}
		if err != nil {
			return nil, err
		}
		found = append(found, project)
	}
	return found, nil
}
