package eval

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"pointbot/estimator"
	"pointbot/estimator/points"
)

// Verdict compares the estimates with always answering the team's median.
type Verdict string

// The verdicts. Better and Worse mean that the whole 95% interval says so.
const (
	NotEnough Verdict = "not enough evidence yet"
	Better    Verdict = "better than the median"
	NoBetter  Verdict = "no better than the median"
	Worse     Verdict = "worse than the median"
)

// LeastIssues is the number that a verdict needs.
const LeastIssues = 30

const (
	resamples   = 2000
	mostPeriods = 24
	seed        = 42
)

// Summary scores a replay.
type Summary struct {
	Model      string             `json:"model"`
	Strategy   estimator.Strategy `json:"strategy"`
	Digest     string             `json:"model_digest"`
	PromptHash string             `json:"prompt_hash"`
	// History is false if the model stood alone.
	History bool `json:"history"`

	Outcome
	Baselines Baselines `json:"baselines"`
	// ModelAlone scores the model's own answers, where it gave any.
	ModelAlone Score `json:"model_alone,omitzero"`
	// Projects is set if there are several.
	Projects []Project `json:"projects,omitempty"`
	OverTime []Period  `json:"over_time"`
	// Confusion counts issues by the step of the team's points, then by that of
	// the estimate.
	Confusion [points.Steps][points.Steps]int `json:"confusion"`
	// Scale is set where all projects share one that is not the default.
	// ScaleConfusion is then Confusion by the steps of that scale.
	Scale          points.Scale `json:"scale,omitzero"`
	ScaleConfusion [][]int      `json:"scale_confusion,omitempty"`

	// FailureRate is the share of model calls that gave no estimate.
	FailureRate float64 `json:"failure_rate"`
	Fallbacks   int     `json:"fallbacks"`
	Seconds     float64 `json:"latency_s"`
	Grams       float64 `json:"emissions_gco2"`
	// GramsMethod is "measured" only if all the grams were.
	GramsMethod string `json:"emissions_method"`
}

// Outcome is a record with what can be concluded from it.
type Outcome struct {
	estimator.Record
	// Interval holds MAE minus MedianMAE with 95% confidence.
	Interval [2]float64 `json:"difference_interval"`
	Verdict  Verdict    `json:"verdict"`
}

// Project is one project's part of a replay.
type Project struct {
	Name string `json:"project"`
	Outcome
}

// Baselines score the guesses that read no text.
type Baselines struct {
	Median   Score `json:"median"`
	Mean     Score `json:"mean"`
	Constant Score `json:"constant_5"`
}

// Score is how one way of guessing did. Its fields are as in estimator.Record.
type Score struct {
	MAE           float64 `json:"mae"`
	Exact         float64 `json:"exact"`
	WithinOneStep float64 `json:"within_one_step"`
}

// Period is the error over a run of consecutive issues.
type Period struct {
	// Until is when the last of them was created, if the history has dates.
	Until     time.Time `json:"until,omitzero"`
	Issues    int       `json:"issues"`
	MAE       float64   `json:"mae"`
	MedianMAE float64   `json:"median_mae"`
}

// summarize takes the cost from all items, and the scores from those with
// points, which come project by project in order of time.
func summarize(all, scored []Item) Summary {
	summary := Summary{
		Outcome: OutcomeOf(scored),
		Baselines: Baselines{
			Median:   scoreOf(scored, func(item Item) points.Given { return item.Median }),
			Mean:     scoreOf(scored, func(item Item) points.Given { return item.Mean }),
			Constant: scoreOf(scored, func(item Item) points.Given { return item.Estimate().Scale.Placeholder() }),
		},
		ModelAlone: scoreOf(scored, func(item Item) points.Given { return item.Estimate().ModelPoints }),
		Projects:   projectsOf(scored),
		OverTime:   periodsOf(scored),
	}
	for _, item := range scored {
		summary.Confusion[item.Actual.Snap().Step()][item.Points.Step()]++
	}
	summary.Scale, summary.ScaleConfusion = confusionOf(scored)
	var failures int
	for _, item := range all {
		summary.Model, summary.Strategy = item.Model, item.Strategy
		if summary.Grams == 0 || item.Grams > 0 && item.GramsMethod != "measured" {
			summary.GramsMethod = item.GramsMethod
		}
		summary.Seconds += item.Seconds
		summary.Grams += item.Grams
		if item.Fallback {
			summary.Fallbacks++
		}
		if modelFailed(item) {
			failures++
		}
	}
	summary.FailureRate = float64(failures) / float64(max(len(all), 1))
	if summary.Strategy != "" {
		summary.PromptHash = summary.Strategy.PromptHash()
	}
	return summary
}

