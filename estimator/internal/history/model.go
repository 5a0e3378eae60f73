package history

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// modelRecord is what has been learned of the language model on this team. A
// model may rank stories well and still miss the team's level. So what counts
// is how far an answer is from the model's usual one.
type modelRecord struct {
	// These average the logarithms of its answers, and their squares.
	usual, usualSquare average
	// These are the sums of a regression of the team's score on the model's.
	products, squares float64
	trials            int
}

// score says by how many standard deviations an answer is above the usual one.
func (m *modelRecord) score(logAnswer float64) float64 {
	// Until the model has given a few answers, their variance is taken to be typical.
	const typicalVariance, weight = 0.4, 3
	count := m.usual.count
	variance := (count*(m.usualSquare.value-m.usual.value*m.usual.value) + weight*typicalVariance) / (count + weight)
	return (logAnswer - m.usual.value) / math.Sqrt(variance) * count / (count + 1)
}

func (m *modelRecord) addAnswer(logAnswer float64) {
	m.usual.add(logAnswer, tuning.model.span)
	m.usualSquare.add(logAnswer*logAnswer, tuning.model.span)
}

// addTrial takes the model's score of a story, and the team's by teamScore.
func (m *modelRecord) addTrial(model, team float64) {
	m.products = m.products*tuning.weights.memory + model*team
	m.squares = m.squares*tuning.weights.memory + model*model
	m.trials++
}

// slope says how far the team's score follows the model's.
func (m *modelRecord) slope() float64 {
	t := tuning.model
	return min(max((m.products+t.firstSlope*t.slopeWeight)/(m.squares+t.slopeWeight), 0), t.steepest)
}

// probit returns the standard normal value below which a share lies.
func probit(share float64) float64 {
	const trace = 1e-6
	return distuv.UnitNormal.Quantile(min(max(share, trace), 1-trace))
}

// teamScore says how far above a forecast the team's answer was, as a standard normal value.
func teamScore(forecast distribution, actual int) float64 {
	below := forecast[actual] / 2
	for _, mass := range forecast[:actual] {
		below += mass
	}
	return probit(below)
}

// ranked moves the history's forecast by the model's score, and narrows it by
// as much as the model explains.
func (m *modelRecord) ranked(r *ruler, history distribution, answer int) (moved distribution) {
	slope, score := m.slope(), m.score(r.logs[answer])
	var below, movedBelow float64
	for step := range r.steps - 1 {
		below += history[step]
		next := distuv.UnitNormal.CDF((probit(below) - slope*score) / math.Sqrt(1-slope*slope))
		moved[step], movedBelow = next-movedBelow, next
	}
	moved[r.steps-1] = 1 - movedBelow
	return moved
}

// pulled moves each value of a forecast part of the way to the model's answer, on
// a logarithmic scale. Its mass is shared between the two nearest values.
func (r *ruler) pulled(forecast distribution, answer int) (moved distribution) {
	low := 0
	for step, mass := range forecast[:r.steps] {
		at := r.logs[step] + tuning.model.pull*(r.logs[answer]-r.logs[step])
		for low < r.steps-2 && r.logs[low+1] <= at {
			low++
		}
		upper := (at - r.logs[low]) / (r.logs[low+1] - r.logs[low])
		moved[low], moved[low+1] = moved[low]+mass*(1-upper), moved[low+1]+mass*upper
	}
	return moved
}
