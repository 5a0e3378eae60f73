package estimator

import (
	"math"

	"pointbot/estimator/internal/history"
	"pointbot/estimator/points"
)

const (
	// errorCorrelation says how far the errors of estimates that are made at one time go in the
	// same direction, from 0 (not at all) to 1 (always). They do a little, because they all miss
	// the same change in the team's habits.
	errorCorrelation = 0.06
	// eightyPercent is the number of standard deviations, on each side of the middle, within which
	// 80% of a bell curve lies.
	eightyPercent = 1.2816
)

// Sum adds the points of the estimates. It leaves out vague stories, which have a Question.
func Sum(estimates ...Estimate) points.Given {
	var sum points.Given
	for _, estimate := range estimates {
		if estimate.Question == "" {
			sum += estimate.Points
		}
	}
	return sum.Rounded()
}

// Spread returns the probability of each value. That is e.Chances, or for an estimate that was
// made without a history, a guess that is centred on its points.
func (e Estimate) Spread() points.Chances {
	if e.Chances.IsZero() && e.Points > 0 {
		return history.Around(e.Scale, e.Points)
	}
	return e.Chances.Normalized()
}

// SumRange returns the range in which the team's total for some estimates, such as a sprint's,
// lies about 8 times in 10. It goes by the Spread of each estimate.
//
// The range is not centred on the sum of the Points. A story can turn out much larger than its
// estimate but not much smaller, so a total tends to be above that sum.
func SumRange(estimates ...Estimate) (low, high float64) {
	var mean, variances, deviations float64
	for _, estimate := range estimates {
		storyMean, storyVariance := meanAndVariance(estimate.Spread())
		mean += storyMean
		variances += storyVariance
		deviations += math.Sqrt(storyVariance)
	}
	if mean == 0 {
		return 0, 0
	}
	// If the errors had nothing to do with each other, the variances would add up. If they always
	// went the same way, the standard deviations would. The truth lies between the two.
	variance := (1-errorCorrelation)*variances + errorCorrelation*deviations*deviations

	// The total is taken to be log-normal: its logarithm follows a bell curve. That keeps it above
	// 0, and lets it reach further up than down. Width is the standard deviation of that curve.
	width := math.Sqrt(math.Log1p(variance / (mean * mean)))
	totalAt := func(deviationsFromMiddle float64) float64 {
		return mean * math.Exp(deviationsFromMiddle*width-width*width/2)
	}
	return totalAt(-eightyPercent), totalAt(eightyPercent)
}

// meanAndVariance returns the points that a story is expected to get on average, and the average
// of their squared distance from that.
func meanAndVariance(chances points.Chances) (mean, variance float64) {
	var meanSquare float64
	for step, mass := range chances.Masses() {
		value := float64(chances.Scale().At(step))
		mean += mass * value
		meanSquare += mass * value * value
	}
	// Rounding can leave the difference just below 0.
	return mean, max(0, meanSquare-mean*mean)
}
