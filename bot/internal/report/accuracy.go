package report

import (
	"context"
	"slices"
	"strconv"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
	"pointbot/estimator/eval"
	"pointbot/estimator/points"
)

const (
	// readLessons bounds the time of a report. Of these the newest scoredIssues
	// are scored, so that a long history is not judged on a cold start.
	readLessons  = 1000
	scoredIssues = 500
	mostPeriods  = 40
)

// Basis is the evidence that a verdict rests on. It is never the points that a
// team set after seeing the bot's, which are a biased sample.
type Basis string

// The bases.
const (
	// Blind are the bot's real estimates that the team had not seen.
	Blind Basis = "blind"
	// Replay estimates the team's issues from their elders, with no model.
	Replay Basis = "replay"
)

// Accuracy compares the bot's error with that of the team's median.
type Accuracy struct {
	Basis Basis `json:"basis"`
	eval.Outcome
	// OverTime is a moving average: its periods overlap.
	OverTime []eval.Period `json:"over_time"`
}

func (r Reporter) accuracy(ctx context.Context, project store.Key) (Accuracy, error) {
	lessons, err := r.Store.NewestLessons(ctx, project, readLessons)
	if err != nil {
		return Accuracy{}, err
	}
	slices.Reverse(lessons)
	basis, items := Blind, blindItems(lessons)
	if len(items) < eval.LeastIssues {
		replayed, err := replayedItems(ctx, lessons)
		if err != nil {
			return Accuracy{}, err
		}
		if len(replayed) >= len(items) {
			basis, items = Replay, replayed
		}
	}
	items = items[max(0, len(items)-scoredIssues):]
	return Accuracy{Basis: basis, Outcome: eval.OutcomeOf(items), OverTime: movingAverage(items)}, nil
}

// blindItems sets each blind estimate beside the median of all older issues.
// Some of those had no points yet at the time, which can only help the median.
func blindItems(lessons []store.Judged) (items []eval.Item) {
	var older []points.Given
	for _, lesson := range lessons {
		if n := len(older); n > 0 && lesson.Standing == reconcile.Blind {
			items = append(items, eval.Item{
				Result:  estimator.Result{Points: lesson.Estimate, Confidence: lesson.Confidence},
				Created: lesson.Created, Actual: lesson.Points, Median: (older[(n-1)/2] + older[n/2]) / 2,
			})
		}
		place, _ := slices.BinarySearch(older, lesson.Points)
		older = slices.Insert(older, place, lesson.Points)
	}
	return items
}

// replayedItems lets anchored lessons teach, as they do the bot, but scores
// neither them nor the first issues, which had nothing to learn from.
func replayedItems(ctx context.Context, lessons []store.Judged) (items []eval.Item, err error) {
	examples := make([]estimator.Example, len(lessons))
	for i, lesson := range lessons {
		examples[i] = estimator.Example{
			StoryID: strconv.Itoa(i), Story: lesson.Story, Points: lesson.Points, Created: lesson.Created, Anchored: lesson.Anchored,
		}
	}
	replay, err := eval.Replay(ctx, examples, eval.Options{Estimator: estimator.Options{Model: estimator.NoModel}, Lag: eval.DefaultLag})
	for i, item := range replay.Items {
		if !item.Fallback && !lessons[i].Anchored {
			items = append(items, item)
		}
	}
	return items, err
}

func movingAverage(items []eval.Item) []eval.Period {
	width := max(15, len(items)/8)
	slack := len(items) - width
	periods := make([]eval.Period, max(0, min(slack+1, mostPeriods)))
	for i := range periods {
		run := items[i*slack/max(1, len(periods)-1):][:width]
		var record estimator.Record
		for _, item := range run {
			record.Add(item.Points, item.Confidence, item.Median, item.Actual)
		}
		periods[i] = eval.Period{Until: run[width-1].Created, Issues: width, MAE: record.MAE, MedianMAE: record.MedianMAE}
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
