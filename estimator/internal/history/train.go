package history

import (
	"sort"
	"time"
)

const (
	// Only the latest entries are tried, and teach the wording; older ones
	// still count in the habits and the vote. Both windows move in strides, as
	// each move means learning afresh.
	trialWindow   = 1000
	wordingWindow = 5000
	stride        = 500

	// trialLag keeps an issue's siblings out of its trial. They would not have
	// had points yet, and would make similar issues look better than they are.
	trialLag = 7 * 24 * time.Hour
	// Where issues came in bulk or have no dates, a trial goes without at most
	// a quarter of the earlier ones, and at most this many.
	mostWithheld = 100
)

// trial is the forecast of an entry from the entries well before it.
type trial struct {
	neighbours []neighbour
	// The losses are those of each stage's forecasters. blendLosses is nil if
	// the model was not asked.
	habitLosses, voteLosses, blendLosses []float64
	// reference is the loss of the team's overall distribution.
	reference float64
	outcome   outcome
}

// firstWorded is the first of so many entries to teach the wording.
func firstWorded(entries int) int { return max(0, entries/stride*stride-wordingWindow) }

// train brings the learners up to the last entry.
func (h *History) train() {
	strides := len(h.entries) / stride * stride
	if h.current == nil || strides > trialWindow && h.current.seen < strides {
		h.current, h.lagging = newLearner(firstWorded(strides)), newLearner(firstWorded(strides))
	}
	for _, e := range h.entries[h.current.seen:] {
		known := 0
		if e.position >= strides-trialWindow {
			known = h.knownBefore(e)
		}
		if known == 0 {
			e.trial = nil
		} else {
			h.try(e, known)
		}
		e.usual, e.taught = h.current.learn(e)
	}
}

// knownBefore counts the entries that the trial of e may use.
func (h *History) knownBefore(e *entry) int {
	latest := e.Created.Add(-trialLag)
	old := sort.Search(e.position, func(i int) bool { return h.entries[i].Created.After(latest) })
	return max(old, e.position-min(e.position/4, mostWithheld))
}

func (h *History) try(e *entry, known int) {
	for h.lagging.seen < known {
		h.lagging.learn(h.entries[h.lagging.seen])
	}
	// The search is the costly part, and holds until an earlier entry changes.
	if e.trial == nil {
		e.trial = &trial{neighbours: h.index.search(e.features.terms, known).best(voters, everyone)}
	}
	forecast := h.lagging.forecast(*e.features, e.trial.neighbours, h.entries, nil)
	t, step := e.trial, e.step()
	t.reference = loss(forecast.habits[overall], step)
	t.habitLosses, t.voteLosses = losses(forecast.habits, step), losses(forecast.votes, step)
	if t.blendLosses = nil; !e.ModelPoints.IsZero() {
		t.blendLosses = losses(forecast.blends(e.ModelPoints), step)
	}
	t.outcome = newOutcome(forecast.Estimate(e.ModelPoints), h.lagging.given.Median(), e.Points)
}
