package history

import (
	"gonum.org/v1/gonum/floats"

	"pointbot/estimator/points"
)

// Forecast is the result of stages 1 to 3 for one story, with all that stage 4 needs
// to blend in the language model's answer. The zero Forecast comes from an empty history.
type Forecast struct {
	scale *preparedScale
	// habits and votes are the forecasts of each forecaster of stages 1 and 3. A trial scores them.
	habits, votes []distribution
	// usual, worded and voted are the results of stages 1, 2 and 3.
	usual, worded, voted distribution
	// examples is how many issues the forecast drew on.
	examples int
	// evidence is the number of examples, multiplied up if some are similar to the story.
	evidence float64

	// These are copies of the learner's, so that a Forecast can be used without the history's lock.
	blendWeights weights
	model        modelRecord
	calibration  calibration
}

// IsZero reports whether there was no example to forecast from.
func (f Forecast) IsZero() bool { return f.scale == nil }

// Estimate is the final answer for a story.
type Estimate struct {
	// Points is the median of Chances.
	Points     points.Given
	Confidence points.Confidence
	Chances    points.Chances
	// ModelShare is the share of the weight, from 0 to 1, that went to forecasters that use the model's answer.
	ModelShare float64
}

// Estimate is stage 4. It blends the model's answer into a forecast that is not
// zero. If the model gave no answer, which is 0, the history's forecast stands alone.
func (f Forecast) Estimate(model points.Given) Estimate {
	blend := f.voted
	modelShare := 0.0
	if model > 0 {
		start := f.blendStartWeights()
		blend = f.blendWeights.mix(f.blends(f.scale.Step(model)), start[:])
		current := f.blendWeights.current(start[:])
		modelShare = 1 - current[ignoreModel]/floats.Sum(current[:])
	}
	chances := f.scale.chances(blend)
	answer := chances.Median()
	return Estimate{
		Points:     answer,
		Confidence: f.calibration.level(chances.Near(answer)),
		Chances:    chances,
		ModelShare: modelShare,
	}
}

// These are the forecasters of stage 4. Each uses the model's answer in another way.
const (
	// ignoreModel keeps the history's forecast.
	ignoreModel = iota
	// roughlyModel expects the team's points to be somewhere around the answer.
	roughlyModel
	// exactlyModel expects them to be the answer itself, nearly always.
	exactlyModel
	// rankedByModel moves the history's forecast up if the answer is high for this
	// model, and down if it is low. It suits a model that is always too high or too low.
	rankedByModel
	// pulledToModel does the same, and then moves part of the way to the answer itself.
	pulledToModel
	blendCount
)

// blends returns the forecast of each forecaster of stage 4, for the step of the model's answer.
func (f Forecast) blends(answer int) []distribution {
	// In exactlyModel's forecast, the answer gets this many times the mass that is spread around it.
	const massOnAnswer = 3
	var onlyAnswer distribution
	onlyAnswer[answer] = 1
	around := f.scale.around(answer)
	ranked := f.model.ranked(f.scale, f.voted, answer)
	return []distribution{
		ignoreModel:   f.voted,
		roughlyModel:  around,
		exactlyModel:  plus(around, onlyAnswer, massOnAnswer).normalized(),
		rankedByModel: ranked,
		pulledToModel: pulled(f.scale, ranked, answer),
	}
}

// blendStartWeights returns the weights of the forecasters of stage 4 before any trial.
func (f Forecast) blendStartWeights() [blendCount]float64 {
	rules := tuning.model
	return [blendCount]float64{
		ignoreModel: 1,
		// A model counts as much as a history of one example, but only a ninth as much as one of three.
		roughlyModel:  max(rules.literalWeight, 1/(f.evidence*f.evidence)),
		exactlyModel:  rules.literalWeight,
		rankedByModel: rules.rankedWeight,
		pulledToModel: rules.pulledWeight,
	}
}

// Stages are the answers that a forecast would give after each of its stages.
type Stages struct {
	// Usual is what the team has been giving lately.
	Usual points.Given
	// Worded is the answer once the story's words and length are taken into account.
	Worded points.Given
	// Voted is the answer once the similar issues have voted.
	Voted points.Given
	// Examples is how many issues the forecast drew on.
	Examples int
	// Trials is how many estimates have been compared with the team's points.
	Trials int
	// ModelTrials is how many of the model's answers have been compared with them.
	ModelTrials int
}

// Stages explains a forecast that is not zero.
func (f Forecast) Stages() Stages {
	return Stages{
		Usual:       f.scale.median(f.usual),
		Worded:      f.scale.median(f.worded),
		Voted:       f.scale.median(f.voted),
		Examples:    f.examples,
		Trials:      f.calibration.trials,
		ModelTrials: f.model.trials,
	}
}
