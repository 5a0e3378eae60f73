package bot

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"pointbot/bot/internal/store"
	"pointbot/bot/internal/work"
	"pointbot/trackers"
)

// visitsAtOnce is for the tasks that do not wait for the model.
const visitsAtOnce = 4

// Progress is told how many of a long task's issues are done. It may be nil.
type Progress func(done, total int)

// meet finds a project on its tracker. The bot arrives there if it has not yet.
func (b *Bot) meet(ctx context.Context, name string) (store.Project, error) {
	tracker, project, err := trackers.Find(ctx, b.options.Trackers, name)
	if err != nil {
		return store.Project{}, err
	}
	if !b.options.Policy.Projects.Allow(project.Name) {
		return store.Project{}, fmt.Errorf("%s is not in POINTBOT_PROJECTS: add it there first", project.Name)
	}
	return b.queue.Store.Meet(ctx, tracker.Name(), project, time.Now())
}

// list returns the ids of the project's issues that match a query and a test.
func (b *Bot) list(ctx context.Context, name string, query trackers.Query, keep func(trackers.Issue) bool) (store.Project, []string, error) {
	project, err := b.meet(ctx, name)
	if err != nil {
		return project, nil, err
	}
	var ids []string
	seen := map[string]bool{}
	err = b.queue.Patiently(ctx, project.Tracker, func() error {
		for issue, err := range b.queue.Trackers[project.Tracker].Issues(ctx, project.Project, query) {
			if err != nil {
				return err
			}
			if !seen[issue.ID] && keep(issue) {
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
func (b *Bot) visitAll(ctx context.Context, project store.Project, ids []string, task work.Task, progress Progress, tally func(work.Result) error) error {
	group, visiting := errgroup.WithContext(ctx)
	if group.SetLimit(1); task == work.Learn || task == work.Undo {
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
