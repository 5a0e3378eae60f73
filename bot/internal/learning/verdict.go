package learning

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"pointbot/estimator"
)

// This file holds the rule for whether a model adds anything to a team's estimates. It does no I/O. Each function takes
// the trials in which the model had a part, newest first.

const (
	// enoughTrials is how many issues it takes to say that a model adds nothing.
	enoughTrials = 40
	// mostTrials is how many of the model's latest answers are compared with the history's.
	mostTrials = 200
	// minGain is the least share of the history's error that a useful model takes away.
	minGain = 0.02

	// recentTrials is how many of a spared model's latest answers decide whether it is used again.
	recentTrials = 20
	// minCorrelation is the partial correlation with the team's points that those answers need. A model that knows
	// nothing reaches it about once in a hundred times.
	minCorrelation = 0.5
)

// addsNothing reports whether the model has shown no gain, and its answers have not improved since.
//
// The gain is not used to detect an improvement. For a useless model it often passes minGain by chance. For a model
// that has improved it rises only after hundreds of issues, because the blend has learned to ignore that model.
func addsNothing(trials []estimator.Trial) bool {
	// Each iteration drops the newest trial, so the test that was met most recently decides.
	for earlier := trials; len(earlier) >= enoughTrials; earlier = earlier[1:] {
		if foreseesMisses(earlier[:recentTrials]) {
			return false
		}
		if compare(earlier).showsNoGain() {
			return true
		}
	}
	return false
}

// foreseesMisses reports whether the model's answers rise and fall with the team's points, beyond what the history's
// estimate explains. That is their partial correlation.
//
// Anchored trials count here, because a team that sees every estimate has no others. Their points are mostly
// corrections, but that does not make a useless model's answers agree with them.
func foreseesMisses(trials []estimator.Trial) bool {
	var history, model, team []float64
	for _, trial := range trials {
		history = append(history, math.Log(float64(trial.WithoutModel)))
		model = append(model, math.Log(float64(trial.ModelPoints)))
		team = append(team, math.Log(float64(trial.Actual)))
	}
	model = unexplained(model, history)
	team = unexplained(team, history)
	return varies(model) && varies(team) && stat.Correlation(model, team, nil) >= minCorrelation
}

// unexplained returns how far each y is from the straight line that best predicts the ys from the xs.
func unexplained(ys, xs []float64) []float64 {
	if !varies(xs) {
		return ys
	}
	intercept, slope := stat.LinearRegression(xs, ys, nil, false)
	rests := make([]float64, len(ys))
	for i := range ys {
		rests[i] = ys[i] - intercept - slope*xs[i]
	}
	return rests
}

// varies reports whether values differ by more than rounding errors.
func varies(values []float64) bool { return slices.Max(values)-slices.Min(values) > 1e-9 }

// comparison compares the history alone with its blend with the model.
type comparison struct {
	Issues int
	// Without and With are the mean errors in points.
	Without, With float64
}

// compare leaves out anchored trials, because corrections make the estimate that was shown look worse than it is.
func compare(trials []estimator.Trial) comparison {
	var c comparison
	for _, trial := range trials {
		if c.Issues == mostTrials {
			break
		}
		if !trial.Anchored {
			c.add(trial)
		}
	}
	return c
}

// add updates the two means with a trial.
func (c *comparison) add(trial estimator.Trial) {
	errorWithout := math.Abs(float64(trial.WithoutModel - trial.Actual))
	errorWith := math.Abs(float64(trial.Points - trial.Actual))
	c.Issues++
	c.Without += (errorWithout - c.Without) / float64(c.Issues)
	c.With += (errorWith - c.With) / float64(c.Issues)
}

// showsNoGain reports whether the model has had enough trials, and has not helped.
func (c comparison) showsNoGain() bool {
	return c.Issues >= enoughTrials && c.With >= (1-minGain)*c.Without
}
