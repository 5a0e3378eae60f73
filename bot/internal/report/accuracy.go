package report

import (
	"pointbot/bot/internal/learning"
	"pointbot/estimator"
	"pointbot/estimator/eval"
	"pointbot/estimator/points"
)

const mostPeriods = 40

// Basis is the evidence that a verdict rests on. It is never the points that a
// team set after seeing the bot's, which are a biased sample.
type Basis string

// The bases.
const (
	// Blind are the bot's real estimates that the team had not seen.
	Blind Basis = "blind"
	// Replay estimates the team's issues from those before them.
	Replay Basis = "replay"
)

// Accuracy compares the bot's error with that of the team's median.
type Accuracy struct {
	Basis Basis `json:"basis"`
	eval.Outcome
	// OverTime is a moving average: its periods overlap.
	OverTime []eval.Period `json:"over_time"`

	// Model is nil until a model has been tried.
	Model *ModelWorth `json:"model,omitempty"`

	record learning.Record
}

// ModelWorth is a learning.Worth under its JSON names.
type ModelWorth struct {
	Name        string             `json:"name"`
	Strategy    estimator.Strategy `json:"strategy"`
	Issues      int                `json:"issues"`
	Without     float64            `json:"history_mae"`
	With        float64            `json:"mae"`
	Seconds     float64            `json:"latency_s"`
	Grams       float64            `json:"emissions_gco2"`
	AddsNothing bool               `json:"adds_nothing"`
}

func accuracyOf(record learning.Record) Accuracy {
	items := record.Items()
	accuracy := Accuracy{Basis: Replay, Outcome: eval.OutcomeOf(items), OverTime: movingAverage(record), record: record}
	if record.Blind {
		accuracy.Basis = Blind
	}
	if w := record.Model; w.Issues > 0 {
		accuracy.Model = &ModelWorth{w.Model.Name, w.Model.Strategy, w.Issues, w.Without, w.With, w.Cost.Seconds, w.Cost.Grams, w.AddsNothing()}
	}
	return accuracy
}

func movingAverage(record learning.Record) []eval.Period {
	items := record.Scored
	width := max(15, len(items)/8)
	slack := len(items) - width
	periods := make([]eval.Period, max(0, min(slack+1, mostPeriods)))
	for i := range periods {
		run := items[i*slack/max(1, len(periods)-1):][:width]
		var sums estimator.Record
		for _, item := range run {
			sums.AddOn(record.Scale, item.Points, item.Confidence, item.Median, item.Actual)
		}
		periods[i] = eval.Period{Until: run[width-1].Created, Issues: width, MAE: sums.MAE, MedianMAE: sums.MedianMAE}
	}
	return periods
}

// Level is how often the estimates of one confidence were right.
type Level struct {
	Confidence points.Confidence
	estimator.Hits
}

// Share is the part of the issues that were within one step, from 0 to 1.
func (l Level) Share() float64 { return float64(l.WithinOneStep) / float64(max(1, l.Issues)) }

// Levels lists the levels from high to low.
func (a Accuracy) Levels() []Level {
	return []Level{{points.High, a.High}, {points.Medium, a.Medium}, {points.Low, a.Low}}
}
