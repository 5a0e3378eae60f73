package history

import (
	"math"
	"slices"
)

// mostForecasters is the number of forecasters in the stage that has the most.
const mostForecasters = blendCount

// weights decides how much each forecaster of one stage counts, by its recent losses.
// Each unit of loss multiplies a forecaster's weight by the same factor below 1, so the
// one that keeps doing best soon has nearly all the weight. The method is known as
// exponential weighting.
type weights struct {
	// rate is how quickly a loss costs weight.
	rate float64
	// losses holds the sum of each forecaster's losses, in which older ones have faded.
	losses [mostForecasters]float64
}

// addLosses records each forecaster's loss in one trial, as a multiple of the team's typical loss.
func (w *weights) addLosses(losses []float64, typical float64) {
	// On a team that always gives the same points the typical loss is nearly 0, and
	// dividing by it would blow up the smallest difference.
	const leastTypical = 0.05
	typical = max(typical, leastTypical)
	for i, loss := range losses {
		w.losses[i] = w.losses[i]*tuning.weights.memory + loss/typical
	}
}

// current returns the forecasters' weights, given their weights before any trial. The
// weights do not add up to 1.
func (w *weights) current(start []float64) [mostForecasters]float64 {
	// Losses are counted from the best forecaster's, so that not all weights can round to 0.
	least := slices.Min(w.losses[:len(start)])
	var current [mostForecasters]float64
	for i := range start {
		current[i] = start[i] * math.Exp(w.rate*(least-w.losses[i]))
	}
	return current
}

// mix averages the forecasters' forecasts by their current weights.
func (w *weights) mix(forecasts []distribution, start []float64) distribution {
	current := w.current(start)
	var mixed distribution
	for i, forecast := range forecasts {
		mixed = plus(mixed, forecast, current[i])
	}
	return mixed.normalized()
}

// average is a moving average. It is the plain mean until it has as many values as its
// span. From then on each new value counts 1/span, and the older ones fade.
type average struct {
	value, count float64
}

func (a *average) add(x, span float64) {
	a.count = min(a.count+1, span)
	a.value += (x - a.value) / a.count
}
