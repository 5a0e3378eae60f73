package estimator

import (
	"context"
	"math"
	"slices"

	"pointbot/estimator/points"
)

// This file holds the types and methods that know only the default scale. They
// convert to and from Estimate, which is what the engine works on.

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
	// ModelPoints is the language model's own answer, before the history had
	// its say.
	ModelPoints points.Points `json:"model_sp,omitzero"`
	// Failure says why the model gave no answer. The result is then the
	// history's alone, or the fallback.
	Failure Failure `json:"failure,omitzero"`
	// Scaled is set only on another scale than the default.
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
		StoryID: e.StoryID, Title: e.Title, Points: e.Points.Points(), Confidence: e.Confidence, Fallback: e.Fallback,
		Reasoning: e.Reasoning, RawResponse: e.RawResponse, Seconds: e.Seconds, Grams: e.Grams, GramsMethod: e.GramsMethod,
		Model: e.Model, Strategy: e.Strategy, Distribution: e.Chances.Distribution(), Similar: e.Similar,
		Factors:  Factors{e.Factors.Complexity.Points(), e.Factors.Effort.Points(), e.Factors.Risk.Points()},
		Question: e.Question, ModelPoints: e.ModelPoints.Points(), Failure: e.Failure,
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
	e := Estimate{
		Points: r.Points.Given(), Chances: r.Distribution.Chances(), ModelPoints: r.ModelPoints.Given(),
		Factors: Scores{r.Factors.Complexity.Given(), r.Factors.Effort.Given(), r.Factors.Risk.Given()},
	}
	for _, judge := range r.Judges {
		e.Judges = append(e.Judges, Vote(judge.Given()))
	}
	if r.Scaled != nil {
		e = *r.Scaled
	}
	e.StoryID, e.Title, e.Confidence, e.Fallback, e.Failure = r.StoryID, r.Title, r.Confidence, r.Fallback, r.Failure
	e.Reasoning, e.RawResponse, e.Similar, e.Question = r.Reasoning, r.RawResponse, r.Similar, r.Question
	e.Seconds, e.Grams, e.GramsMethod, e.Model, e.Strategy = r.Seconds, r.Grams, r.GramsMethod, r.Model, r.Strategy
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

// Disputed is Estimate.Disputed.
func (r Result) Disputed() bool { return r.Estimate().Disputed() }

// TooLarge is Estimate.TooLarge: by default, 13 points or more.
func (r Result) TooLarge() bool { return r.Estimate().TooLarge() }

// Estimate is Size with a Result.
func (e *Estimator) Estimate(ctx context.Context, request Request) Result {
	return e.Size(ctx, request).Result()
}

// EstimateAll is SizeAll with Results.
func (e *Estimator) EstimateAll(ctx context.Context, requests []Request, progress func(done, total int)) []Result {
	return resultsOf(e.SizeAll(ctx, requests, progress))
}

// Split is SizeParts with Results.
func (e *Estimator) Split(ctx context.Context, request Request) ([]Result, error) {
	parts, _, err := e.SizeParts(ctx, request)
	if err != nil {
		return nil, err
	}
	return resultsOf(parts), nil
}

// Record is Track's Record, for a team on the default scale.
func (e *Estimator) Record(team string) Record { return e.Track(team, points.Scale{}).Record }

// Add is AddOn for the default scale.
func (r *Record) Add(estimate points.Points, confidence points.Confidence, median, actual points.Given) {
	r.AddOn(points.Scale{}, estimate.Given(), confidence, median, actual)
}

// TotalRange is SumRange in whole numbers.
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

// NewBatch totals the results.
func NewBatch(results ...Result) Batch {
	return Batch{Items: append([]Result{}, results...), Total: int(math.Round(float64(Sum(estimatesOf(results)...)))), Notes: []string{}}
}

// Sheet returns b on its teams' own scales.
func (b Batch) Sheet() Sheet {
	sheet := Sheet{Items: estimatesOf(b.Items), Total: points.Given(b.Total), Notes: b.Notes}
	if slices.ContainsFunc(b.Items, func(r Result) bool { return r.Scaled != nil }) {
		sheet.Total = Sum(sheet.Items...)
	}
	return sheet
}
