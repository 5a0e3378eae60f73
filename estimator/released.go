package estimator

import (
	"context"
	"math"
	"slices"

	"pointbot/estimator/points"
)

// This file holds the types and methods that know only the default scale. They are
// kept for programs that use them, and convert to and from Estimate, which is for
// any scale.

// Result is an Estimate on the default scale. On another scale its numbers are
// the nearest default values, and Scaled has the true ones.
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
	// ModelPoints is the language model's own answer, before it was blended with
	// the history.
	ModelPoints points.Points `json:"model_sp,omitzero"`
	// Failure says why the model gave no answer. The result is then the
	// history's alone, or the fallback.
	Failure Failure `json:"failure,omitzero"`
	// Scaled is the estimate on the team's own scale. It is nil on the default scale.
	Scaled *Estimate `json:"-"`
}

// Factors are the rubric's three scores. The highest is the story's points.
type Factors struct {
	Complexity points.Points `json:"complexity"`
	Effort     points.Points `json:"effort"`
	Risk       points.Points `json:"risk"`
}

// Result returns e on the default scale.
func (e Estimate) Result() Result {
	r := Result{
		StoryID:      e.StoryID,
		Title:        e.Title,
		Points:       e.Points.Points(),
		Confidence:   e.Confidence,
		Fallback:     e.Fallback,
		Reasoning:    e.Reasoning,
		RawResponse:  e.RawResponse,
		Seconds:      e.Seconds,
		Grams:        e.Grams,
		GramsMethod:  e.GramsMethod,
		Model:        e.Model,
		Strategy:     e.Strategy,
		Distribution: e.Chances.Distribution(),
		Similar:      e.Similar,
		Factors: Factors{
			Complexity: e.Factors.Complexity.Points(),
			Effort:     e.Factors.Effort.Points(),
			Risk:       e.Factors.Risk.Points(),
		},
		Question:    e.Question,
		ModelPoints: e.ModelPoints.Points(),
		Failure:     e.Failure,
	}
	for _, judge := range e.Judges {
		r.Judges = append(r.Judges, points.Given(judge).Points())
	}
	if !e.Scale.IsZero() {
		r.Scaled = &e
	}
	return r
}

// Estimate returns r on its team's own scale.
func (r Result) Estimate() Estimate {
	e := r.numbers()
	// The fields that do not depend on the scale come from r, where a caller may have changed them.
	e.StoryID = r.StoryID
	e.Title = r.Title
	e.Confidence = r.Confidence
	e.Fallback = r.Fallback
	e.Reasoning = r.Reasoning
	e.RawResponse = r.RawResponse
	e.Seconds = r.Seconds
	e.Grams = r.Grams
	e.GramsMethod = r.GramsMethod
	e.Model = r.Model
	e.Strategy = r.Strategy
	e.Similar = r.Similar
	e.Question = r.Question
	e.Failure = r.Failure
	return e
}

// numbers returns an Estimate with the fields of r that depend on the scale.
func (r Result) numbers() Estimate {
	if r.Scaled != nil {
		return *r.Scaled
	}
	e := Estimate{
		Points:      r.Points.Given(),
		Chances:     r.Distribution.Chances(),
		ModelPoints: r.ModelPoints.Given(),
		Factors: Scores{
			Complexity: r.Factors.Complexity.Given(),
			Effort:     r.Factors.Effort.Given(),
			Risk:       r.Factors.Risk.Given(),
		},
	}
	for _, judge := range r.Judges {
		e.Judges = append(e.Judges, Vote(judge.Given()))
	}
	return e
}

func resultsOf(estimates []Estimate) []Result {
	results := make([]Result, len(estimates))
	for i, estimate := range estimates {
		results[i] = estimate.Result()
	}
	return results
}

func estimatesOf(results []Result) []Estimate {
	estimates := make([]Estimate, len(results))
	for i, result := range results {
		estimates[i] = result.Estimate()
	}
	return estimates
}

// Disputed reports whether the judges disagreed, as Estimate.Disputed does.
func (r Result) Disputed() bool { return r.Estimate().Disputed() }

// TooLarge reports whether the story should be split, which by default is from 13 points.
func (r Result) TooLarge() bool { return r.Estimate().TooLarge() }

// Estimate estimates one story as Size does, and returns a Result.
func (e *Estimator) Estimate(ctx context.Context, request Request) Result {
	return e.Size(ctx, request).Result()
}

// EstimateAll estimates a backlog as SizeAll does, and returns Results.
func (e *Estimator) EstimateAll(ctx context.Context, requests []Request, progress func(done, total int)) []Result {
	return resultsOf(e.SizeAll(ctx, requests, progress))
}

// Split proposes smaller stories and estimates them as SizeParts does, and returns Results.
func (e *Estimator) Split(ctx context.Context, request Request) ([]Result, error) {
	parts, _, err := e.SizeParts(ctx, request)
	if err != nil {
		return nil, err
	}
	return resultsOf(parts), nil
}

// Record returns the Record of a team's Track, on the default scale.
func (e *Estimator) Record(team string) Record { return e.Track(team, points.Scale{}).Record }

// Add adds an estimate to the record as AddOn does, on the default scale.
func (r *Record) Add(estimate points.Points, confidence points.Confidence, median, actual points.Given) {
	r.AddOn(points.Scale{}, estimate.Given(), confidence, median, actual)
}

// TotalRange returns the range of SumRange, rounded to whole numbers.
func TotalRange(results ...Result) (low, high int) {
	from, to := SumRange(estimatesOf(results)...)
	return int(math.Round(from)), int(math.Round(to))
}

// Batch is the estimates of several stories, in input order.
type Batch struct {
	Items []Result `json:"items"`
	// Total sums the points of the items that have no question, to the nearest whole number.
	Total int      `json:"total"`
	Notes []string `json:"notes"`
}

// NewBatch returns the results with their total. Its lists are never nil, so that
// JSON shows an empty one as [].
func NewBatch(results ...Result) Batch {
	total := Sum(estimatesOf(results)...)
	return Batch{
		Items: append([]Result{}, results...),
		Total: int(math.Round(float64(total))),
		Notes: []string{},
	}
}

// Sheet returns b on its teams' own scales.
func (b Batch) Sheet() Sheet {
	sheet := Sheet{Items: estimatesOf(b.Items), Total: points.Given(b.Total), Notes: b.Notes}
	if slices.ContainsFunc(b.Items, func(r Result) bool { return r.Scaled != nil }) {
		// The batch's total is rounded, and another scale may have fractions.
		sheet.Total = Sum(sheet.Items...)
	}
	return sheet
}
