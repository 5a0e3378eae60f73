package estimator

import (
	"math"

	"pointbot/estimator/internal/history"
	"pointbot/estimator/points"
)

const (
	// errorCorrelation is how far the errors of estimates made at one time move
	// together: they all miss the same change in the team's habits.
	errorCorrelation = 0.06
	// eightyPercent of a normal distribution lies within so many deviations.
	eightyPercent = 1.2816
)

// Sum adds the points of the estimates that have no question.
func Sum(estimates ...Estimate) (sum points.Given) {
	for _, estimate := range estimates {
		if estimate.Question == "" {
			sum += estimate.Points
		}
	}
	return sum.Rounded()
}

// Spread returns e's chances or, where it has none, chances around its points.
func (e Estimate) Spread() points.Chances {
	if e.Chances.IsZero() && e.Points > 0 {
		return history.Around(e.Scale, e.Points)
	}
	return e.Chances.Normalized()
}

// SumRange returns the range in which the team's total for some estimates,
// such as a sprint's, lies about 8 times in 10. It reads their Spread.
// The range is not centred on the sum of
// the Points: those are medians, and sizes are skewed upwards.
func SumRange(estimates ...Estimate) (low, high float64) {
	var mean, variances, deviations float64
	for _, estimate := range estimates {
		chances := estimate.Spread()
		var first, second float64
		for step, mass := range chances.Masses() {
			value := float64(chances.Scale().At(step))
			first, second = first+mass*value, second+mass*value*value
		}
		variance := max(0, second-first*first)
		mean, variances, deviations = mean+first, variances+variance, deviations+math.Sqrt(variance)
	}
	if mean == 0 {
		return 0, 0
	}
	// The total is taken to be log-normal with this mean and variance.
	variance := (1-errorCorrelation)*variances + errorCorrelation*deviations*deviations
	spread := math.Sqrt(math.Log1p(variance / (mean * mean)))
	quantile := func(z float64) float64 { return mean * math.Exp(z*spread-spread*spread/2) }
	return quantile(-eightyPercent), quantile(eightyPercent)
}
