package history

import (
	"slices"
	"sort"
	"time"

	"pointbot/estimator/points"
)

// trial is the forecast of an entry from the entries well before it.
type trial struct {
	neighbours []neighbour
	// The losses are those of each stage's forecasters. blendLosses is nil if
	// the model was not asked.
	habitLosses, voteLosses, blendLosses []float64
	// reference is the loss of the team's overall distribution.
	reference float64
	// teamScore says how far above the history's forecast the team's points were.
	teamScore float64
	outcome   outcome
}

// train brings the learners up to the last entry.
func (h *History) train() {
	window := tuning.window
	strides := len(h.entries) / window.stride * window.stride
	if h.current == nil || strides > window.tried && h.current.seen < strides {
		h.current, h.lagging = newLearner(h.ruler), newLearner(h.ruler)
	}
	for _, e := range h.entries[h.current.seen:] {
		e.step = h.ruler.Step(e.Points)
		if known := h.knownBefore(e); known > 0 && e.position >= strides-window.tried {
			h.try(e, known)
		} else {
			e.trial = nil
		}
		e.usual, e.taught = h.current.learn(e)
	}
}

// knownBefore counts the entries that the trial of e may use.
func (h *History) knownBefore(e *entry) int {
	latest := e.Created.Add(-tuning.window.trialLag)
	old := sort.Search(e.position, func(i int) bool { return h.entries[i].Created.After(latest) })
	return max(old, e.position-min(e.position/4, tuning.window.mostWithheld))
}

func (h *History) try(e *entry, known int) {
	for h.lagging.seen < known {
		h.lagging.learn(h.entries[h.lagging.seen])
	}
	// The search is the costly part, and holds until an earlier entry changes.
	if e.trial == nil {
		e.trial = &trial{neighbours: h.index.search(e.features.terms, known).best(tuning.vote.voters, everyone)}
	}
	forecast := h.lagging.forecast(*e.features, e.trial.neighbours, h.entries, nil)
	t, r := e.trial, h.ruler
	t.reference, t.teamScore = r.loss(forecast.habits[overall], e.step), teamScore(forecast.history, e.step)
	t.habitLosses, t.voteLosses = r.losses(forecast.habits, e.step), r.losses(forecast.votes, e.step)
	estimate := forecast.Estimate(e.ModelPoints)
	t.outcome = outcome{
		Trial: Trial{ID: e.ID, Created: e.Created, Points: estimate.Points, Confidence: estimate.Confidence, Median: h.lagging.given.Median(), Actual: e.Points},
		claim: estimate.Chances.Near(estimate.Points), hit: r.Near(estimate.Points, e.Points),
	}
	if t.blendLosses = nil; e.ModelPoints > 0 {
		t.blendLosses = r.losses(forecast.blends(r.Step(e.ModelPoints)), e.step)
		t.outcome.WithoutModel = r.chances(forecast.history).Median()
	}
}

// Trial is the estimate of an example from those before it.
type Trial struct {
	ID         string
	Created    time.Time
	Points     points.Given
	Confidence points.Confidence
	// WithoutModel is the history's own answer, if the model had a say in Points.
	WithoutModel points.Given
	// Median is that of the points which the estimate could draw on.
	Median, Actual points.Given
	Anchored       bool
}

// Trials returns the trials of up to count of the latest examples that are not
// anchored, and of the anchored ones among them, newest first.
func (h *History) Trials(scale points.Scale, count int) (trials []Trial) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.settle(scale)
	for _, e := range slices.Backward(h.entries) {
		if e.trial == nil || count == 0 {
			break
		}
		trial := e.trial.outcome.Trial
		if trial.Anchored = e.Anchored; !e.Anchored {
			count--
		}
		trials = append(trials, trial)
	}
	return trials
}
