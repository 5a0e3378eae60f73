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

// Size estimates one story. It never fails: without an answer from the
// model the estimate is the history's, or else a placeholder, and its Failure
// says why.
func (e *Estimator) Size(ctx context.Context, request Request) (estimate Estimate) {
	request = e.complete(request)
	estimate = e.blank(request)
	defer e.survive(func(failure Failure) { estimate = fallback(e.blank(request), failure) })
	switch {
	case request.Story.Title == "":
		return fallback(estimate, Failure{Cause: "the story has no title"})
	case e.options.Model == NoModel:
		return e.fromHistory(request, estimate)
	}
	reply, err := e.ask(ctx, request)
	answer := reply.Estimate(request.Scale)
	if request.Strategy == Rubric {
		answer = reply.Scores([]string{request.Story.Title}, request.Scale)[0]
	}
	estimate.take(answer, err)
	estimate.RawResponse = reply.Text
	estimate.charge(reply, 1)
	return e.finish(request, estimate)
}

// fromHistory meters the history's own work, which beside a model's is too small to count.
func (e *Estimator) fromHistory(request Request, blank Estimate) (estimate Estimate) {
	span := e.meter.Start()
	defer func() {
		used := span.Stop()
		estimate.Grams, estimate.GramsMethod = used.Grams, used.Method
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

func (e *Estimator) blank(request Request) Estimate {
	return Estimate{
		StoryID: request.StoryID, Title: request.Story.Title,
		Model: e.options.Model, Strategy: request.Strategy, GramsMethod: carbon.Modelled, Scale: request.Scale,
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
func (e *Estimate) take(answer llm.Answer, err *llm.Error) {
	switch {
	case err != nil:
		e.Failure = Failure{Cause: err.Cause, Passing: err.Transient}
	case answer.Points == 0:
		e.Failure = Failure{Cause: "the model's reply held no estimate"}
	default:
		e.Points, e.ModelPoints, e.Reasoning = answer.Points, answer.Points, answer.Reasoning
		e.Factors = Scores{Complexity: answer.Complexity, Effort: answer.Effort, Risk: answer.Risk}
		e.Confidence = points.Medium
		if answer.Loose {
			e.Confidence = points.Low
		}
	}
}

// charge adds the estimate's part of a call that served some number of stories.
func (e *Estimate) charge(reply llm.Reply, stories int) {
	if reply.Grams > 0 && (e.Grams == 0 || reply.GramsMethod == carbon.Modelled) {
		e.GramsMethod = reply.GramsMethod
	}
	e.Seconds += reply.Seconds / float64(stories)
	e.Grams += reply.Grams / float64(stories)
}

// finish blends the history in. That cannot make a vague story or a
// doubtful answer certain.
func (e *Estimator) finish(request Request, estimate Estimate) Estimate {
	began, doubtful := time.Now(), estimate.Confidence == points.Low
	estimate = e.blend(request, estimate)
	estimate.Question = Question(request.Story)
	if doubtful || estimate.Question != "" {
		estimate.Confidence = points.Low
	}
	estimate.Seconds += time.Since(began).Seconds()
	if estimate.Points == 0 {
		return fallback(estimate, cmp.Or(estimate.Failure, Failure{Cause: "no model is in use, and there is no history to estimate from"}))
	}
	return estimate.named()
}

func fallback(estimate Estimate, failure Failure) Estimate {
	estimate.Points, estimate.Confidence = estimate.Scale.Placeholder(), points.Low
	estimate.Fallback, estimate.Failure = true, failure
	return estimate.named()
}

func (e Estimate) named() Estimate {
	if e.Scale.HasNames() {
		e.Size = e.Scale.Name(e.Points)
	}
	return e
}
