package estimator

import (
	"cmp"
	"context"
	"runtime/debug"
	"time"

	"pointbot/estimator/internal/carbon"
	"pointbot/estimator/internal/llm"
	"pointbot/estimator/points"
)

const fallbackPoints = 5

// Estimate estimates one story. It never fails: without an answer from the
// model the result is the history's, or else the fallback, and its Failure
// says why.
func (e *Estimator) Estimate(ctx context.Context, request Request) (result Result) {
	request = e.complete(request)
	result = e.blank(request)
	defer e.survive(func(failure Failure) { result = fallback(e.blank(request), failure) })
	switch {
	case request.Story.Title == "":
		return fallback(result, Failure{Cause: "the story has no title"})
	case e.options.Model == NoModel:
		return e.fromHistory(request, result)
	}
	var team []llm.Example
	if request.Strategy == FewShot {
		for _, example := range e.examples(request) {
			team = append(team, llm.Example{Story: example.Story, Points: example.Points.Snap()})
		}
	}
	reply, err := e.client.Ask(ctx, e.options.Model, func(window int) llm.Prompt { return request.Strategy.prompt(request, team, window) })
	answer := reply.Estimate()
	if request.Strategy == Rubric {
		answer = reply.Scores([]string{request.Story.Title})[0]
	}
	result.take(answer, err)
	result.RawResponse = reply.Text
	result.charge(reply, 1)
	return e.finish(request, result)
}

// fromHistory meters the history's own work, which beside a model's is too small to count.
func (e *Estimator) fromHistory(request Request, blank Result) (result Result) {
	span := e.meter.Start()
	defer func() {
		used := span.Stop()
		result.Grams, result.GramsMethod = used.Grams, used.Method
	}()
	return e.finish(request, blank)
}

func (e *Estimator) complete(request Request) Request {
	request.Story = request.Story.Trimmed()
	request.Strategy = cmp.Or(request.Strategy, e.options.Strategy)
	if e.options.Model == NoModel {
		request.Strategy = ""
	}
	return request
}

func (e *Estimator) blank(request Request) Result {
	return Result{
		StoryID: request.StoryID, Title: request.Story.Title,
		Model: e.options.Model, Strategy: request.Strategy, GramsMethod: carbon.Modelled,
	}
}

// survive, when deferred, turns a panic into a failure.
func (e *Estimator) survive(fail func(Failure)) {
	if cause := recover(); cause != nil {
		e.options.Logger.Error("the estimate panicked", "cause", cause, "stack", string(debug.Stack()))
		fail(Failure{Cause: "pointbot met an internal error"})
	}
}

// take records the model's answer, or the reason why there is none.
func (r *Result) take(answer llm.Answer, err *llm.Error) {
	switch {
	case err != nil:
		r.Failure = Failure{Cause: err.Cause, Passing: err.Passing}
	case answer.Points.IsZero():
		r.Failure = Failure{Cause: "the model's reply held no estimate"}
	default:
		r.Points, r.ModelPoints, r.Reasoning = answer.Points, answer.Points, answer.Reasoning
		r.Factors = Factors{Complexity: answer.Complexity, Effort: answer.Effort, Risk: answer.Risk}
		r.Confidence = points.Medium
		if answer.Loose {
			r.Confidence = points.Low
		}
	}
}

// charge adds the result's part of a call that served some number of stories.
func (r *Result) charge(reply llm.Reply, stories int) {
	if reply.Grams > 0 && (r.Grams == 0 || reply.GramsMethod == carbon.Modelled) {
		r.GramsMethod = reply.GramsMethod
	}
	r.Seconds += reply.Seconds / float64(stories)
	r.Grams += reply.Grams / float64(stories)
}

// finish lets the history have its say. It cannot make a vague story or a
// doubtful answer certain.
func (e *Estimator) finish(request Request, result Result) Result {
	began, doubtful := time.Now(), result.Confidence == points.Low
	result = e.blend(request, result)
	result.Question = Question(request.Story)
	if doubtful || result.Question != "" {
		result.Confidence = points.Low
	}
	result.Seconds += time.Since(began).Seconds()
	if result.Points.IsZero() {
		return fallback(result, cmp.Or(result.Failure, Failure{Cause: "no model is in use, and there is no history to estimate from"}))
	}
	return result
}

func fallback(result Result, failure Failure) Result {
	result.Points, result.Confidence = points.Snap(fallbackPoints), points.Low
	result.Fallback, result.Failure = true, failure
	return result
}
