// Package learning keeps the estimator in step with the stored examples, tries the model on them, and works out each
// team's track record. An example is a story with the team's points. A history is the set of examples that one team, or
// one project without a team, is estimated from.
package learning

import (
	"context"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
)

const (
	// changesAtOnce is how many changes to the examples are read at once.
	changesAtOnce = 2000
	// teamsBytes bounds the memory of the histories. The process takes about twice as much for them, because Go lets a
	// heap double between collections.
	teamsBytes = 80_000_000
	// loadsAtOnce bounds the memory of the histories that are being loaded, when many teams are opened together.
	loadsAtOnce = 2
)

// History hands the estimator the examples that any process has stored. It reads a team's newest examples when they
// are needed, and follows the changes for as long as the team stays in memory.
type History struct {
	store     *store.Store
	directory *projects.Directory
	engine    *estimator.Estimator
	model     store.Model
	loads     *semaphore.Weighted

	mu sync.Mutex
	// seq is the number of the latest change that the teams have followed.
	seq int64
	// teams holds the histories that were used last.
	teams cache[*team]
	// replays outlast their teams, so that a report does not have to load every team again.
	replays cache[replay]
}

// New returns a History that holds no team yet.
func New(db *store.Store, directory *projects.Directory, engine *estimator.Estimator) *History {
	name, strategy := engine.Model()
	return &History{
		store:     db,
		directory: directory,
		engine:    engine,
		model:     store.Model{Name: name, Strategy: strategy},
		loads:     semaphore.NewWeighted(loadsAtOnce),
		teams:     newCache[*team](teamsBytes),
		replays:   newCache[replay](replaysBytes),
	}
}

// Ready loads a project's history, or brings it up to date. It returns a request for an estimate in which the fields
// that depend on the project are filled in.
//
// The request holds the history, so it stays valid if the team is evicted. For the same reason it must not be kept
// for long.
func (h *History) Ready(ctx context.Context, project projects.Project) (estimator.Request, error) {
	history, err := h.current(ctx, project)
	if err != nil {
		return estimator.Request{}, err
	}
	if history == nil {
		history, err = h.load(ctx, project)
		if err != nil {
			return estimator.Request{}, err
		}
	}
	request := project.Request()
	request.History = history
	return request, nil
}

// current brings a project's history up to date and returns it. It returns nil if the history must be loaded.
func (h *History) current(ctx context.Context, project projects.Project) (*estimator.History, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.catchUp(ctx); err != nil {
		return nil, err
	}
	return h.find(project), nil
}

// find returns a project's history, or nil if it is not in memory or its team has changed.
func (h *History) find(project projects.Project) *estimator.History {
	loaded, isHeld := h.teams.Get(project.History)
	if !isHeld || !maps.Equal(loaded.members, membersOf(h.directory.Sharing(project.History))) {
		return nil
	}
	return loaded.history
}

// load reads a project's history, and has it learn from its examples.
func (h *History) load(ctx context.Context, project projects.Project) (*estimator.History, error) {
	if err := h.loads.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer h.loads.Release(1)
	history, err := h.read(ctx, project)
	if err != nil {
		return nil, err
	}
	// A history learns when it is first asked. That is most of a load's work, so it is done within the limit on loads.
	history.Track(project.Scale)
	return history, nil
}

// read adds a project's history to the teams in memory, unless another caller has just done so. It holds the lock
// throughout, so that the new team misses no change.
func (h *History) read(ctx context.Context, project projects.Project) (*estimator.History, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if history := h.find(project); history != nil {
		return history, nil
	}
	sharing := h.directory.Sharing(project.History)
	newest, err := h.store.NewestExamples(ctx, h.model, projects.Keys(sharing), heldExamples)
	if err != nil {
		return nil, err
	}
	loaded := newTeam(membersOf(sharing), newest)
	h.teams.Add(project.History, loaded)
	h.teams.trim()
	return loaded.history, nil
}

// CatchUp has the teams in memory follow the changes that they have not seen, so that deleted text leaves memory too.
// It loads no team.
func (h *History) CatchUp(ctx context.Context) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.catchUp(ctx)
}

func (h *History) catchUp(ctx context.Context) error {
	last, err := h.store.LastSeq(ctx)
	if err != nil {
		return err
	}
	if last == h.seq {
		return nil
	}
	// The changes may be due to a project's new name or visibility, which another process has stored.
	if _, err := h.directory.Refresh(ctx); err != nil {
		return err
	}
	for h.seq < last && h.teams.Len() > 0 {
		changes, err := h.store.ExamplesAfter(ctx, h.model, h.seq, changesAtOnce)
		if err != nil {
			return err
		}
		if len(changes) == 0 {
			break
		}
		h.follow(changes)
		h.seq = changes[len(changes)-1].Seq
	}
	h.seq = last
	return nil
}

// follow hands changes to the teams in memory. It evicts those that cannot follow, and those that no longer fit.
func (h *History) follow(changes []store.Example) {
	for _, name := range h.teams.Keys() {
		loaded, _ := h.teams.Peek(name)
		if err := loaded.followAll(changes); err != nil {
			h.teams.Remove(name)
		}
	}
	h.teams.trim()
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
	newest, err := h.store.NewestExamples(ctx, h.model, h.teamOf(project), 1)
	if err != nil {
		return "", err
	}
	if len(newest) > 0 {
		return "", nil
	}
	return h.model.Name, nil
}

// Examples returns the team's newest examples that a project may cite, under the keys that people know them by.
func (h *History) Examples(ctx context.Context, project projects.Project) ([]estimator.Example, error) {
	citable := slices.DeleteFunc(h.directory.Sharing(project.History), func(member projects.Project) bool {
		return !project.MayCite(member)
	})
	newest, err := h.store.NewestExamples(ctx, h.model, projects.Keys(citable), estimator.HistoryLength)
	if err != nil {
		return nil, err
	}
	var examples []estimator.Example
	for _, example := range newest {
		examples = append(examples, forEstimator(example))
	}
	return examples, nil
}

// teamOf returns the keys of the projects that share a project's history.
func (h *History) teamOf(project projects.Project) []store.Key {
	return projects.Keys(h.directory.Sharing(project.History))
}
