package forecast

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"pointbot/estimator/points"
)

// size is an amount of work in points, with its uncertainty.
type size struct{ mean, variance float64 }

// plus adds two sizes whose errors are independent.
func (s size) plus(other size) size {
	return size{mean: s.mean + other.mean, variance: s.variance + other.variance}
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
		if value.Teaches() {
			values = append(values, value)
			weights = append(weights, float64(usage[value]))
		}
	}
	return weightedSize(values, weights)
}

// size returns the issue's size. The bot's estimate is uncertain, the team's
// points are certain, and an issue with neither has the average size.
func (i Issue) size(average size) size {
	switch {
	case !i.Guess.IsZero():
		return weightedSize(i.Guess.Scale().Values(), i.Guess.Masses())
	case i.Points > 0:
		return size{mean: float64(i.Points)}
	default:
		return average
	}
}
