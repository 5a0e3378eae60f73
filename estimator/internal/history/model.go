package history

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// modelRecord is what has been learned about the language model on this team.
//
// A model may tell large stories from small ones well, and still give them all too
// many points. So the record does not compare the model's points with the team's. It
// compares scores, which say how unusual an answer is: 0 is usual, 1 is higher than
// about five answers in six, and -1 is as much lower. Statistics calls them z-scores.
type modelRecord struct {
	// usual is the average of the logarithms of the model's answers, and usualSquare is
	// that of their squares. Together they say how much the answers vary.
	usual, usualSquare average
	// products sums the model's score times the team's over the trials, and squares sums
	// the model's score times itself. Older trials fade in both.
	products, squares float64
	trials            int
}

// score says how unusual an answer is for this model: by how many standard deviations
// its logarithm is above the usual one.
func (m *modelRecord) score(logAnswer float64) float64 {
	// A few answers say little about how much the model's answers vary. So their
	// variance is averaged with a typical one, which counts as typicalAnswers answers.
	const (
		typicalVariance = 0.4
		typicalAnswers  = 3
	)
	count := m.usual.count
	seenVariance := m.usualSquare.value - m.usual.value*m.usual.value
	variance := (count*seenVariance + typicalAnswers*typicalVariance) / (count + typicalAnswers)
	score := (logAnswer - m.usual.value) / math.Sqrt(variance)
	// They also say little about what is usual, so the score is shrunk while they are few.
	return score * count / (count + 1)
}

// addAnswer takes one more answer into the model's usual one.
func (m *modelRecord) addAnswer(logAnswer float64) {
	m.usual.add(logAnswer, tuning.model.span)
	m.usualSquare.add(logAnswer*logAnswer, tuning.model.span)
}

// addTrial records the model's score of a story, and the team's as scoreOfTeam gives it.
func (m *modelRecord) addTrial(modelScore, teamScore float64) {
	m.products = m.products*tuning.weights.memory + modelScore*teamScore
	m.squares = m.squares*tuning.weights.memory + modelScore*modelScore
	m.trials++
}

// slope says by how much the team's score rises when the model's rises by 1. It is the
// slope of the line that best fits the trials. Near 0, the model knows nothing that the
// history does not. Near 1, it foresees all that the history misses.
func (m *modelRecord) slope() float64 {
	rules := tuning.model
	fitted := (m.products + rules.firstSlope*rules.slopeWeight) / (m.squares + rules.slopeWeight)
	return min(max(fitted, 0), rules.steepest)
}

// scoreOfShare returns the score below which a share of a bell curve (the standard
// normal distribution) lies: 0 for a half, and about 1 for five sixths.
func scoreOfShare(share float64) float64 {
	const margin = 1e-6 // A share of 0 or 1 would have an infinite score.
	return distuv.UnitNormal.Quantile(min(max(share, margin), 1-margin))
}

// shareOfScore is the reverse of scoreOfShare.
func shareOfScore(score float64) float64 { return distuv.UnitNormal.CDF(score) }

// scoreOfTeam says how unusual the step that the team gave was, going by a forecast. It
// is above 0 if the team gave more than the forecast expected.
func scoreOfTeam(forecast distribution, actual int) float64 {
	// Half of the step's own probability counts as lying below it.
	below := forecast[actual] / 2
	for _, mass := range forecast[:actual] {
		below += mass
	}
	return scoreOfShare(below)
}

// ranked moves a forecast up if the model's answer is high for this model, and down if
// it is low. The better the model has done, the further the forecast is moved, and the
// narrower it becomes.
//
// It thinks of the forecast as a bell curve that is cut into one slice for each step.
// It moves and narrows the curve, leaves the cuts where they are, and measures the
// slices again.
func (m *modelRecord) ranked(scale *preparedScale, forecast distribution, answer int) distribution {
	slope := m.slope()
	score := m.score(scale.logs[answer])
	// The curve was centred on 0 with a width of 1. Its new centre is slope × score.
	width := math.Sqrt(1 - slope*slope)

	var moved distribution
	// atMost is the chance of this step or a lower one, and movedBelow is the new chance of a lower one.
	var atMost, movedBelow float64
	for step := range scale.steps - 1 {
		atMost += forecast[step]
		cut := scoreOfShare(atMost)
		movedAtMost := shareOfScore((cut - slope*score) / width)
		moved[step] = movedAtMost - movedBelow
		movedBelow = movedAtMost
	}
	moved[scale.steps-1] = 1 - movedBelow
	return moved
}

// pulled moves each value of a forecast part of the way to the model's answer, going by
// their logarithms. A value mostly lands between two values of the scale. Those two share
// its probability, and the nearer one gets more.
func pulled(scale *preparedScale, forecast distribution, answer int) distribution {
	logs := scale.logs
	var moved distribution
	low := 0 // The value lands between the steps low and low+1.
	for step, mass := range forecast[:scale.steps] {
		landing := logs[step] + tuning.model.pull*(logs[answer]-logs[step])
		for low < scale.steps-2 && logs[low+1] <= landing {
			low++
		}
		upperShare := (landing - logs[low]) / (logs[low+1] - logs[low])
		moved[low] += mass * (1 - upperShare)
		moved[low+1] += mass * upperShare
	}
	return moved
}
