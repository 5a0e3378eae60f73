// Package learning keeps the estimator in step with the stored examples, tries
// the model on them, and works out each team's track record.
package learning

import (
	"context"
	"slices"
	"sync"
	"unique"

	"pointbot/bot/internal/comment"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
)

// changesAtOnce is how many changes to the examples are read at once.
const changesAtOnce = 2000

// History hands the estimator the examples that any process has stored. A team's
// are read when they are first needed, and only the newest of them.
type History struct {
	store     *store.Store
	directory *projects.Directory
	engine    *estimator.Estimator
	model     store.Model

	mu  sync.Mutex
	seq int64
	// loaded holds the projects whose examples have been read, with the history that they went into.
	loaded map[store.Key]string
	// histories holds the history of each example, which a move or a rename changes.
	histories map[string]unique.Handle[string]
}

// New returns a History for an estimator that has learned nothing.
func New(db *store.Store, directory *projects.Directory, engine *estimator.Estimator) *History {
	h := &History{store: db, directory: directory, engine: engine, loaded: map[store.Key]string{}, histories: map[string]unique.Handle[string]{}}
	h.model.Name, h.model.Strategy = engine.Model()
	return h
}

// Ready brings a project's history up to date, and returns the part of a request
// for an estimate that the project decides.
func (h *History) Ready(ctx context.Context, project projects.Project) (estimator.Request, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.catchUp(ctx); err != nil {
		return estimator.Request{}, err
	}
	var examples []store.Example
	var read []store.Key
	for _, member := range h.directory.Sharing(project.History) {
		if h.loaded[member.Key()] != member.History {
			newest, err := h.store.NewestExamples(ctx, h.model, member.Key(), estimator.HistoryLength)
			if err != nil {
				return estimator.Request{}, err
			}
			examples, read = append(examples, newest...), append(read, member.Key())
		}
	}
	for _, key := range read {
		h.loaded[key] = project.History
	}
	slices.Reverse(examples)
	h.learn(examples)
	return project.Request(), nil
}

// CatchUp hands the estimator the changes that it has not seen, so that deleted text leaves memory too.
func (h *History) CatchUp(ctx context.Context) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.catchUp(ctx)
}

func (h *History) catchUp(ctx context.Context) (err error) {
	if len(h.loaded) == 0 {
		h.seq, err = h.store.LastSeq(ctx)
		return err
	}
	for {
		changes, err := h.store.ExamplesAfter(ctx, h.model, h.seq, changesAtOnce)
		if err != nil || len(changes) == 0 {
			return err
		}
		// A change may be that of a project's name or visibility, made by another process.
		if _, err := h.directory.Refresh(ctx); err != nil {
			return err
		}
		h.learn(changes)
		h.seq = changes[len(changes)-1].Seq
	}
}

func (h *History) learn(examples []store.Example) {
	for _, example := range examples {
		id, project := example.ID.String(), h.directory.Get(example.ProjectKey())
		if before, held := h.histories[id]; held && (before.Value() != project.History || example.Example == nil) {
			h.engine.Forget(before.Value(), id)
			delete(h.histories, id)
		}
		if _, loaded := h.loaded[project.Key()]; loaded && example.Example != nil {
			h.histories[id] = unique.Make(project.History)
			h.engine.Learn(estimator.Example{
				StoryID: id, Team: project.History, Private: !project.Public, Audience: project.Key().String(),
				Story: example.Story, Points: example.Points, Created: example.Created, ModelAnswer: example.ModelPoints, Anchored: example.Anchored,
			})
		}
	}
}

// Citations looks up similar issues by their ids. It leaves out those that have
// since been deleted, gone missing, lost their points, or become too private for the project.
func (h *History) Citations(ctx context.Context, project projects.Project, ids []string) (cited []comment.Citation, _ error) {
	for _, id := range ids {
		example, err := h.store.Example(ctx, store.ParseKey(id))
		if err != nil {
			return nil, err
		}
		if example.Example != nil && project.MayCite(h.directory.Get(example.ProjectKey())) {
			cited = append(cited, comment.Citation{ID: example.ID.String(), Key: example.Key, URL: example.URL, Title: example.Story.Title, Points: example.Points, Project: example.Project})
		}
	}
	return cited, nil
}

// WithKeys returns an estimate's similar issues under the keys that people know them by.
func (h *History) WithKeys(ctx context.Context, project projects.Project, similar []estimator.Similar) (named []estimator.Similar, _ error) {
	ids := make([]string, len(similar))
	for i := range similar {
		ids[i] = similar[i].StoryID
	}
	cited, err := h.Citations(ctx, project, ids)
	for _, other := range cited {
		named = append(named, estimator.Similar{StoryID: other.Key, Title: other.Title, Points: other.Points})
	}
	return named, err
}

// ModelToSkip returns the model whose placeholders would come out the same if
// they were made again, or "" if the project now has a history to estimate from.
func (h *History) ModelToSkip(ctx context.Context, project projects.Project) (string, error) {
	for _, member := range h.directory.Sharing(project.History) {
		if newest, err := h.store.NewestExamples(ctx, h.model, member.Key(), 1); err != nil || len(newest) > 0 {
			return "", err
		}
	}
	return h.model.Name, nil
}

// Examples returns those that a project may see, under the keys that people know.
func (h *History) Examples(ctx context.Context, project projects.Project) (examples []estimator.Example, _ error) {
	for _, member := range h.directory.Sharing(project.History) {
		newest, err := h.store.NewestExamples(ctx, h.model, member.Key(), estimator.HistoryLength)
		if err != nil {
			return nil, err
		}
		for _, e := range slices.Backward(newest) {
			if project.MayCite(member) {
				examples = append(examples, estimator.Example{
					StoryID: e.Key, Story: e.Story, Points: e.Points, Created: e.Created, ModelAnswer: e.ModelPoints, Anchored: e.Anchored,
				})
			}
		}
	}
	return examples, nil
}
