package learning

import (
	"fmt"
	"math"

	"pointbot/bot/internal/comment"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
)

// Worth says how much a model helps. It compares the history alone with its blend with the model, on the issues that
// the model answered.
type Worth struct {
	Model  store.Model
	Issues int
	// Without and With are the mean errors in points.
	Without, With float64
	// Cost is that of one answer.
	Cost estimator.Cost
}

// add updates the two means with a trial, if the model had a part in it.
func (w *Worth) add(trial estimator.Trial) {
	if trial.WithoutModel <= 0 {
		return
	}
	errorWithout := math.Abs(float64(trial.WithoutModel - trial.Actual))
	errorWith := math.Abs(float64(trial.Points - trial.Actual))
	w.Issues++
	w.Without += (errorWithout - w.Without) / float64(w.Issues)
	w.With += (errorWith - w.With) / float64(w.Issues)
}

const (
	// enoughTrials is how many issues it takes to say that a model adds nothing.
	enoughTrials = 40
	// minGain is the least share of the history's error that a useful model takes away.
	minGain = 0.02
)

// AddsNothing reports whether the model has had enough trials, and has not helped.
func (w Worth) AddsNothing() bool {
	return w.Issues >= enoughTrials && w.With >= (1-minGain)*w.Without
}

// Sentence says what the model is worth. It is empty if no model is in use.
func (w Worth) Sentence() string {
	if w.Model.Name == estimator.NoModel {
		return ""
	}
	if w.Issues == 0 {
		return w.Model.Name + " has not been tried on this team's issues yet."
	}
	const comparison = "On %d of the team's issues the history alone is off by %.2f points on average, " +
		"and with %s (%s) by %.2f."
	words := fmt.Sprintf(comparison, w.Issues, w.Without, w.Model.Name, w.Model.Strategy, w.With)
	words += fmt.Sprintf(" The model takes %.1f s and %s CO2 an issue.", w.Cost.Seconds, comment.Mass(w.Cost.Grams))
	switch {
	case w.AddsNothing():
		return words + " It adds nothing here. " +
			"Set POINTBOT_MODEL=none to save its cost, or try a larger model, or POINTBOT_STRATEGY=team."
	case w.Issues < enoughTrials:
		return words + " That is too few issues to judge it by."
	default:
		return words
	}
}
