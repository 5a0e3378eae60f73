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
	panelSize = 3
	// onePass is the most stories that are scored without a panel.
	onePass = 5
)

// score estimates stories by the rubric.
func (e *Estimator) score(ctx context.Context, requests []Request, counter *counter) []Estimate {
	models := e.options.Judges
	if len(requests) <= onePass {
		models = []string{e.options.Model}
	}
	sheets := make([][]vote, len(models))
	var judges sync.WaitGroup
	for seat, model := range models {
		judges.Go(func() {
			sheets[seat] = e.judge(ctx, model, seat, requests, func(stories int) { counter.add(stories * panelSize / len(models)) })
		})
	}
	judges.Wait()

	results := make([]Estimate, len(requests))
	for i, request := range requests {
		votes := make([]vote, len(sheets))
		for seat, sheet := range sheets {
			votes[seat] = sheet[i]
		}
		results[i] = e.decide(request, models, votes)
	}
	return results
}

func (e *Estimator) decide(request Request, models []string, votes []vote) (result Estimate) {
	defer e.survive(func(failure Failure) { result = fallback(e.blank(request), failure) })
	result = e.blank(request)
	slowest := 0.0
	for _, vote := range votes {
		result.charge(vote.reply, max(vote.sharers, 1))
		slowest = max(slowest, vote.reply.Seconds/float64(max(vote.sharers, 1)))
	}
	// The judges work at the same time, so their grams add up and their seconds do not.
	result.Seconds = slowest
	verdict, err := verdict(votes, request.Scale)
	result.take(verdict, err)
	result.RawResponse = votes[0].reply.Text
	if len(votes) == panelSize {
		// Whole replies, repeated for each of their stories, would swamp the output.
		result.RawResponse = verdict.Source
		result.Model = strings.Join(slices.Compact(slices.Clone(models)), ",")
		for _, vote := range votes {
			result.Judges = append(result.Judges, Vote(vote.answer.Points))
		}
		if result.Disputed() && verdict.Points > 0 {
			result.Confidence = points.Low
		}
	}
	return e.finish(request, result)
}

// verdict is the median of three answers, or the snapped mean of two, with the
// factors of the judge who came nearest to it.
func verdict(votes []vote, scale points.Scale) (llm.Answer, *llm.Error) {
	var answers []llm.Answer
	var failure *llm.Error
	for _, vote := range votes {
		if vote.answer.Points > 0 {
			answers = append(answers, vote.answer)
		} else if vote.err != nil && (failure == nil || vote.err.Transient) {
			failure = vote.err
		}
	}
	if len(answers) == 0 {
		return llm.Answer{}, failure
	}
	sorted := slices.SortedFunc(slices.Values(answers), func(a, b llm.Answer) int { return cmp.Compare(a.Points, b.Points) })
	low, high := sorted[(len(sorted)-1)/2], sorted[len(sorted)/2]
	middle := scale.Snap((low.Points + high.Points) / 2)
	distance := func(a llm.Answer) points.Given { return max(a.Points-middle, middle-a.Points) }
	nearest := slices.MinFunc(answers, func(a, b llm.Answer) int { return cmp.Compare(distance(a), distance(b)) })
	nearest.Points = middle
	return nearest, nil
}
