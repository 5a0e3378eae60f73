package reconcile

import (
	"time"

	"pointbot/bot/internal/retry"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

// Estimate is an issue's estimate. It is never changed once it is made.
type Estimate struct {
	Points      points.Given
	Scale       points.Scale
	Confidence  points.Confidence
	Placeholder bool
	Failure     Failure
	Seconds     float64
	Grams       float64
	GramsMethod string
	Model       string
	Strategy    estimator.Strategy
	ModelPoints points.Given
	// Fingerprint is that of the story that was estimated.
	Fingerprint string
	// Untried says that neither the history nor the model had a record on the team.
	Untried bool
	// Thin says that the story had nothing but its title.
	Thin bool

	Question  string
	Reasoning string
	Chances   points.Chances
	Factors   estimator.Scores
	Basis     estimator.Basis
	// Cites are the ids of the similar issues. Their text is looked up for each
	// comment, so that it is stored in one place and can be deleted there.
	Cites []string
	// Record is how the bot had done for the team at the time.
	Record Record
	// Parts are proposed sub-items, which format 1 kept in the comment.
	Parts []Part
}

// Failure says why the model gave no answer.
type Failure struct {
	Cause string
	// Transient says that the same request may succeed later.
	Transient bool
}

// Record is the bot's error on a team's issues beside that of their median.
type Record struct {
	Issues      int
	Error       float64
	MedianError float64
	Near        float64
	// Blind says that the issues are the bot's real estimates, and not a replay.
	Blind bool
	// Of the latest Answered estimates that the team saw and gave points for, it changed Corrected.
	Answered  int
	Corrected int
}

// Part is a proposed sub-item. It has no points if the model gave none.
type Part struct {
	Title  string
	Points points.Given
}

// leastRecord is the number of trials from which an estimate can promise anything.
const leastRecord = 10

func newEstimate(e estimator.Estimate, asked story.Story, record Record) *Estimate {
	estimate := &Estimate{
		Points: e.Points, Scale: e.Scale, Confidence: e.Confidence, Placeholder: e.Fallback, Failure: Failure{e.Failure.Cause, e.Failure.Passing},
		Seconds: e.Seconds, Grams: e.Grams, GramsMethod: e.GramsMethod, Model: e.Model, Strategy: e.Strategy, ModelPoints: e.ModelPoints,
		Fingerprint: asked.Fingerprint(), Untried: max(e.Basis.Trials, e.Basis.ModelTrials) < leastRecord, Thin: isThin(asked),
		Question: e.Question, Reasoning: e.Reasoning, Chances: e.Chances, Factors: e.Factors, Basis: e.Basis, Record: record,
	}
	if estimate.Untried {
		estimate.Confidence = points.Low
	}
	for _, similar := range e.Similar {
		estimate.Cites = append(estimate.Cites, similar.StoryID)
	}
	return estimate
}

// isReal reports whether e is an estimate, and not missing or a placeholder.
func (e *Estimate) isReal() bool { return e != nil && !e.Placeholder }

// redacted returns e without the model's words, which may quote the issue.
func (e *Estimate) redacted() *Estimate {
	if e == nil || e.Reasoning == "" && len(e.Parts) == 0 {
		return e
	}
	redacted := *e
	redacted.Reasoning, redacted.Parts = "", nil
	return &redacted
}

// Estimates are an issue's newest estimate and the one that it shows. They
// differ where the mode keeps estimates silent.
type Estimates struct {
	Latest *Estimate
	Shown  *Estimate
	// New waits for the next reading of the issue. Points that this reading
	// finds were set before the estimate was made, and do not score it.
	New *Estimate
}

// Redacted returns the estimates without the model's words.
func (e Estimates) Redacted() Estimates {
	return Estimates{e.Latest.redacted(), e.Shown.redacted(), e.New.redacted()}
}

// estimateState is the part of the State that is about the estimate.
type estimateState struct {
	Estimates
	// Known is false until the issue has been read once.
	Known bool
	// Assigned is the time of the latest assignment that has been acted on.
	Assigned time.Time
	// Redo is set while the latest estimate is to be made again.
	Redo redo
	// Answers are the ids of the comments that answered the bot's question.
	Answers []string
	// Revealed says that the team has been shown a number.
	Revealed bool
	// ForRoom says that the issue was not due, and is estimated only for a room. It shows nothing until it is due.
	ForRoom bool
	// Undone says that the latest estimate was taken off the issue by backfill --undo.
	Undone bool
	Score  score
}

// score holds the last estimate that was made before the team set its points.
type score struct {
	Points     points.Given
	Confidence points.Confidence
	// Blind says that the team had not been shown a number.
	Blind bool
	// Vote is the middle of the votes that were cast before a number was shown.
	Vote points.Given
}

// rescore is for when the team's points have changed.
func (s *estimateState) rescore(hasPoints bool) {
	s.Score = score{}
	if s.Latest.isReal() && hasPoints {
		s.Score = score{Points: s.Latest.Points, Confidence: s.Latest.Confidence, Blind: !s.Revealed}
	}
}

// redo is the plan to estimate again.
type redo struct {
	At    time.Time
	Tries int
}

// maxUnansweredTries is small, because a model that answers without points mostly does so again.
const maxUnansweredTries = 3

// adopt makes the new estimate the latest, and plans the next try if the model failed.
func (s *estimateState) adopt(now time.Time) {
	s.Latest, s.New = s.New, nil
	s.Redo = nextRedo(s.Latest, s.Redo.Tries+1, now)
}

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

// modelDownWait returns the wait after the model's server failed. A quick failure, such as a refused connection,
// is cheap to try again, so its wait does not grow. After a slow one the wait starts at the time that it took.
func modelDownWait(failed *Estimate, tries int) time.Duration {
	took := time.Duration(failed.Seconds * float64(time.Second))
	if took <= time.Second {
		return retry.ModelDown.First
	}
	policy := retry.ModelDown
	policy.First = took
	return max(policy.AfterFailures(tries), retry.ModelDown.First)
}

// isStale reports whether the story with this fingerprint lacks an estimate that will do.
func (s *estimateState) isStale(fingerprint string, now time.Time) bool {
	return s.Latest == nil || s.Latest.Fingerprint != fingerprint || !s.Redo.At.IsZero() && !now.Before(s.Redo.At)
}
