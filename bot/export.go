package bot

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/bot/internal/work"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/story"
	"pointbot/internal/planning/issuefile"
	"pointbot/trackers"
)

// Export writes a project's issues as a history file, oldest first. Only points
// that a person set go into it, and no issue with a security level. It only reads
// the tracker, and needs no database.
func Export(ctx context.Context, w io.Writer, tracker trackers.Tracker, project trackers.Project, choices policy.Policy, progress Progress) (Imported, error) {
	e := export{tracker: tracker, project: project, settings: choices.For(project.Name), editors: map[string]bool{}, tally: newImportTally()}
	if err := work.Retry(ctx, func() error { return e.list(ctx) }); err != nil {
		return Imported{}, err
	}
	rows := make([]issuefile.Issue, len(e.issues))
	group, reading := errgroup.WithContext(ctx)
	group.SetLimit(visitsAtOnce)
	done := 0
	for i, issue := range e.issues {
		group.Go(func() error {
			result, err := e.read(reading, issue)
			e.lock.Lock()
			defer e.lock.Unlock()
			rows[i] = e.row(issue, result.Example)
			if e.tally.add(result); progress != nil {
				done++
				progress(done, len(rows))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Imported{}, err
	}
	named := projects.Project{Project: store.Project{Project: project}, Settings: e.settings}
	return e.tally.imported(named), issuefile.Write(w, slices.DeleteFunc(rows, func(row issuefile.Issue) bool { return row.ID == "" }))
}

type export struct {
	tracker  trackers.Tracker
	project  trackers.Project
	settings policy.Settings

	self       trackers.User
	issues     []trackers.Issue
	milestones []trackers.Milestone

	// lock guards the rest.
	lock    sync.Mutex
	editors map[string]bool
	tally   importTally
}

func (e *export) list(ctx context.Context) (err error) {
	// A token that may read issues may lack the scope for these two, which are not essential.
	if e.self, err = e.tracker.Self(ctx); err != nil && !work.Permanent(err) {
		return err
	}
	if lister, ok := e.tracker.(trackers.MilestoneLister); ok {
		if e.milestones, err = lister.Milestones(ctx, e.project); err != nil && !work.Permanent(err) {
			return err
		}
	}
	listed := map[string]trackers.Issue{}
	for issue, err := range e.tracker.Issues(ctx, e.project, trackers.Query{}) {
		if err != nil {
			return err
		}
		listed[issue.ID] = issue
	}
	e.issues = slices.SortedFunc(maps.Values(listed), func(a, b trackers.Issue) int {
		return cmp.Or(a.Created.Compare(b.Created), len(a.Key)-len(b.Key), cmp.Compare(a.Key, b.Key))
	})
	return nil
}

// read asks for an issue that has points, since a listing does not say who set them.
func (e *export) read(ctx context.Context, issue trackers.Issue) (result reconcile.Result, _ error) {
	err := work.Retry(ctx, func() (err error) {
		whole := issue
		if issue.HasPoints() && !issue.Restricted {
			if whole, err = e.tracker.Issue(ctx, issue.ID); err != nil {
				return fmt.Errorf("reading %s: %w", issue.Key, err)
			}
		}
		result.Example, result.Skip = reconcile.Taught(whole, e.settings, e.self, func(user trackers.User) (editor bool) {
			editor, err = e.canEdit(ctx, whole, user)
			return editor
		})
		return err
	})
	return result, err
}

func (e *export) canEdit(ctx context.Context, issue trackers.Issue, user trackers.User) (bool, error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	editor, known := e.editors[user.ID]
	if !known {
		var err error
		if editor, err = e.tracker.CanEdit(ctx, issue, user); err != nil && !work.Permanent(err) {
			return false, err
		}
		e.editors[user.ID] = editor
	}
	return editor, nil
}

// row is the zero Issue for one that must not be exported.
func (e *export) row(issue trackers.Issue, example *reconcile.Example) (row issuefile.Issue) {
	if issue.Restricted {
		return row
	}
	row = issuefile.Issue{
		ID: issue.Key, Project: e.project.Name, Created: issue.Created, Closed: issue.ClosedAt,
		Milestone: issuefile.Milestone{Name: issue.Milestone}, Dropped: issue.Dropped, Unsized: issue.Unsized,
	}
	if row.Story, _ = story.Parse(issue.Title, issue.Body); example != nil {
		row.Story, row.Points = example.Story, example.Points
	}
	if i := slices.IndexFunc(e.milestones, func(m trackers.Milestone) bool { return m.ID == issue.MilestoneID }); i >= 0 {
		row.Milestone.Start, row.Milestone.Due = e.milestones[i].Start, e.milestones[i].Due
	}
	return row
}

// Examples returns what the bot has learned for a project, under the keys that
// people know. It fails if the bot has not met the project.
func (b *Bot) Examples(ctx context.Context, name string) ([]estimator.Example, error) {
	project, err := b.stored(ctx, name)
	if err != nil {
		return nil, err
	}
	return b.parts.History.Examples(ctx, project)
}
