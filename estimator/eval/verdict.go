package eval

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pointbot/estimator"
)

// Verdict compares the estimates with always answering the team's median.
type Verdict string

// These are the verdicts. Better and Worse require that the whole 95% interval lies on that side.
const (
	NotEnough Verdict = "not enough evidence yet"
	Better    Verdict = "better than the median"
	NoBetter  Verdict = "no better than the median"
	Worse     Verdict = "worse than the median"
)

// LeastIssues is the number of scored issues below which the verdict is NotEnough.
const LeastIssues = 30

// Outcome is the accuracy of some estimates, and the verdict that follows from it.
type Outcome struct {
	estimator.Record
	// Interval is the 95% confidence interval of MAE minus MedianMAE, the lower end first.
	Interval [2]float64 `json:"difference_interval"`
	Verdict  Verdict    `json:"verdict"`
}

// OutcomeOf scores some items. They must all have the team's points, and be in order of creation.
func OutcomeOf(items []Item) Outcome {
	differences := make([]float64, len(items))
	fallbacks := 0
	for i, item := range items {
		estimateError := math.Abs(float64(item.Estimate().Points - item.Actual))
		medianError := math.Abs(float64(item.Median - item.Actual))
		differences[i] = estimateError - medianError
		if item.Fallback {
			fallbacks++
		}
	}
	low, high := bootstrapInterval(differences)
	outcome := Outcome{Record: recordOf(items), Interval: [2]float64{low, high}}
	switch {
	case len(items) < LeastIssues || fallbacks > len(items)/2:
		outcome.Verdict = NotEnough
	case high < 0:
		outcome.Verdict = Better
	case low > 0:
		outcome.Verdict = Worse
	default:
		outcome.Verdict = NoBetter
	}
	return outcome
}

// bootstrapInterval returns the 95% confidence interval of the mean of some values.
// It uses the circular block bootstrap, which resamples runs of consecutive values,
// because the errors on neighbouring issues are correlated.
func bootstrapInterval(values []float64) (low, high float64) {
	const (
		resamples = 2000
		// tail is the number of resamples that lie beyond each end of the interval: 2.5%.
		tail = resamples / 40
	)
	if len(values) == 0 {
		return 0, 0
	}
	blockLength := int(math.Ceil(math.Cbrt(float64(len(values)))))
	blocks := (len(values) + blockLength - 1) / blockLength

	// sums[i] is the sum of the first i values. The values are repeated at the end, so that a block can wrap around.
	sums := slices.Concat([]float64{0}, values, values[:blockLength])
	floats.CumSum(sums, sums)

	random := rand.New(rand.NewPCG(seed, seed))
	means := make([]float64, resamples)
	for i := range means {
		for range blocks {
			start := random.IntN(len(values))
			blockSum := sums[start+blockLength] - sums[start]
			means[i] += blockSum / float64(blocks*blockLength)
		}
	}
	slices.Sort(means)
	return means[tail], means[resamples-1-tail]
}
