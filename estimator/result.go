package estimator

import (
	"slices"

	"pointbot/estimator/points"
)

// Result is the estimate of one story.
type Result struct {
	StoryID    string            `json:"story_id"`
	Title      string            `json:"title"`
	Points     points.Points     `json:"predicted_sp"`
	Confidence points.Confidence `json:"confidence"`
	// Fallback marks the placeholder of 5 points that stands in when neither
	// the model nor the history had an answer.
	Fallback    bool    `json:"fallback"`
	Reasoning   string  `json:"reasoning"`
	RawResponse string  `json:"raw_response"`
	Seconds     float64 `json:"latency_s"`
	Grams       float64 `json:"emissions_gco2"`
	// GramsMethod is "measured" or "modelled".
	GramsMethod string   `json:"emissions_method"`
	Model       string   `json:"model"`
	Strategy    Strategy `json:"strategy"`

	Distribution points.Distribution `json:"distribution,omitzero"`
	Similar      []Similar           `json:"similar,omitempty"`
	Factors      Factors             `json:"factors,omitzero"`
	// Judges holds each judge's points, or none where it gave no answer.
	Judges []points.Points `json:"judges,omitempty"`
	// Question asks for the detail that a vague story lacks.
	Question string `json:"question,omitempty"`
	// ModelPoints is the language model's own answer, before the history had
	// its say.
	ModelPoints points.Points `json:"model_sp,omitzero"`
	// Failure says why the model gave no answer. The result is then the
	// history's alone, or the fallback.
	Failure Failure `json:"failure,omitzero"`
}

// Disputed reports whether a judge gave no answer, or two judges were two or
// more steps apart.
func (r Result) Disputed() bool {
	for _, judge := range r.Judges {
		if judge.IsZero() || slices.ContainsFunc(r.Judges, func(other points.Points) bool { return judge.StepsFrom(other) >= 2 }) {
			return true
		}
	}
	return false
}

// TooLarge reports whether the story should be split: it has 13 points or more.
func (r Result) TooLarge() bool { return r.Points.Int() >= 13 && r.Question == "" }

// Similar is an example that resembles the estimated story.
type Similar struct {
	StoryID string       `json:"story_id"`
	Title   string       `json:"title"`
	Points  points.Given `json:"story_points"`
}

// Factors are the rubric's three scores. The highest is the story's points.
type Factors struct {
	Complexity points.Points `json:"complexity"`
	Effort     points.Points `json:"effort"`
	Risk       points.Points `json:"risk"`
}

// Failure is the reason for a missing answer.
type Failure struct { //nolint:errname // It is a field of Result first, and an error only for Split.
	// Cause is a clause that is fit to show on an issue, with no address or
	// secret in it: "the model server could not be reached".
	Cause string `json:"cause"`
	// Passing says that the same request may succeed later. A reply without
	// an estimate is not passing: the model would say the same again.
	Passing bool `json:"passing"`
}

func (f Failure) Error() string { return f.Cause }

// Batch is the estimates of several stories, in input order.
type Batch struct {
	Items []Result `json:"items"`
	// Total sums the points of the items that have no question.
	Total int      `json:"total"`
	Notes []string `json:"notes"`
}

// NewBatch totals the results.
func NewBatch(results ...Result) Batch {
	batch := Batch{Items: append([]Result{}, results...), Notes: []string{}}
	for _, result := range results {
		if result.Question == "" {
			batch.Total += result.Points.Int()
		}
	}
	return batch
}
