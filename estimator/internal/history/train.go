package history

import (
	"slices"
	"sort"
	"time"

	"pointbot/estimator/points"
)

// trial holds the result of forecasting an entry from the entries well before it.
type trial struct {
	neighbours []neighbour
	// These hold the loss of each forecaster of stages 1, 3 and 4. blendLosses is nil if
	// the model was not asked.
	habitLosses, voteLosses, blendLosses []float64
	// overallLoss is the loss of the overall habit, with which the other losses are compared.
	overallLoss float64
	// teamScore says how far above the history's forecast the team's points were. See scoreOfTeam.
	teamScore float64
	outcome   outcome
}

// train has the learners learn the entries that they have not seen yet, with a trial for
// each of the latest. It starts again from the first entry if something that they had
// learned has changed, or if the window of entries with trials has moved.
func (h *History) train() {
	wholeStrides := roundDown(len(h.entries), tuning.window.stride)
	firstTried := wholeStrides - tuning.window.tried
	windowMoved := h.current != nil && firstTried > 0 && h.current.seen < wholeStrides
	if h.current == nil || windowMoved {
		h.current = newLearner(h.scale)
		h.lagging = newLearner(h.scale)
	}
	for _, e := range h.entries[h.current.seen:] {
		e.step = h.scale.Step(e.Points)
		known := h.knownBefore(e)
		if known > 0 && e.position >= firstTried {
			h.runTrial(e, known)
		} else {
			e.trial = nil
		}
		e.usual, e.taught = h.current.learn(e)
	}
}

// knownBefore returns how many entries, from the first, the trial of e may use. Those are
// the ones that were created at least trialLag before it. But the trial never goes without
// more than a quarter of the earlier entries, or more than mostWithheld.
func (h *History) knownBefore(e *entry) int {
	cutoff := e.Created.Add(-tuning.window.trialLag)
	oldEnough := sort.Search(e.position, func(i int) bool { return h.entries[i].Created.After(cutoff) })
	mostWithheld := min(e.position/4, tuning.window.mostWithheld)
	return max(oldEnough, e.position-mostWithheld)
}

// runTrial forecasts e from the first known entries, and stores in e.trial how that went.
func (h *History) runTrial(e *entry, known int) {
	for h.lagging.seen < known {
		h.lagging.learn(h.entries[h.lagging.seen])
	}
	// The search is the costly part. Its result is kept, and stays valid until an earlier
	// entry is added, reworded or forgotten.
	if e.trial == nil {
		similarities := h.index.search(e.features.terms, known)
		e.trial = &trial{neighbours: similarities.best(tuning.vote.voters, anyPosition)}
	}
	forecast := h.lagging.forecast(*e.features, e.trial.neighbours, h.entries, nil)
	estimate := forecast.Estimate(e.ModelPoints)

	t := e.trial
	t.overallLoss = h.scale.loss(forecast.habits[overall], e.step)
	t.teamScore = scoreOfTeam(forecast.voted, e.step)
	t.habitLosses = h.scale.losses(forecast.habits, e.step)
	t.voteLosses = h.scale.losses(forecast.votes, e.step)
	t.blendLosses = nil
	t.outcome = outcome{
		Trial: Trial{
			ID:         e.ID,
			Created:    e.Created,
			Points:     estimate.Points,
			Confidence: estimate.Confidence,
			Median:     h.lagging.given.Median(),
			Actual:     e.Points,
		},
		chanceNear: estimate.Chances.Near(estimate.Points),
		hit:        h.scale.Near(estimate.Points, e.Points),
	}
	if e.ModelPoints > 0 {
		blends := forecast.blends(h.scale.Step(e.ModelPoints))
		t.blendLosses = h.scale.losses(blends, e.step)
		t.outcome.ModelPoints = e.ModelPoints
		t.outcome.WithoutModel = h.scale.median(forecast.voted)
	}
}

// Trial is the estimate of an example from the examples before it.
type Trial struct {
	ID      string
	Created time.Time
	// Points and Confidence are those of the estimate.
	Points     points.Given
	Confidence points.Confidence
	// ModelPoints is the model's own answer, and WithoutModel is the history's. They are set
	// only if the model's answer went into Points.
	ModelPoints, WithoutModel points.Given
	// Median is the median of the team's points in the examples that the estimate could use.
	Median points.Given
	// Actual is the points that the team gave.
	Actual   points.Given
	Anchored bool
}

// Trials returns the latest trials, newest first. It stops after count trials that are not
// anchored. The anchored ones between them are returned too, but are not counted.
func (h *History) Trials(scale points.Scale, count int) []Trial {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.applyChanges(scale)
	var trials []Trial
	for _, e := range slices.Backward(h.entries) {
		if e.trial == nil || count == 0 {
			break
		}
		trial := e.trial.outcome.Trial
		trial.Anchored = e.Anchored
		trials = append(trials, trial)
		if !e.Anchored {
			count--
		}
	}
	return trials
}
