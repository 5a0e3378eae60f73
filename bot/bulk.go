package bot

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/bot/internal/work"
	"pointbot/bot/policy"
	"pointbot/trackers"
)

// visitsAtOnce is for the tasks that do not wait for the model.
const visitsAtOnce = 4

// Progress is told how many of a long task's issues are done. It may be nil.
type Progress func(done, total int)

// meet finds a project on its tracker. The bot arrives there if it has not yet.
func (b *Bot) meet(ctx context.Context, name string) (projects.Project, error) {
	tracker, found, err := trackers.Find(ctx, b.options.Trackers, name)
	if err != nil {
		return projects.Project{}, err
	}
	project, err := b.parts.Projects.Meet(ctx, tracker.Name(), found, time.Now())
	switch {
	case err != nil:
		return project, err
	case !project.Served:
		return project, fmt.Errorf("%s is not in POINTBOT_PROJECTS: add it there first", found.Name)
	case project.Conflict != "":
		return project, errors.New(project.Conflict)
	}
	return project, nil
}

// Expand returns the names of the served projects that match a pattern such as
// "acme/*". Any other name comes back as it is.
func (b *Bot) Expand(ctx context.Context, pattern string) (names []string, _ error) {
	if !policy.IsPattern(pattern) {
		return []string{pattern}, nil
	}
	failures := []error{fmt.Errorf("no project that the bot serves matches %s", pattern)}
	for _, tracker := range b.options.Trackers {
		found, err := policy.Expand(ctx, tracker, pattern)
		failures = append(failures, err)
		for _, project := range found {
			if b.parts.Projects.Settings(tracker.Name(), project).Served {
				names = append(names, project.Name)
			}
		}
	}
	if len(names) == 0 {
		return nil, errors.Join(failures...)
	}
	return names, nil
}

// list returns the ids of the project's issues that match a query and a test.
func (b *Bot) list(ctx context.Context, name string, query trackers.Query, keep func(projects.Project, trackers.Issue) bool) (projects.Project, []string, error) {
	project, err := b.meet(ctx, name)
	if err != nil {
		return project, nil, err
	}
	var ids []string
	seen := map[string]bool{}
	err = work.Retry(ctx, func() error {
		for issue, err := range b.parts.Trackers[project.Tracker].Issues(ctx, project.Project.Project, query) {
			if err != nil {
				return err
			}
			if !seen[issue.ID] && keep(project, issue) {
				ids = append(ids, issue.ID)
			}
			seen[issue.ID] = true
		}
		return nil
	})
	return project, ids, err
}

// visitAll does a task on each issue, and stops at the first failure. It calls
// tally for one result at a time.
func (b *Bot) visitAll(ctx context.Context, project projects.Project, ids []string, task reconcile.Task, progress Progress, tally func(reconcile.Result) error) error {
	group, visiting := errgroup.WithContext(ctx)
	if group.SetLimit(1); task == reconcile.Learn || task == reconcile.Undo {
		group.SetLimit(visitsAtOnce)
	}
	var (
		counting sync.Mutex
		done     int
	)
	for _, id := range ids {
		group.Go(func() error {
			if visiting.Err() != nil {
				return context.Cause(visiting)
			}
			result, err := b.queue.VisitNow(visiting, store.Key{Tracker: project.Tracker, ID: id}, project.ID, task)
			if err != nil {
				return err
			}
			counting.Lock()
			defer counting.Unlock()
			if done++; progress != nil {
				progress(done, len(ids))
			}
			return tally(result)
		})
	}
	return group.Wait()
}
