package history

import (
	"math"
	"slices"
)

const mostForecasters = 5

// weights mixes rival forecasters by exponential weighting of their losses.
type weights struct {
	// rate is how quickly a loss costs weight.
	rate   float64
	losses [mostForecasters]float64
}

func (w *weights) charge(losses []float64, typical float64) {
	// A team that always gives the same has next to no typical loss.
	typical = max(typical, 0.05)
	for i, loss := range losses {
		w.losses[i] = w.losses[i]*tuning.weights.memory + loss/typical
	}
}

// of returns the forecasters' weights. The odds are their weights before any trial.
func (w *weights) of(odds []float64) (earned [mostForecasters]float64) {
	least := slices.Min(w.losses[:len(odds)])
	for i := range odds {
		earned[i] = odds[i] * math.Exp(w.rate*(least-w.losses[i]))
	}
	return earned
}

// mix averages the forecasts by their weights.
func (w *weights) mix(forecasts []distribution, odds []float64) (mixed distribution) {
	earned := w.of(odds)
	for i, forecast := range forecasts {
		mixed = plus(mixed, forecast, earned[i])
	}
	return mixed.normalized()
}

// average is a mean that comes to follow the latest values.
type average struct {
	value, count float64
}

func (a *average) add(x, span float64) {
	a.count = min(a.count+1, span)
	a.value += (x - a.value) / a.count
}
