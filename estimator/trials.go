package estimator

import (
	"context"

	"pointbot/estimator/internal/llm"
)

// Untried returns a request for each of a team's latest examples that the model has
// not answered, newest first. A model earns its weight by its answers to these.
// The team, its scale and its project's name are taken from like.
func (e *Estimator) Untried(like Request, latest int) []Request {
	if e.options.Model == NoModel {
		return nil
	}
	var requests []Request
	for _, example := range e.histories.find(like.Team).Latest(latest) {
		if example.ModelPoints == 0 && example.ID != "" && example.Story.Title != "" {
			like.StoryID, like.Story, like.Trial = example.ID, example.Story, true
			like.Public, like.Audience = !example.Private, example.Audience
			requests = append(requests, like)
		}
	}
	return requests
}

// Try asks the model about the requests of Untried, and keeps its answers in the
// history. It stops at once if the model does not answer the first.
func (e *Estimator) Try(ctx context.Context, requests []Request, progress func(done, total int)) (cost Cost) {
	if len(requests) == 0 {
		return cost
	}
	estimates := []Estimate{e.Size(ctx, requests[0])}
	if !estimates[0].Failure.Passing {
		estimates = append(estimates, e.SizeAll(ctx, requests[1:], progress)...)
	}
	for i, estimate := range estimates {
		cost = Cost{cost.Seconds + estimate.Seconds, cost.Grams + estimate.Grams, estimate.GramsMethod}
		e.histories.find(requests[i].Team).Answer(requests[i].StoryID, estimate.ModelPoints)
	}
	return cost
}

// Model returns the name of the model, and the strategy of a request that names none.
func (e *Estimator) Model() (string, Strategy) {
	return e.options.Model, e.complete(Request{}).Strategy
}

// Hosted reports whether the model runs on somebody else's service, which gets
// the stories' text and may charge for each call.
func (e *Estimator) Hosted() bool {
	return e.options.Model != NoModel && e.client.Place(e.options.Model) == llm.Hosted
}

// Outdated returns a warning if the model's server should be upgraded, or "".
func (e *Estimator) Outdated(ctx context.Context) string {
	if e.options.Model == NoModel {
		return ""
	}
	return e.client.Outdated(ctx, e.options.Model)
}
