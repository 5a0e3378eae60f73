package history

import (
	"math"

	"pointbot/estimator/points"
)

// Forecast is the history's view of one story, ready to be blended with the
// language model's. The zero Forecast comes from an empty history.
type Forecast struct {
	// habits and votes are the rival forecasts that history was mixed from.
	habits, votes []points.Distribution
	history       points.Distribution
	// evidence is the number of examples, multiplied up if some are similar.
	evidence float64

	blendWeights     weights
	typicalModelStep average
	calibration      calibration
}

// IsZero reports whether there was no example to forecast from.
func (f Forecast) IsZero() bool { return f.history.IsZero() }

// Estimate is an answer, with the distribution that it is the median of.
type Estimate struct {
	Points       points.Points
	Confidence   points.Confidence
	Distribution points.Distribution
}

const (
	// An untried model weighs as much as a history of evenEvidence, and less by
	// the square as the history grows.
	evenEvidence = 5
	// longShot are the starting odds of a use of the model that has to be earned.
	longShot = 0.02
)

// Estimate blends a forecast that is not zero with the model's answer, which
// may be none.
func (f Forecast) Estimate(model points.Points) Estimate {
	blend := f.history
	if !model.IsZero() {
		untried := max(longShot, evenEvidence*evenEvidence/(f.evidence*f.evidence))
		blend = f.blendWeights.mix(f.blends(model), []float64{1, untried, longShot, longShot, longShot})
	}
	answer := blend.Median()
	return Estimate{Points: answer, Confidence: f.calibration.level(blend.Near(answer)), Distribution: blend}
}

// blends are the rival ways of using the model's answer.
func (f Forecast) blends(model points.Points) []points.Distribution {
	// A model may rank stories well on a scale that is not the team's. Then
	// what counts is how far this answer is from its typical one.
	var unusual float64
	if f.typicalModelStep.count > 0 {
		unusual = float64(model.Step()) - f.typicalModelStep.value
	}
	tilted := func(strength float64) points.Distribution { return uniform(strength * unusual).apply(f.history) }
	var exactly points.Distribution
	exactly[model.Step()] = 1
	return []points.Distribution{f.history, Around(model), plus(Around(model), exactly, 3).Normalized(), tilted(0.4), tilted(1.2)}
}

// Around spreads a model's answer over the scale as widely as medium
// confidence says, with the answer as its median.
func Around(model points.Points) (d points.Distribution) {
	for step := range d {
		d[step] = math.Pow(0.42, float64(points.At(step).StepsFrom(model)))
	}
	return d.Normalized()
}
