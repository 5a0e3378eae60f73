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

// TotalRange returns the range in which the team's total for some estimates,
// such as a sprint's, lies about 8 times in 10. It reads their Distribution or,
// where there is none, their Points. The range is not centred on the sum of
// the Points: those are medians, and sizes are skewed upwards.
func TotalRange(results ...Result) (low, high int) {
	var mean, variances, deviations float64
	for _, result := range results {
		distribution := result.Distribution.Normalized()
		if distribution.IsZero() && !result.Points.IsZero() {
			distribution = history.Around(result.Points)
		}
		var first, second float64
		for step, mass := range distribution {
			value := float64(points.At(step).Int())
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
	quantile := func(z float64) int { return int(math.Round(mean * math.Exp(z*spread-spread*spread/2))) }
	return quantile(-eightyPercent), quantile(eightyPercent)
}
