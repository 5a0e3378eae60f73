package history

import (
	"gonum.org/v1/gonum/floats"

	"pointbot/estimator/points"
)

// Forecast is the history's view of one story, ready to be blended with the
// language model's. The zero Forecast comes from an empty history.
type Forecast struct {
	ruler *ruler
	// habits and votes are the rival forecasts that history was mixed from.
	habits, votes []distribution
	// usual, worded and history are the outcomes of the first three stages.
	usual, worded, history distribution
	examples               int
	// evidence is the number of examples, multiplied up if some are similar.
	evidence float64

	blendWeights weights
	model        modelRecord
	calibration  calibration
}

// IsZero reports whether there was no example to forecast from.
func (f Forecast) IsZero() bool { return f.ruler == nil }

// Estimate is an answer, with the chances that it is the median of.
type Estimate struct {
	Points     points.Given
	Confidence points.Confidence
	Chances    points.Chances
	// ModelShare is the part of the blend that listened to the model, from 0 to 1.
	ModelShare float64
}

// Estimate blends a forecast that is not zero with the model's answer, which may be 0.
func (f Forecast) Estimate(model points.Given) Estimate {
	blend, share := f.history, 0.0
	if model > 0 {
		t := tuning.model
		untried := max(t.longShot, 1/(f.evidence*f.evidence))
		odds := []float64{1, untried, t.longShot, t.rankOdds, t.pulledOdds}
		earned := f.blendWeights.of(odds)
		blend, share = f.blendWeights.mix(f.blends(f.ruler.Step(model)), odds), 1-earned[0]/floats.Sum(earned[:])
	}
	chances := f.ruler.chances(blend)
	answer := chances.Median()
	return Estimate{Points: answer, Confidence: f.calibration.level(chances.Near(answer)), Chances: chances, ModelShare: share}
}

// blends are the rival ways of using the model's answer: not at all, at its
// word, exactly at its word, by its rank, and by both word and rank.
func (f Forecast) blends(answer int) []distribution {
	var exactly distribution
	exactly[answer] = 1
	around, ranked := f.ruler.around(answer), f.model.ranked(f.ruler, f.history, answer)
	return []distribution{f.history, around, plus(around, exactly, 3).normalized(), ranked, f.ruler.pulled(ranked, answer)}
}

// Stages are the answers that a forecast would give after each of its stages.
type Stages struct {
	// Usual is what the team has been giving lately, Worded is that moved by the
	// story's words and length, and Voted is that after the similar issues' vote.
	Usual, Worded, Voted points.Given
	// Examples is how many issues the forecast drew on.
	Examples int
	// Trials is how many estimates have been held against the team's points, and
	// ModelTrials how many of the model's answers.
	Trials, ModelTrials int
}

// Stages explains a forecast that is not zero.
func (f Forecast) Stages() Stages {
	median := func(d distribution) points.Given { return f.ruler.chances(d).Median() }
	return Stages{median(f.usual), median(f.worded), median(f.history), f.examples, f.calibration.trials, f.model.trials}
}