func confusionOf(items []Item) (points.Scale, [][]int) {
	if len(items) == 0 || items[0].Scaled == nil {
		return points.Scale{}, nil
	}
	scale := items[0].Scaled.Scale
	counts := make([][]int, scale.Len())
	for step := range counts {
		counts[step] = make([]int, scale.Len())
	}
	for _, item := range items {
		if item.Estimate().Scale != scale {
			return points.Scale{}, nil
		}
		counts[scale.Step(item.Actual)][scale.Step(item.Scaled.Points)]++
	}
	return scale, counts
}

func recordOf(items []Item) (record estimator.Record) {
	for _, item := range items {
		estimate := item.Estimate()
		record.AddOn(estimate.Scale, estimate.Points, item.Confidence, item.Median, item.Actual)
	}
	return record
}

// scoreOf scores a guess, on the items for which it is not 0.
func scoreOf(items []Item, guess func(Item) points.Given) Score {
	var record estimator.Record
	for _, item := range items {
		if given := guess(item); given > 0 {
			record.AddOn(item.Estimate().Scale, given, points.Low, given, item.Actual)
		}
	}
	return Score{MAE: record.MedianMAE, Exact: record.Exact, WithinOneStep: record.WithinOneStep}
}

// OutcomeOf judges items that have points, given in order of time.
func OutcomeOf(items []Item) Outcome {
	differences, fallbacks := make([]float64, len(items)), 0
	for i, item := range items {
		if item.Fallback {
			fallbacks++
		}
		differences[i] = math.Abs(float64(item.Estimate().Points-item.Actual)) - math.Abs(float64(item.Median-item.Actual))
	}
	outcome := Outcome{Record: recordOf(items), Interval: interval(differences), Verdict: NoBetter}
	switch {
	case len(items) < LeastIssues || fallbacks > len(items)/2:
		outcome.Verdict = NotEnough
	case outcome.Interval[1] < 0:
		outcome.Verdict = Better
	case outcome.Interval[0] > 0:
		outcome.Verdict = Worse
	}
	return outcome
}

// interval is the 95% bootstrap interval of a mean. It resamples runs of
// values, because the errors on neighbouring issues move together.
func interval(values []float64) [2]float64 {
	if len(values) == 0 {
		return [2]float64{}
	}
	length := int(math.Ceil(math.Cbrt(float64(len(values)))))
	runs := (len(values) + length - 1) / length
	circle := slices.Concat([]float64{0}, values, values[:length])
	sums := floats.CumSum(circle, circle)
	random := rand.New(rand.NewPCG(seed, seed))
	means := make([]float64, resamples)
	for i := range means {
		for range runs {
			start := random.IntN(len(values))
			means[i] += (sums[start+length] - sums[start]) / float64(runs*length)
		}
	}
	slices.Sort(means)
	return [2]float64{means[resamples/40], means[resamples-1-resamples/40]}
}

func projectsOf(items []Item) (projects []Project) {
	for len(items) > 0 {
		name := items[0].Project
		end := slices.IndexFunc(items, func(item Item) bool { return item.Project != name })
		if end < 0 && projects == nil {
			return nil
		} else if end < 0 {
			end = len(items)
		}
		projects, items = append(projects, Project{name, OutcomeOf(items[:end])}), items[end:]
	}
	return projects
}

func periodsOf(items []Item) []Period {
	const leastInPeriod = 20
	items = slices.Clone(items)
	slices.SortStableFunc(items, func(a, b Item) int { return a.Created.Compare(b.Created) })
	periods := make([]Period, min((len(items)+leastInPeriod-1)/leastInPeriod, mostPeriods))
	for i := range periods {
		run := items[i*len(items)/len(periods) : (i+1)*len(items)/len(periods)]
		record := recordOf(run)
		periods[i] = Period{Until: run[len(run)-1].Created, Issues: len(run), MAE: record.MAE, MedianMAE: record.MedianMAE}
	}
	return periods
}
