package report

import (
	"context"

	"pointbot/bot/internal/learning"
	"pointbot/bot/internal/projects"
	"pointbot/estimator"
	"pointbot/estimator/eval"
	"pointbot/estimator/points"
)

// The moving average of the error has up to maxPeriods points. Each is the mean over a window that holds the scored
// issues divided by windowDivisor, and at least minWindow of them.
const (
	maxPeriods    = 40
	windowDivisor = 8
	minWindow     = 15
)

// Basis is the kind of evidence for the verdict on whether the bot does better than always guessing the team's median.
// It is never the points that a team set after seeing the bot's estimate, because those are a biased sample.
type Basis string

const (
	// Blind means the bot's real estimates, of issues that the team sized without seeing them.
	Blind Basis = "blind"
	// Replay means that each of the team's past issues was estimated from the issues before it.
	Replay Basis = "replay"
)

// Accuracy compares the bot's error with that of always guessing the median of the team's points.
type Accuracy struct {
	Basis Basis `json:"basis"`
	eval.Outcome
	// OverTime is a moving average of both errors, so its periods overlap.
	OverTime []eval.Period `json:"over_time"`

	// Model is nil until a language model has been tried on the team's issues.
	Model *ModelWorth `json:"model,omitempty"`

	record learning.Record
}

// ModelWorth says how much the language model improves on estimating from the history alone, and at what cost.
type ModelWorth struct {
	Name     string             `json:"name"`
	Strategy estimator.Strategy `json:"strategy"`
	// Issues counts the issues that the model answered.
	Issues int `json:"issues"`
	// Without and With are the mean errors on those issues, in points, without and with the model.
	Without float64 `json:"history_mae"`
	With    float64 `json:"mae"`
	// Seconds and Grams are the cost of one answer.
	Seconds     float64 `json:"latency_s"`
	Grams       float64 `json:"emissions_gco2"`
	AddsNothing bool    `json:"adds_nothing"`
	// Spared says that the model is asked about only one new issue in ten, and on a command.
	Spared bool `json:"spared"`
}

// accuracies caches each team's Accuracy during one report. Working one out reads all of a team's projects, so doing it
// for each of them would take a time that grows with the square of their number.
type accuracies map[scoredHistory]Accuracy

// scoredHistory is all that an Accuracy depends on. A project that is not served may have another scale than its team.
type scoredHistory struct {
	history string
	scale   points.Scale
}

// Accuracy returns the accuracy of a project's team.
func (r Reporter) Accuracy(ctx context.Context, project projects.Project) (Accuracy, error) {
	return r.accuracy(ctx, project, accuracies{})
}

// accuracy returns the accuracy of a project's team, and adds it to the known ones.
func (r Reporter) accuracy(ctx context.Context, project projects.Project, known accuracies) (Accuracy, error) {
	key := scoredHistory{history: project.History, scale: project.Scale}
	if accuracy, isKnown := known[key]; isKnown {
		return accuracy, nil
	}
	record, err := r.History.Record(ctx, project)
	if err != nil {
		return Accuracy{}, err
	}
	known[key] = accuracyOf(record)
	return known[key], nil
}

func accuracyOf(record learning.Record) Accuracy {
	accuracy := Accuracy{
		Basis:    Replay,
		Outcome:  eval.OutcomeOf(record.Items()),
		OverTime: movingAverage(record),
		record:   record,
	}
	if record.Blind {
		accuracy.Basis = Blind
	}
	if worth := record.Model; worth.Issues > 0 {
		accuracy.Model = &ModelWorth{
			Name:        worth.Model.Name,
			Strategy:    worth.Model.Strategy,
			Issues:      worth.Issues,
			Without:     worth.Without,
			With:        worth.With,
			Seconds:     worth.Cost.Seconds,
			Grams:       worth.Cost.Grams,
			AddsNothing: worth.AddsNothing(),
			Spared:      worth.Spared,
		}
	}
	return accuracy
}

// movingAverage returns the mean errors in evenly spaced windows of the scored issues. The first window starts with
// the oldest issue, and the last ends with the newest. There are none if the issues do not fill one window.
func movingAverage(record learning.Record) []eval.Period {
	width := max(minWindow, len(record.Scored)/windowDivisor)
	lastStart := len(record.Scored) - width
	if lastStart < 0 {
		return []eval.Period{}
	}
	periods := make([]eval.Period, min(lastStart+1, maxPeriods))
	gaps := max(1, len(periods)-1)
	for i := range periods {
		start := i * lastStart / gaps
		window := record.Scored[start : start+width]
		var score estimator.Record
		for _, issue := range window {
			score.AddOn(record.Scale, issue.Points, issue.Confidence, issue.Median, issue.Actual)
		}
		periods[i] = eval.Period{
			Until:     window[width-1].Created,
			Issues:    width,
			MAE:       score.MAE,
			MedianMAE: score.MedianMAE,
		}
	}
	return periods
}

// Level says how often the estimates of one confidence were right.
type Level struct {
	Confidence points.Confidence
	estimator.Hits
}

// Share returns the share of the estimates that were within one step of the team's points, from 0 to 1.
func (l Level) Share() float64 {
	return float64(l.WithinOneStep) / float64(max(1, l.Issues))
}

// Levels returns the three levels of confidence, from high to low.
func (a Accuracy) Levels() []Level {
	return []Level{
		{Confidence: points.High, Hits: a.High},
		{Confidence: points.Medium, Hits: a.Medium},
		{Confidence: points.Low, Hits: a.Low},
	}
}
