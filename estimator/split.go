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
	reply, err := e.client.Ask(ctx, e.options.Model, e.brief(request), func(brief llm.PromptSettings) llm.Prompt { return llm.Split(brief, whole) })
	if err != nil {
		return nil, reply, Failure{Cause: err.Cause, Passing: err.Transient}
	}
	parts := slices.DeleteFunc(reply.Stories(), func(part story.Story) bool { return strings.EqualFold(part.Title, whole.Title) })
	if len(parts) < 2 {
		return nil, reply, Failure{Cause: "the model proposed no smaller stories"}
	}
	return parts[:min(len(parts), maxParts)], reply, nil
}

// Cost is what model calls took.
type Cost struct {
	Seconds, Grams float64
	// GramsMethod is "measured" or "modelled".
	GramsMethod string
}

// Cost returns what the estimate took.
func (e Estimate) Cost() Cost { return Cost{e.Seconds, e.Grams, e.GramsMethod} }

// SizeParts proposes smaller stories and estimates them, by the rubric unless
// the request names a strategy. They share the cost of the proposal. Its error
// is a Failure, and the cost is given even then.
func (e *Estimator) SizeParts(ctx context.Context, request Request) ([]Estimate, Cost, error) {
	parts, reply, err := e.propose(ctx, request)
	cost := Cost{reply.Seconds, reply.Grams, reply.GramsMethod}
	if err != nil {
		return nil, cost, err
	}
	request.Strategy = cmp.Or(request.Strategy, Rubric)
	requests := make([]Request, len(parts))
	for i, part := range parts {
		requests[i] = request
		requests[i].Story = part
	}
	estimates := e.SizeAll(ctx, requests, nil)
	for i := range estimates {
		if estimates[i].Fallback && estimates[i].Failure.Passing {
			err = estimates[i].Failure
		}
		cost.Seconds, cost.Grams = cost.Seconds+estimates[i].Seconds, cost.Grams+estimates[i].Grams
		estimates[i].StoryID = ""
		estimates[i].charge(reply, len(estimates))
	}
	if err != nil {
		return nil, cost, err
	}
	return estimates, cost, nil
}
