package history

import (
	"math"
	"slices"

	"pointbot/estimator/points"
)

const (
	mostForecasters = 5
	// memory is the share of its losses that a forecaster keeps at each trial.
	memory = 0.993
)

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
		w.losses[i] = w.losses[i]*memory + loss/typical
	}
}

// mix averages the forecasts. The odds are their weights before any trial.
func (w *weights) mix(forecasts []points.Distribution, odds []float64) (mixed points.Distribution) {
	least := slices.Min(w.losses[:len(forecasts)])
	for i, forecast := range forecasts {
		mixed = plus(mixed, forecast, odds[i]*math.Exp(w.rate*(least-w.losses[i])))
	}
	return mixed.Normalized()
}

// loss is the ranked probability score in points: to a distribution what the
// absolute error is to a single guess.
func loss(forecast points.Distribution, actual int) (score float64) {
	var below float64
	for step := range points.Steps - 1 {
		below += forecast[step]
		miss := below
		if actual <= step {
			miss--
		}
		score += miss * miss * float64(points.At(step+1).Int()-points.At(step).Int())
	}
	return score
}

func losses(forecasts []points.Distribution, actual int) []float64 {
	scores := make([]float64, len(forecasts))
	for i, forecast := range forecasts {
		scores[i] = loss(forecast, actual)
	}
	return scores
}

// plus returns a + factor × b.
func plus(a, b points.Distribution, factor float64) points.Distribution {
	for step := range a {
		a[step] += factor * b[step]
	}
	return a
}

// average is a mean that comes to follow the latest values.
type average struct {
	value, count float64
}

func (a *average) add(x, span float64) {
	a.count = min(a.count+1, span)
	a.value += (x - a.value) / a.count
}
