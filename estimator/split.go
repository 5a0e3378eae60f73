package estimator

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pointbot/estimator/internal/llm"
	"pointbot/estimator/story"
)

// maxParts is the most sub-items that are taken from a model.
const maxParts = 12

// Propose asks the model for the smaller stories that make up a large one. Its
// error is a Failure.
func (e *Estimator) Propose(ctx context.Context, request Request) ([]story.Story, error) {
	parts, _, err := e.propose(ctx, request)
	return parts, err
}

func (e *Estimator) propose(ctx context.Context, request Request) ([]story.Story, llm.Reply, error) {
	if e.options.Model == NoModel {
		return nil, llm.Reply{}, Failure{Cause: "no model is in use to propose smaller stories"}
	}
	whole := request.Story.Trimmed()
	reply, err := e.client.Ask(ctx, e.options.Model, func(window int) llm.Prompt { return llm.Split(request.Project, whole, window) })
	if err != nil {
		return nil, reply, Failure{Cause: err.Cause, Passing: err.Passing}
	}
	parts := slices.DeleteFunc(reply.Stories(), func(part story.Story) bool { return strings.EqualFold(part.Title, whole.Title) })
	if len(parts) < 2 {
		return nil, reply, Failure{Cause: "the model proposed no smaller stories"}
	}
	return parts[:min(len(parts), maxParts)], reply, nil
}

// Split proposes smaller stories and estimates them, by the rubric unless the
// request names a strategy. They share the cost of the proposal. Its error is a
// Failure.
func (e *Estimator) Split(ctx context.Context, request Request) ([]Result, error) {
	parts, reply, err := e.propose(ctx, request)
	if err != nil {
		return nil, err
	}
	request.Strategy = cmp.Or(request.Strategy, Rubric)
	requests := make([]Request, len(parts))
	for i, part := range parts {
		requests[i] = request
		requests[i].Story = part
	}
	results := e.EstimateAll(ctx, requests, nil)
	for i := range results {
		if results[i].Fallback && results[i].Failure.Passing {
			return nil, results[i].Failure
		}
		results[i].StoryID = ""
		results[i].charge(reply, len(results))
	}
	return results, nil
}
