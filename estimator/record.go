package estimator

import (
	"math"
	"time"

	"pointbot/estimator/points"
)

// recordLength is the number of a team's latest examples in its Record.
const recordLength = 200

// Record says how estimates did against a team's own points.
type Record struct {
	Issues int `json:"issues"`
	// MAE is the mean absolute error in points, and MedianMAE that of always
	// answering the median of the team's earlier points.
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

// Hits counts the estimates of one confidence level.
type Hits struct {
	Issues        int `json:"issues"`
	WithinOneStep int `json:"within_one_step"`
}

// AddOn scores one more estimate, beside the median that was known at the time.
// Points off the scale count as they are for the error, and as the nearest
// value for the rest.
func (r *Record) AddOn(scale points.Scale, estimate points.Given, confidence points.Confidence, median, actual points.Given) {
	r.Issues++
	average := func(mean *float64, x float64) { *mean += (x - *mean) / float64(r.Issues) }
	average(&r.MAE, math.Abs(float64(estimate-actual)))
	average(&r.MedianMAE, math.Abs(float64(median-actual)))

	level := &r.Low
	switch confidence {
	case points.High:
		level = &r.High
	case points.Medium:
		level = &r.Medium
	}
	level.Issues++
	var exact, near float64
	if scale.Step(estimate) == scale.Step(actual) {
		exact = 1
	}
	if scale.Near(estimate, actual) {
		near = 1
		level.WithinOneStep++
	}
	average(&r.Exact, exact)
	average(&r.WithinOneStep, near)
}

// Track is how a team's latest examples would have been estimated from those before them.
type Track struct {
	// Record scores the latest 200 whose points were set without seeing an estimate.
	Record
	// Trials are those and the anchored ones among them, newest first.
	Trials []Trial
}

// Trial is the estimate of an example from those before it.
type Trial struct {
	StoryID    string
	Created    time.Time
	Points     points.Given
	Confidence points.Confidence
	// WithoutModel is the history's own answer, if the model had a say in Points.
	WithoutModel points.Given
	// Median is that of the points which the estimate could draw on.
	Median, Actual points.Given
	Anchored       bool
}

// Track calls no model, but uses the answers that the examples carry.
func (e *Estimator) Track(team string, scale points.Scale) (track Track) {
	for _, t := range e.histories.find(team).Trials(scale, recordLength) {
		track.Trials = append(track.Trials, Trial{t.ID, t.Created, t.Points, t.Confidence, t.WithoutModel, t.Median, t.Actual, t.Anchored})
		if !t.Anchored {
			track.AddOn(scale, t.Points, t.Confidence, t.Median, t.Actual)
		}
	}
	return track
}
