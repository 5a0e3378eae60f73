package history

import (
	"math"

	"pointbot/estimator/points"
)

// preparedScale is a scale with the numbers that forecasts need of it, worked out
// once. They are relative to the scale's middle value, so the scale 10, 20, 30 gets
// the same numbers, and the same forecasts, as 1, 2, 3.
type preparedScale struct {
	points.Scale
	steps int
	// gaps holds the distance from each value to the next.
	gaps []float64
	// logs holds the logarithm of each value. In logarithms, 2 is as far from 4 as 4 is from 8.
	logs []float64
	// firstGuess is the forecast before the first example.
	firstGuess distribution
}

func prepareScale(scale points.Scale) *preparedScale {
	// The unit makes every scale's middle value 5, which it is on the default scale.
	const defaultMiddle = 5
	unit := float64(scale.Placeholder()) / defaultMiddle
	s := &preparedScale{Scale: scale, steps: scale.Len()}
	for step := range s.steps {
		s.logs = append(s.logs, math.Log(float64(scale.At(step))/unit))
		s.gaps = append(s.gaps, float64(scale.At(step+1)-scale.At(step))/unit)
		s.firstGuess[step] = firstGuessAt(step, s.steps)
	}
	return s
}

// firstGuessAt stretches the default scale's first guess over a scale with any number
// of steps, and returns the mass of one step. Both scales are laid along a line of
// length steps × points.Steps. The step takes a part of the mass of each default step
// that it overlaps.
func firstGuessAt(step, steps int) float64 {
	var guess float64
	for defaultStep, mass := range tuning.habits.firstGuess {
		from := max(step*points.Steps, defaultStep*steps)
		to := min((step+1)*points.Steps, (defaultStep+1)*steps)
		guess += mass * float64(max(to-from, 0)) / float64(steps)
	}
	return guess
}

func (s *preparedScale) chances(d distribution) points.Chances {
	return points.NewChances(s.Scale, d[:])
}

// median returns the points that a forecast gives as its answer.
func (s *preparedScale) median(d distribution) points.Given { return s.chances(d).Median() }

// loss says how far a forecast was from the step that the team really gave. It is
// known as the ranked probability score.
//
// For each step, the forecast gives a chance that the points are at most that value,
// and the truth is 1 or 0. The loss adds up the squares of the differences, each
// times the gap to the next value. For a forecast that is sure of one value, that is
// simply the distance from that value to the real one.
func (s *preparedScale) loss(forecast distribution, actual int) float64 {
	var loss, atMost float64
	for step := range s.steps - 1 {
		atMost += forecast[step]
		miss := atMost
		if actual <= step {
			miss--
		}
		loss += miss * miss * s.gaps[step]
	}
	return loss
}

// losses returns the loss of each forecast.
func (s *preparedScale) losses(forecasts []distribution, actual int) []float64 {
	losses := make([]float64, len(forecasts))
	for i, forecast := range forecasts {
		losses[i] = s.loss(forecast, actual)
	}
	return losses
}

// around turns the step of a model's answer into a forecast. The answer is the most
// likely value, and each step away from it is less likely by the same factor. The
// result is about as wide as medium confidence promises.
func (s *preparedScale) around(answer int) distribution {
	// A step of a short scale counts as up to this many steps of the default scale.
	const longestStep = 2
	stepLength := min(longestStep, float64(points.Steps-1)/float64(s.steps-1))
	var forecast distribution
	for step := range s.steps {
		distance := stepLength * math.Abs(float64(step-answer))
		forecast[step] = math.Pow(tuning.model.spread, distance)
	}
	return forecast.normalized()
}

// Around returns the chances of an estimate that has nothing but a model's answer.
func Around(scale points.Scale, answer points.Given) points.Chances {
	prepared := prepareScale(scale)
	return prepared.chances(prepared.around(scale.Step(answer)))
}
