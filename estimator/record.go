package estimator

import (
	"math"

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
	// Exact and WithinOneStep are shares of the issues, from 0 to 1.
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

// Add scores one more estimate, beside the median that was known at the time.
// Points off the scale count as they are for the error, and as the nearest
// value for the rest.
func (r *Record) Add(estimate points.Points, confidence points.Confidence, median, actual points.Given) {
	r.Issues++
	average := func(mean *float64, x float64) { *mean += (x - *mean) / float64(r.Issues) }
	average(&r.MAE, math.Abs(float64(estimate.Int())-float64(actual)))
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
	switch estimate.StepsFrom(actual.Snap()) {
	case 0:
		exact = 1
		fallthrough
	case 1:
		near = 1
		level.WithinOneStep++
	}
	average(&r.Exact, exact)
	average(&r.WithinOneStep, near)
}

// Record scores the estimates that a team's latest 200 examples would have had
// from those before them, leaving out the anchored ones. It calls no model, but
// uses the answers that the examples carry.
func (e *Estimator) Record(team string) (record Record) {
	for _, trial := range e.histories.find(team).Trials(recordLength) {
		record.Add(trial.Points, trial.Confidence, trial.Median, trial.Actual)
	}
	return record
}
