package work

import (
	"context"
	"sync"
	"unique"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
	"pointbot/trackers"
)

const (
	// historyPage is how many stored examples are read at once.
	historyPage = 2000
	// shortestRecord is the fewest issues that the comment reports a record on.
	shortestRecord = 20
)

// History keeps the estimator in step with the stored examples, which any
// process may have written.
type History struct {
	parts Parts

	mu  sync.Mutex
	seq int64
	// teams holds the team of each example, which a move or a rename changes.
	teams map[string]unique.Handle[string]
}

// Team returns the name of the history that a project learns into.
func (h *History) Team(tracker string, project trackers.Project) string {
	if team := h.parts.Policy.Teams.Of(project.Name); team != "" {
		return "team:" + team
	}
	return store.Key{Tracker: tracker, ID: project.ID}.String()
}

// CatchUp hands the estimator the changes that it has not seen.
func (h *History) CatchUp(ctx context.Context) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	for {
		page, err := h.parts.Store.LearnedAfter(ctx, h.seq, historyPage)
		if err != nil || len(page) == 0 {
			return err
		}
		var examples []estimator.Example
		for _, learned := range page {
			id, team := learned.ID.String(), unique.Make(h.Team(learned.ID.Tracker, learned.Project))
			if before, ok := h.teams[id]; ok && (before != team || learned.Lesson == nil) {
				h.parts.Estimator.Forget(before.Value(), id)
				delete(h.teams, id)
			}
			if lesson := learned.Lesson; lesson != nil {
				h.teams[id] = team
				examples = append(examples, estimator.Example{
					StoryID: id, Team: team.Value(), Private: !learned.Project.Public,
					Story: lesson.Story, Points: lesson.Points, Created: lesson.Created,
					ModelPoints: lesson.ModelPoints, Anchored: lesson.Anchored,
				})
			}
		}
		h.parts.Estimator.Learn(examples...)
		h.seq = page[len(page)-1].Seq
	}
}

// Cite replaces the ids of similar issues by the keys that people know them by.
func (h *History) Cite(ctx context.Context, similar []estimator.Similar) error {
	for i := range similar {
		example, err := h.parts.Store.Example(ctx, store.ParseKey(similar[i].StoryID))
		if err != nil {
			return err
		}
		similar[i].StoryID = example.Key
	}
	return nil
}

func (h *History) record(team string) reconcile.Record {
	record := h.parts.Estimator.Record(team)
	if record.Issues < shortestRecord {
		return reconcile.Record{}
	}
	return reconcile.Record{Issues: record.Issues, Error: record.MAE, MedianError: record.MedianMAE, WithinStep: record.WithinOneStep}
}
