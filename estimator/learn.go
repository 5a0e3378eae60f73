package estimator

import (
	"cmp"
	"sync"

	"pointbot/estimator/internal/history"
)

// HistoryLength is the most examples that a team's history holds.
const HistoryLength = history.Held

// History holds one team's examples. An Estimator keeps one for each team that it has learned from, for as long as it
// lives. A program whose teams do not all fit in memory manages its own histories, and sets Request.History.
//
// The zero History is empty. It is safe for concurrent use.
type History struct{ examples history.History }

// Learn is like Estimator.Learn. It ignores the example's Team.
func (h *History) Learn(example Example) {
	h.examples.Learn(history.Example{
		ID:          example.StoryID,
		Story:       example.Story.Trimmed(),
		Points:      example.Points,
		Created:     example.Created.UTC(),
		Private:     example.Private,
		Audience:    example.Audience,
		ModelPoints: cmp.Or(example.ModelAnswer, example.ModelPoints.Given()),
		Anchored:    example.Anchored,
	})
}

// Forget removes an example, its text and all that it taught.
func (h *History) Forget(storyID string) { h.examples.Forget(storyID) }

// histories holds each team's history. Its zero value is ready for use.
type histories struct {
	mu     sync.Mutex
	byTeam map[string]*History
}

// findOrAdd returns a team's history, and adds an empty one if the team has none.
func (h *histories) findOrAdd(team string) *History {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.byTeam == nil {
		h.byTeam = map[string]*History{}
	}
	if h.byTeam[team] == nil {
		h.byTeam[team] = &History{}
	}
	return h.byTeam[team]
}

// find returns a team's history. If the team has none, it returns an empty one without
// adding it, so that asking about unknown teams takes no memory.
func (h *histories) find(team string) *History {
	h.mu.Lock()
	defer h.mu.Unlock()
	if found := h.byTeam[team]; found != nil {
		return found
	}
	return &History{}
}

// Learn adds examples to their teams' histories. A history keeps its examples in
// order of creation, and those created at the same time in order of learning. It
// holds at most the latest HistoryLength. An example without points teaches
// nothing, but it still removes an earlier one with the same id.
func (e *Estimator) Learn(examples ...Example) {
	for _, example := range examples {
		e.histories.findOrAdd(example.Team).Learn(example)
	}
}

// Forget removes an example, its text and all that it taught from a team's
// history.
func (e *Estimator) Forget(team, storyID string) {
	e.histories.find(team).Forget(storyID)
}

// historyOf returns the history that a request is estimated from.
func (e *Estimator) historyOf(request Request) *history.History {
	if request.History != nil {
		return &request.History.examples
	}
	return &e.histories.find(request.Team).examples
}

func (r Request) query() history.Query {
	return history.Query{
		ID:       r.StoryID,
		Story:    r.Story,
		Scale:    r.Scale,
		Public:   r.Public,
		Audience: r.Audience,
		Earlier:  r.Trial,
	}
}

func (e *Estimator) recall(request Request) history.Recall {
	return e.historyOf(request).Recall(request.query())
}

// blend combines the team's history with the model's answer, which is in the
// estimate's ModelPoints and may be 0. If the team has no history, it returns the
// estimate as it is.
func (e *Estimator) blend(request Request, estimate Estimate) Estimate {
	recall := e.recall(request)
	if recall.IsZero() {
		return estimate
	}
	blended := recall.Estimate(estimate.ModelPoints)
	estimate.Points = blended.Points
	estimate.Confidence = blended.Confidence
	estimate.Chances = blended.Chances
	estimate.Basis = basisOf(recall.Stages(), blended.ModelShare)
	for _, example := range recall.Similar {
		similar := Similar{StoryID: example.ID, Title: example.Story.Title, Points: example.Points}
		estimate.Similar = append(estimate.Similar, similar)
	}
	return estimate
}
