package forecast

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"pointbot/estimator/points"
	"pointbot/internal/planning/workload"
)

// size is an amount of work in points, with its uncertainty.
type size struct{ mean, variance float64 }

// plus adds two sizes whose errors are independent.
func (s size) plus(other size) size {
	return size{mean: s.mean + other.mean, variance: s.variance + other.variance}
}

// per returns the size in units of some amount, such as the work of a week.
func (s size) per(amount float64) size {
	return size{mean: s.mean / amount, variance: s.variance / (amount * amount)}
}

// relativeVariance is about the variance of the size's logarithm.
func (s size) relativeVariance() float64 {
	return s.variance / (s.mean * s.mean)
}

// weightedSize returns the mean and the variance of some points with their weights.
func weightedSize(values []points.Given, weights []float64) size {
	if floats.Sum(weights) == 0 {
		return size{}
	}
	numbers := make([]float64, len(values))
	for i, value := range values {
		numbers[i] = float64(value)
	}
	mean, variance := stat.PopMeanVariance(numbers, weights)
	return size{mean: mean, variance: max(variance, 0)}
}

// averageSize returns the size of an issue that is picked at random from those with points.
func averageSize(usage points.Usage) size {
	var values []points.Given
	var weights []float64
	for _, value := range slices.Sorted(maps.Keys(usage)) {
		values = append(values, value)
		weights = append(weights, float64(usage[value]))
	}
	return weightedSize(values, weights)
}

// sizeOf returns how much work an open issue is. The team's points are certain. The bot's estimate is not, and neither
// is the average size that stands in for an issue without points.
func sizeOf(entry *workload.Entry, unit workload.Unit, average size) size {
	switch {
	case unit == workload.Points && entry.Size.IsGuess():
		spread := entry.Size.Estimate().Spread()
		return weightedSize(spread.Scale().Values(), spread.Masses())
	case entry.IsAssumed:
		return size{mean: float64(entry.Adds), variance: average.variance}
	default:
		return size{mean: float64(entry.Adds)}
	}
}
