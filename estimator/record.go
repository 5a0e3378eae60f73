package estimator

import (
	"math"
	"time"

	"pointbot/estimator/internal/history"
	"pointbot/estimator/points"
)

// recordLength is how many of a team's latest examples its Record scores.
const recordLength = 200

// Record says how estimates did against a team's own points.
type Record struct {
	Issues int `json:"issues"`
	// MAE is the mean absolute error: how many points the estimates were off on
	// average. MedianMAE is the same for always answering the median of the team's
	// earlier points, which is the simplest way to estimate.
	MAE       float64 `json:"mae"`
	MedianMAE float64 `json:"median_mae"`
	// Exact and WithinOneStep are shares of the issues, from 0 to 1. On
	// another scale than the default, "within one step" stands for Scale.Near.
	Exact         float64 `json:"exact"`
	WithinOneStep float64 `json:"within_one_step"`

	High   Hits `json:"high"`
	Medium Hits `json:"medium"`
	Low    Hits `json:"low"`
}

// Hits counts the estimates of one confidence level, and how many of them were right.
type Hits struct {
	Issues        int `json:"issues"`
	WithinOneStep int `json:"within_one_step"`
}

// AddOn adds an estimate on a scale to the record. Median is that of the team's
// points at the time, and actual is the points that the team gave. Points that are
// off the scale count as they are in the errors, and as the nearest value elsewhere.
func (r *Record) AddOn(
	scale points.Scale,
	estimate points.Given,
	confidence points.Confidence,
	median, actual points.Given,
) {
	exact := scale.Step(estimate) == scale.Step(actual)
	near := scale.Near(estimate, actual)

	r.Issues++
	r.MAE = nextMean(r.MAE, math.Abs(float64(estimate-actual)), r.Issues)
	r.MedianMAE = nextMean(r.MedianMAE, math.Abs(float64(median-actual)), r.Issues)
	r.Exact = nextMean(r.Exact, oneIf(exact), r.Issues)
	r.WithinOneStep = nextMean(r.WithinOneStep, oneIf(near), r.Issues)

	hits := r.hitsOf(confidence)
	hits.Issues++
	if near {
		hits.WithinOneStep++
	}
}

func (r *Record) hitsOf(confidence points.Confidence) *Hits {
	switch confidence {
	case points.High:
		return &r.High
	case points.Medium:
		return &r.Medium
	default:
		return &r.Low
	}
}

// nextMean returns the mean of count values, given the last value and the mean of those before it.
func nextMean(mean, last float64, count int) float64 { return mean + (last-mean)/float64(count) }

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// Track is a team's track record. It says how well the team's latest examples would
// have been estimated, each from the examples before it.
type Track struct {
	// Record scores the latest 200 examples whose points were set without seeing an estimate.
	Record
	// Trials are those examples and the anchored ones between them, newest first.
	Trials []Trial
	// ModelTrials are the trials in which the model had a part, newest first. They reach back
	// over at least the latest 1,000 examples, because a model may have answered only a few.
	ModelTrials []Trial
}

// Trial is the estimate of an example from the examples before it.
type Trial struct {
	StoryID string
	Created time.Time
	// Points and Confidence are those of the estimate.
	Points     points.Given
	Confidence points.Confidence
	// ModelPoints is the model's own answer, and WithoutModel is the history's. They are set
	// only if the model's answer went into Points.
	ModelPoints, WithoutModel points.Given
	// Median is the median of the team's points in the examples that the estimate
	// could use, and Actual is the points that the team gave.
	Median, Actual points.Given
	// Anchored says that the team saw an estimate before it set the points.
	Anchored bool
}

// Track returns a team's track record. It calls no model, but uses the model's
// answers that the examples already have.
func (e *Estimator) Track(team string, scale points.Scale) Track {
	return e.histories.find(team).Track(scale)
}

// Track is like Estimator.Track.
func (h *History) Track(scale points.Scale) Track {
	var track Track
	for _, made := range h.examples.Trials(scale, HistoryLength) {
		trial := trialOf(made)
		if trial.ModelPoints > 0 {
			track.ModelTrials = append(track.ModelTrials, trial)
		}
		if track.Issues == recordLength {
			continue
		}
		track.Trials = append(track.Trials, trial)
		if !trial.Anchored {
			track.AddOn(scale, trial.Points, trial.Confidence, trial.Median, trial.Actual)
		}
	}
	return track
}

func trialOf(trial history.Trial) Trial {
	return Trial{
		StoryID:      trial.ID,
		Created:      trial.Created,
		Points:       trial.Points,
		Confidence:   trial.Confidence,
		ModelPoints:  trial.ModelPoints,
		WithoutModel: trial.WithoutModel,
		Median:       trial.Median,
		Actual:       trial.Actual,
		Anchored:     trial.Anchored,
	}
}
