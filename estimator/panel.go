package estimator

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"pointbot/estimator/internal/llm"
	"pointbot/estimator/points"
)

const (
	// panelSize is the number of judges in a panel.
	panelSize = 3
	// mostWithoutPanel is the most stories that the model scores alone, in one pass.
	mostWithoutPanel = 5
)

// scoreTogether estimates stories of one scale by the rubric. The judges work at the same time.
func (e *Estimator) scoreTogether(ctx context.Context, requests []Request, counter *progressCounter) []Estimate {
	models := e.options.Judges
	if len(requests) <= mostWithoutPanel {
		models = []string{e.options.Model}
	}
	countDone := func(stories int) { counter.add(stories * thirdsPerStory / len(models)) }
	byJudge := make([][]judgement, len(models))
	var judges sync.WaitGroup
	for seat, model := range models {
		judges.Go(func() {
			byJudge[seat] = e.askJudge(ctx, judge{model: model, seat: seat}, requests, countDone)
		})
	}
	judges.Wait()

	estimates := make([]Estimate, len(requests))
	for i, request := range requests {
		judgements := make([]judgement, len(models))
		for seat := range models {
			judgements[seat] = byJudge[seat][i]
		}
		estimates[i] = e.decide(request, models, judgements)
	}
	return estimates
}

// decide makes one story's estimate from what each judge made of it.
func (e *Estimator) decide(request Request, models []string, judgements []judgement) (estimate Estimate) {
	defer e.recoverAsFailure(func(failure Failure) {
		estimate = placeholder(e.blankEstimate(request), failure)
	})
	estimate = e.blankEstimate(request)
	estimate.setPanelCost(judgements)
	verdict, err := verdictOf(judgements, request.Scale)
	if err != nil {
		estimate.Failure = failureOf(err)
	} else {
		estimate.setAnswer(verdict)
	}
	if len(judgements) != panelSize {
		estimate.RawResponse = judgements[0].reply.Text
		return e.finish(request, estimate)
	}

	// Only the story's own entry is kept. Whole replies, repeated for each story, would swamp the output.
	estimate.RawResponse = verdict.Source
	estimate.Model = strings.Join(slices.Compact(slices.Clone(models)), ",")
	for _, judgement := range judgements {
		estimate.Judges = append(estimate.Judges, Vote(judgement.answer.Points))
	}
	if estimate.Disputed() && verdict.Points > 0 {
		estimate.Confidence = points.Low
	}
	return e.finish(request, estimate)
}

// setPanelCost gives a blank estimate its share of the judges' calls. The judges work at the
// same time, so their grams add up, but the seconds are those of the slowest.
func (e *Estimate) setPanelCost(judgements []judgement) {
	slowest := 0.0
	for _, judgement := range judgements {
		stories := max(judgement.storiesInCall, 1) // The count is 0 if the judge panicked.
		e.addCost(judgement.reply, stories)
		slowest = max(slowest, judgement.reply.Seconds/float64(stories))
	}
	e.Seconds = slowest
}

// verdictOf combines the judges' answers. Its points are the median of three answers, or the
// value nearest to the mean of two. Its factors and reasons are those of the judge who came
// nearest to that. If no judge answered, it is zero, and comes with the error of a call if one failed.
func verdictOf(judgements []judgement, scale points.Scale) (llm.Answer, *llm.Error) {
	var answers []llm.Answer
	var values []points.Given
	for _, judgement := range judgements {
		if judgement.answer.Points > 0 {
			answers = append(answers, judgement.answer)
			values = append(values, judgement.answer.Points)
		}
	}
	if len(answers) == 0 {
		return llm.Answer{}, errorToReport(judgements)
	}

	// With an odd number of answers, the two middle values are the same one.
	slices.Sort(values)
	lower := values[(len(values)-1)/2]
	upper := values[len(values)/2]
	median := scale.Snap((lower + upper) / 2)

	distance := func(answer llm.Answer) points.Given { return max(answer.Points-median, median-answer.Points) }
	verdict := slices.MinFunc(answers, func(a, b llm.Answer) int { return cmp.Compare(distance(a), distance(b)) })
	verdict.Points = median
	return verdict, nil
}

// errorToReport returns one of the judges' errors, or nil if they have none. It prefers a
// transient one, so that the story is tried again.
func errorToReport(judgements []judgement) *llm.Error {
	var chosen *llm.Error
	for _, judgement := range judgements {
		if judgement.err == nil {
			continue
		}
		if chosen == nil || judgement.err.Transient {
			chosen = judgement.err
		}
	}
	return chosen
}
