package estimator

import (
	"cmp"
	"sync"

	"pointbot/estimator/internal/history"
)

// HistoryLength is the most examples that a team's history holds.
const HistoryLength = history.Held

// histories holds what each team has taught. Its zero value is ready for use.
type histories struct {
	mu     sync.Mutex
	byTeam map[string]*history.History
}

// open returns a team's history, to learn into.
func (h *histories) open(team string) *history.History {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.byTeam == nil {
		h.byTeam = map[string]*history.History{}
	}
	if h.byTeam[team] == nil {
		h.byTeam[team] = &history.History{}
	}
	return h.byTeam[team]
}

// find returns a team's history, or an empty one that is not kept.
func (h *histories) find(team string) *history.History {
	h.mu.Lock()
	defer h.mu.Unlock()
	if found := h.byTeam[team]; found != nil {
		return found
	}
	return &history.History{}
}

// Learn adds examples to their teams' histories, which keep them in order of
// creation, and those created together in order of learning. A history holds
// its latest HistoryLength examples at most. An example with
// no points teaches nothing, but still replaces one with the same id.
func (e *Estimator) Learn(examples ...Example) {
	for _, example := range examples {
		e.histories.open(example.Team).Learn(history.Example{
			ID: example.StoryID, Story: example.Story.Trimmed(), Points: example.Points, Created: example.Created.UTC(),
			Private: example.Private, Audience: example.Audience, ModelPoints: cmp.Or(example.ModelAnswer, example.ModelPoints.Given()), Anchored: example.Anchored,
		})
	}
}

// Forget removes an example, its text and all that it taught from a team's
// history.
func (e *Estimator) Forget(team, storyID string) {
	e.histories.find(team).Forget(storyID)
}

func (r Request) query() history.Query {
	return history.Query{ID: r.StoryID, Story: r.Story, Scale: r.Scale, Public: r.Public, Audience: r.Audience, Earlier: r.Trial}
}

func (e *Estimator) recall(request Request) history.Recall {
	return e.histories.find(request.Team).Recall(request.query())
}

// blend mixes the team's history into a result. The result comes with the
// model's answer in Points and ModelPoints, or with none; if the history has no
// answer either, it goes back without points.
func (e *Estimator) blend(request Request, result Estimate) Estimate {
	recall := e.recall(request)
	if recall.IsZero() {
		return result
	}
	estimate := recall.Estimate(result.ModelPoints)
	result.Points, result.Confidence, result.Chances = estimate.Points, estimate.Confidence, estimate.Chances
	result.Basis = basisOf(recall.Stages(), estimate.ModelShare)
	for _, example := range recall.Similar {
		result.Similar = append(result.Similar, Similar{StoryID: example.ID, Title: example.Story.Title, Points: example.Points})
	}
	return result
}
