package reconcile

import (
	"time"

	"pointbot/bot/internal/retry"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

// Estimate is an estimate as the database and the marker hold it. Its JSON keys
// are part of both formats, and it is never changed once made.
type Estimate struct {
	Points      points.Given       `json:"predicted_sp"`
	Scale       points.Scale       `json:"scale,omitzero"`
	Confidence  points.Confidence  `json:"confidence"`
	Placeholder bool               `json:"fallback,omitempty"`
	Failure     Failure            `json:"failure,omitzero"`
	Seconds     float64            `json:"latency_s,omitempty"`
	Grams       float64            `json:"emissions_gco2"`
	GramsMethod string             `json:"emissions_method"`
	Model       string             `json:"model"`
	Strategy    estimator.Strategy `json:"strategy"`
	ModelPoints points.Given       `json:"model_sp,omitzero"`
	// Fingerprint is that of the story that was estimated.
	Fingerprint string `json:"fingerprint"`
	// Untried says that neither the history nor the model had a record on the team.
	Untried bool `json:"untried,omitempty"`
	// Thin says that the story had nothing but its title.
	Thin bool `json:"thin,omitempty"`

	Question  string           `json:"question,omitempty"`
	Reasoning string           `json:"reasoning,omitempty"`
	Chances   points.Chances   `json:"distribution,omitzero"`
	Factors   estimator.Scores `json:"factors,omitzero"`
	Basis     estimator.Basis  `json:"basis,omitzero"`
	// Cites are the ids of the similar issues. Their text is looked up for each
	// comment, so that it is stored in one place and can be deleted there.
	Cites []string `json:"cites,omitempty"`
	// Record is how the bot had done for the team at the time.
	Record Record `json:"record,omitzero"`
	// Parts are proposed sub-items, which format 1 kept in the comment.
	Parts []Part `json:"parts,omitempty"`
}

// Failure says why the model gave no answer.
type Failure struct {
	Cause string `json:"cause"`
	// Transient says that the same request may succeed later.
	Transient bool `json:"passing"`
}

// Record is the bot's error on a team's issues beside that of their median.
type Record struct {
	Issues      int     `json:"issues"`
	Error       float64 `json:"error"`
	MedianError float64 `json:"median_error"`
	Near        float64 `json:"within_step"`
	// Blind says that the issues are the bot's real estimates, and not a replay.
	Blind bool `json:"blind,omitempty"`
	// Of the latest Answered estimates that the team saw and gave points for, it changed Corrected.
	Answered  int `json:"answered,omitempty"`
	Corrected int `json:"corrected,omitempty"`
}

// Part is a proposed sub-item. It has no points if the model gave none.
type Part struct {
	Title  string       `json:"title"`
	Points points.Given `json:"points"`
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
	Latest *Estimate `json:"latest,omitempty"`
	Shown  *Estimate `json:"shown,omitempty"`
	// New waits for the next reading of the issue. Points that this reading
	// finds were set before the estimate was made, and do not score it.
	New *Estimate `json:"new,omitempty"`
}

// Redacted returns the estimates without the model's words.
func (e Estimates) Redacted() Estimates {
	return Estimates{e.Latest.redacted(), e.Shown.redacted(), e.New.redacted()}
}

// estimateState is the part of the State that is about the estimate.
type estimateState struct {
	Estimates `json:"-"`
	// Known is false until the issue has been read once.
	Known bool `json:"known,omitempty"`
	// Assigned is the time of the latest assignment that has been acted on.
	Assigned time.Time `json:"handled,omitzero"`
	// Redo is set while the latest estimate is to be made again.
	Redo redo `json:"redo,omitzero"`
	// Answers are the ids of the comments that answered the bot's question.
	Answers []string `json:"answers,omitempty"`
	// Revealed says that the team has been shown a number.
	Revealed bool `json:"revealed,omitempty"`
	// ForRoom says that the issue was not due, and is estimated only for a room. It shows nothing until it is due.
	ForRoom bool `json:"for_room,omitempty"`
	// Undone says that the latest estimate was taken off the issue by backfill --undo.
	Undone bool  `json:"undone,omitempty"`
	Score  score `json:"score,omitzero"`
}

// score holds the last estimate that was made before the team set its points.
type score struct {
	Points     points.Given      `json:"points"`
	Confidence points.Confidence `json:"confidence"`
	// Blind says that the team had not been shown a number.
	Blind bool `json:"blind,omitempty"`
	// Vote is the middle of the votes that were cast before a number was shown.
	Vote points.Given `json:"vote,omitempty"`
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
	At    time.Time `json:"at"`
	Tries int       `json:"tries"`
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
