// Package learning keeps the estimator in step with the stored examples, tries the model on them, and works out each
// team's track record. An example is a story with the team's points. A history is the set of examples that one team, or
// one project without a team, is estimated from.
package learning

import (
	"context"
	"slices"
	"sync"
	"unique"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
)

// changesAtOnce is how many changes to the examples are read at once.
const changesAtOnce = 2000

// History hands the estimator the examples that any process has stored. It reads a team's newest examples when they
// are first needed, and from then on follows the changes.
type History struct {
	store     *store.Store
	directory *projects.Directory
	engine    *estimator.Estimator
	model     store.Model

	mu sync.Mutex
	// seq is the number of the latest change that the estimator has been given.
	seq int64
	// loaded holds the projects whose examples have been read, each with the name of the history that they went into.
	loaded map[store.Key]string
	// histories holds the name of each example's history. That changes if the issue moves or its project changes teams.
	histories map[string]unique.Handle[string]
}

// New returns a History for an estimator that has learned nothing.
func New(db *store.Store, directory *projects.Directory, engine *estimator.Estimator) *History {
	name, strategy := engine.Model()
	return &History{
		store:     db,
		directory: directory,
		engine:    engine,
		model:     store.Model{Name: name, Strategy: strategy},
		loaded:    map[store.Key]string{},
		histories: map[string]unique.Handle[string]{},
	}
}

// Ready loads a project's history into the estimator, or brings it up to date. It returns a request for an estimate in
// which the fields that depend on the project are filled in.
func (h *History) Ready(ctx context.Context, project projects.Project) (estimator.Request, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.catchUp(ctx); err != nil {
		return estimator.Request{}, err
	}
	var examples []store.Example
	var read []store.Key
	for _, member := range h.directory.Sharing(project.History) {
		if h.loaded[member.Key()] == member.History {
			continue
		}
		newest, err := h.store.NewestExamples(ctx, h.model, member.Key(), estimator.HistoryLength)
		if err != nil {
			return estimator.Request{}, err
		}
		examples = append(examples, newest...)
		read = append(read, member.Key())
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

func (h *History) catchUp(ctx context.Context) error {
	if len(h.loaded) == 0 {
		// The estimator holds no examples that the changes so far could concern.
		var err error
		h.seq, err = h.store.LastSeq(ctx)
		return err
	}
	for {
		changes, err := h.store.ExamplesAfter(ctx, h.model, h.seq, changesAtOnce)
		if err != nil {
			return err
		}
		if len(changes) == 0 {
			return nil
		}
		// The changes may be due to a project's new name or visibility, which another process has stored.
		if _, err := h.directory.Refresh(ctx); err != nil {
			return err
		}
		h.learn(changes)
		h.seq = changes[len(changes)-1].Seq
	}
}

// learn hands examples to the estimator. It takes back those that are gone, or that now belong to another history.
func (h *History) learn(examples []store.Example) {
	for _, example := range examples {
		id := example.ID.String()
		project := h.directory.Get(example.ProjectKey())
		isGone := example.Example == nil
		if before, held := h.histories[id]; held && (isGone || before.Value() != project.History) {
			h.engine.Forget(before.Value(), id)
			delete(h.histories, id)
		}
		if _, loaded := h.loaded[project.Key()]; isGone || !loaded {
			continue
		}
		h.histories[id] = unique.Make(project.History)
		taught := forEstimator(example)
		taught.StoryID = id
		taught.Team = project.History
		taught.Private = !project.Public
		taught.Audience = project.Key().String()
		h.engine.Learn(taught)
	}
}

// forEstimator returns a stored example as the estimator takes it, under the key that people know it by.
func forEstimator(example store.Example) estimator.Example {
	return estimator.Example{
		StoryID:     example.Key,
		Story:       example.Story,
		Points:      example.Points,
		Created:     example.Created,
		ModelAnswer: example.ModelPoints,
		Anchored:    example.Anchored,
	}
}

// ModelToSkip returns the model whose placeholders would come out the same if they were made again. It returns "" if
// the project now has a history to estimate from, so that all placeholders are worth another try.
func (h *History) ModelToSkip(ctx context.Context, project projects.Project) (string, error) {
	for _, member := range h.directory.Sharing(project.History) {
		newest, err := h.store.NewestExamples(ctx, h.model, member.Key(), 1)
		if err != nil {
			return "", err
		}
		if len(newest) > 0 {
			return "", nil
		}
	}
	return h.model.Name, nil
}

// Examples returns the team's examples that a project may cite, under the keys that people know them by.
func (h *History) Examples(ctx context.Context, project projects.Project) ([]estimator.Example, error) {
	var examples []estimator.Example
	for _, member := range h.directory.Sharing(project.History) {
		if !project.MayCite(member) {
			continue
		}
		newest, err := h.store.NewestExamples(ctx, h.model, member.Key(), estimator.HistoryLength)
		if err != nil {
			return nil, err
		}
		for _, example := range slices.Backward(newest) {
			examples = append(examples, forEstimator(example))
		}
	}
	return examples, nil
}
