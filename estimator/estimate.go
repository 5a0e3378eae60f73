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

// Size estimates one story. It never fails. If the model gives no answer, the estimate is
// the history's, or else a placeholder, and its Failure says why.
func (e *Estimator) Size(ctx context.Context, request Request) (estimate Estimate) {
	request = e.complete(request)
	defer e.recoverAsFailure(func(failure Failure) {
		estimate = placeholder(e.blankEstimate(request), failure)
	})
	if request.Story.Title == "" {
		return placeholder(e.blankEstimate(request), Failure{Cause: "the story has no title"})
	}
	if e.modelFor(request) == NoModel {
		return e.sizeFromHistory(request)
	}

	estimate = e.blankEstimate(request)
	examples := e.examplesFor(request)
	estimate.Prompted = examples.ids
	reply, err := e.ask(ctx, request, examples)
	if err != nil {
		estimate.Failure = failureOf(err)
	} else {
		estimate.setAnswer(answerIn(reply, request))
	}
	estimate.RawResponse = reply.Text
	estimate.addCost(reply, 1)
	return e.finish(request, estimate)
}

// answerIn reads the model's reply to a request for one story.
func answerIn(reply llm.Reply, request Request) llm.Answer {
	if request.Strategy == Rubric {
		return reply.Scores([]string{request.Story.Title}, request.Scale)[0]
	}
	return reply.Estimate(request.Scale)
}

// sizeFromHistory estimates without a model. Only here is the history's own work metered,
// because next to a model's it is too small to count.
func (e *Estimator) sizeFromHistory(request Request) (estimate Estimate) {
	span := e.meter.Start()
	// The span is stopped in a deferred function, so that a panic does not leave it open.
	defer func() {
		used := span.Stop()
		estimate.Grams = used.Grams
		estimate.GramsMethod = used.Method
	}()
	return e.finish(request, e.blankEstimate(request))
}

// modelFor returns the model that a request is put to, which may be NoModel.
func (e *Estimator) modelFor(request Request) string {
	if request.WithoutModel {
		return NoModel
	}
	return e.options.Model
}

// complete trims a request's title and fills in its strategy, which is empty if no model is in use.
func (e *Estimator) complete(request Request) Request {
	request.Story = request.Story.Trimmed()
	request.Strategy = cmp.Or(request.Strategy, e.options.Strategy)
	if e.modelFor(request) == NoModel {
		request.Strategy = ""
	}
	return request
}

// blankEstimate returns an estimate for a request that has no points and no cost yet.
func (e *Estimator) blankEstimate(request Request) Estimate {
	return Estimate{
		StoryID:     request.StoryID,
		Title:       request.Story.Title,
		Model:       e.modelFor(request),
		Strategy:    request.Strategy,
		GramsMethod: carbon.Modelled,
		Scale:       request.Scale,
	}
}

// recoverAsFailure stops a panic, logs it, and passes a Failure to fail. It works only if it
// is itself the deferred call.
func (e *Estimator) recoverAsFailure(fail func(Failure)) {
	if cause := recover(); cause != nil {
		e.options.Logger.Error("the estimate panicked", "cause", cause, "stack", string(debug.Stack()))
		fail(Failure{Cause: "pointbot met an internal error"})
	}
}

func failureOf(err *llm.Error) Failure { return Failure{Cause: err.Cause, Passing: err.Transient} }

// setAnswer records the model's answer, or a Failure if the answer has no points.
func (e *Estimate) setAnswer(answer llm.Answer) {
	if answer.Points == 0 {
		e.Failure = Failure{Cause: "the model's reply held no estimate"}
		return
	}
	e.Points = answer.Points
	e.ModelPoints = answer.Points
	e.Reasoning = answer.Reasoning
	e.Factors = Scores{Complexity: answer.Complexity, Effort: answer.Effort, Risk: answer.Risk}
	e.Confidence = points.Medium
	if answer.Loose {
		e.Confidence = points.Low
	}
}

// addCost adds the estimate's equal share of a call that served a number of stories.
func (e *Estimate) addCost(reply llm.Reply, stories int) {
	// The first grams bring their method with them. Later ones can only turn it to "modelled".
	setsMethod := e.Grams == 0 || reply.GramsMethod == carbon.Modelled
	if reply.Grams > 0 && setsMethod {
		e.GramsMethod = reply.GramsMethod
	}
	e.Seconds += reply.Seconds / float64(stories)
	e.Grams += reply.Grams / float64(stories)
}

// finish completes an estimate that has the model's answer, or none. It blends in the team's
// history, asks a question if the story is vague, and gives the placeholder if there are still no points.
func (e *Estimator) finish(request Request, estimate Estimate) Estimate {
	began := time.Now()
	modelWasUnsure := estimate.Confidence == points.Low
	estimate = e.blend(request, estimate)
	estimate.Question = Question(request.Story)
	// However sure the history is, an unsure answer or a vague story keeps the confidence low.
	if modelWasUnsure || estimate.Question != "" {
		estimate.Confidence = points.Low
	}
	estimate.Seconds += time.Since(began).Seconds()
	if estimate.Points == 0 {
		nothingToGoBy := Failure{Cause: "no model is in use, and there is no history to estimate from"}
		return placeholder(estimate, cmp.Or(estimate.Failure, nothingToGoBy))
	}
	return estimate.withSizeName()
}

// placeholder gives an estimate the scale's middle value, in place of an answer that a failure prevented.
func placeholder(estimate Estimate, failure Failure) Estimate {
	estimate.Points = estimate.Scale.Placeholder()
	estimate.Confidence = points.Low
	estimate.Fallback = true
	estimate.Failure = failure
	return estimate.withSizeName()
}

// withSizeName fills in Size, on a scale whose values have names.
func (e Estimate) withSizeName() Estimate {
	if e.Scale.HasNames() {
		e.Size = e.Scale.Name(e.Points)
	}
	return e
}
