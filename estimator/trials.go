package estimator

import "context"

// Untried returns a request for each of a team's latest examples that the model has not
// answered, newest first. The model's answers to these show how far to trust it on this team.
// Latest is how many examples are looked at. The team, its scale and its project's name are
// copied from like.
func (e *Estimator) Untried(like Request, latest int) []Request {
	if e.options.Model == NoModel {
		return nil
	}
	var requests []Request
	for _, example := range e.historyOf(like).Latest(latest) {
		answered := example.ModelPoints != 0
		// Without an id the answer could not be stored, and without a title the model is not asked.
		if answered || example.ID == "" || example.Story.Title == "" {
			continue
		}
		request := like
		request.StoryID = example.ID
		request.Story = example.Story
		request.Trial = true
		request.Public = !example.Private
		request.Audience = example.Audience
		requests = append(requests, request)
	}
	return requests
}

// Try asks the model about the requests of Untried, and keeps its answers in the history. If
// the first request meets a transient failure, such as a server that is down, it asks no more.
func (e *Estimator) Try(ctx context.Context, requests []Request, progress func(done, total int)) Cost {
	if len(requests) == 0 {
		return Cost{}
	}
	first := e.Size(ctx, requests[0])
	estimates := []Estimate{first}
	if !first.Failure.Passing {
		estimates = append(estimates, e.SizeAll(ctx, requests[1:], progress)...)
	}
	var cost Cost
	for i, estimate := range estimates {
		cost.Seconds += estimate.Seconds
		cost.Grams += estimate.Grams
		cost.GramsMethod = estimate.GramsMethod
		e.historyOf(requests[i]).Answer(requests[i].StoryID, estimate.ModelPoints)
	}
	return cost
}
