package reconcile

import (
	"time"

	"pointbot/bot/internal/retry"
	"pointbot/estimator"
)

// redo is the plan to estimate an issue again, because the model failed or the estimate was put off.
type redo struct {
	At time.Time
	// Tries counts the estimates in a row for which the model failed.
	Tries int
}

func (r redo) isDue(now time.Time) bool { return !r.At.IsZero() && !now.Before(r.At) }

// RedoAt returns when the issue is to be estimated again, or the zero time.
func (s State) RedoAt() time.Time { return s.estimate.Redo.At }

// HasRedo reports whether the issue is to be estimated again at some time.
func (m Memory) HasRedo() bool { return !m.State.Redo.At.IsZero() }

// RedoAtIfSkipped is RedoAt for an issue that Decide has skipped. A closed issue needs no time, because it is visited
// if it is reopened. No event announces that an issue is no longer ignored, so any other issue is checked again after
// RecheckEvery.
func (s State) RedoAtIfSkipped(r Reading, now time.Time) time.Time {
	if r.Issue.Closed || s.RedoAt().IsZero() {
		return time.Time{}
	}
	return now.Add(RecheckEvery)
}

// RecheckEvery is how often an issue is visited while it is owed an estimate that the bot may not make.
const RecheckEvery = time.Hour

// ModelsFailure says why the model gave no answer for the latest estimate. It is empty if the model gave one.
func (s State) ModelsFailure() string {
	if s.estimate.Latest == nil {
		return ""
	}
	return s.estimate.Latest.Failure.Cause
}

// maxUnansweredTries is small, because a model that answers without points mostly does so again.
const maxUnansweredTries = 3

// nextRedo returns the plan to make an estimate again, or the zero redo if it needs no further try.
func nextRedo(estimate *Estimate, tries int, now time.Time) redo {
	if estimate.Failure.Transient {
		return redo{At: now.Add(modelDownWait(estimate, tries)), Tries: tries}
	}
	unanswered := estimate.Failure.Cause != "" && estimate.Model != estimator.NoModel
	if unanswered && tries < maxUnansweredTries {
		return redo{At: now.Add(retry.NoAnswer.AfterFailures(tries)), Tries: tries}
	}
	return redo{}
}

// modelDownWait returns the wait after the model's server failed. A quick failure, such as a refused connection, is
// cheap to try again, so its wait does not grow. After a slow failure the wait starts at the time that the failed call
// took, and doubles with each try.
func modelDownWait(failed *Estimate, tries int) time.Duration {
	took := time.Duration(failed.Seconds * float64(time.Second))
	if took <= time.Second {
		return retry.ModelDown.First
	}
	policy := retry.ModelDown
	policy.First = took
	return max(policy.AfterFailures(tries), retry.ModelDown.First)
}
