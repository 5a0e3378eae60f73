package history

import "time"

// tuning holds every number that shapes a forecast. They were chosen on the
// teams of docs/accuracy.md, which also says how to score a change.
var tuning = struct {
	window     windowTuning
	habits     habitTuning
	wording    wordingTuning
	vote       voteTuning
	weights    weightTuning
	model      modelTuning
	confidence confidenceTuning
	similar    similarTuning
}{
	window: windowTuning{held: Held - 500, tried: 1000, stride: 500, trialLag: 7 * 24 * time.Hour, mostWithheld: 100},
	habits: habitTuning{
		fewIssues: 15, manyIssues: 150, days: 200,
		odds: [habitCount]float64{1, 2.5, 2.5, 1}, anyTeam: []float64{0.2, 0.2, 0.22, 0.2, 0.1, 0.05, 0.03},
	},
	wording: wordingTuning{
		rarityPower: 0.75, firstCertainty: 0.67, certaintyGrowth: 1.5, sharedError: 0.6, stepRate: 0.3,
		firstLengthWeight: 0.25, lengthRate: 0.005, hintWeight: 0.3, strongestHint: 3, usualSpan: 50,
	},
	vote: voteTuning{
		voters: 30, oldVote: 0.3, halfLife: 150, agreement: 1.5, precedentMass: 30, unanimity: 8, settled: 30,
		priors: [3]float64{0.02, 0.2, 20}, odds: [4]float64{0.4, 1, 1, 0.3},
	},
	weights: weightTuning{memory: 0.993, habitRate: 0.25, voteRate: 0.3, blendRate: 0.8},
	model: modelTuning{
		longShot: 0.02, rankOdds: 0.1, pulledOdds: 0.3, pull: 0.35, spread: 0.42,
		firstSlope: 0.45, slopeWeight: 10, steepest: 0.8, span: 100,
	},
	confidence: confidenceTuning{
		highRate: 0.9, mediumRate: 0.75, leastTrials: 20, memory: 0.997,
		highBars: [4]float64{0.78, 0.84, 0.9, 0.96}, mediumBars: [3]float64{0.7, 0.78, 0.86},
	},
	similar: similarTuning{somewhatAlike: 0.2, sameSubject: 0.3, standsOut: 0.3},
}

// Held is the most examples that a history holds. Older ones no longer move an estimate.
const Held = 5500

type windowTuning struct {
	// A history holds its latest held examples, and makes trials of the latest
	// tried. Both windows move in strides, as each move means learning afresh.
	held, tried, stride int
	// trialLag keeps an issue's siblings out of its trial. They would not have
	// had points yet, and would make similar issues look better than they are.
	trialLag time.Duration
	// Where issues came in bulk or have no dates, a trial goes without at most
	// a quarter of the earlier ones, and at most mostWithheld.
	mostWithheld int
}

type habitTuning struct {
	// These are the half-lives of the habits that forget.
	fewIssues, manyIssues, days float64
	// odds are the habits' weights before any trial.
	odds [habitCount]float64
	// anyTeam is the guess before the first example, on the default scale. It weighs as much as one example.
	anyTeam []float64
}

type wordingTuning struct {
	// rarityPower softens the inverse document frequency: common words such as
	// "add" or "error" say something about size too.
	rarityPower float64
	// A term's weight moves by the error divided by its certainty, which starts
	// at firstCertainty and grows with every example that has the term.
	firstCertainty, certaintyGrowth float64
	// sharedError of the error at one step moves the odds at every step.
	sharedError float64
	// stepRate moves the odds at each step by its own error as well, so that a
	// word can come to mean "exactly 3" and not only "more" or "less".
	stepRate float64
	// Longer descriptions are taken to mean more points until the team shows otherwise.
	firstLengthWeight, lengthRate float64
	// hintWeight is small enough for a few of the team's issues to overrule, and
	// strongestHint limits the sum of a title's hints.
	hintWeight, strongestHint float64
	// usualSpan is the number of issues over which the usual story is averaged.
	usualSpan float64
}

type voteTuning struct {
	// voters is the number of similar issues that vote.
	voters int
	// A vote falls towards oldVote as its issue ages, halving the rest every halfLife issues.
	oldVote, halfLife float64
	// agreement above 1 makes votes for one value count for more than the same
	// votes spread over several.
	agreement float64
	// A precedent has precedentMass for the square of its votes, and loses it with
	// the power unanimity of their share, so one dissenter in four all but ends it.
	precedentMass, unanimity float64
	// settled is the number of issues after which a team can be said to have habits.
	settled int
	// priors are the masses that the wording has against the vote, for
	// forecasters that trust similar issues fully, fairly and hardly at all.
	priors [3]float64
	// odds are the starting weights of those three, and of the habits alone.
	odds [4]float64
}

type weightTuning struct {
	// memory is the share of its losses that a forecaster keeps at each trial.
	memory float64
	// The rates say how quickly a loss costs weight, in each stage.
	habitRate, voteRate, blendRate float64
}

type modelTuning struct {
	// These are the starting odds against the history alone: of taking the model
	// at its word, of using how it ranks the story, and of doing both. Taking it at
	// its word starts level with a history of one example, and falls by the square.
	longShot, rankOdds, pulledOdds float64
	// pull is how far doing both goes from the rank's answer to the model's own.
	pull float64
	// spread is the chance of being one step from the model's answer, relative to that of the answer.
	spread float64
	// The slope from the model's rank of a story to the team's starts at
	// firstSlope, which weighs as much as slopeWeight trials.
	firstSlope, slopeWeight, steepest float64
	// span is the number of answers over which the model's usual answer is averaged.
	span float64
}

type confidenceTuning struct {
	// The rates say how often the team's answer must be near, for each level.
	highRate, mediumRate float64
	// leastTrials is the record that high confidence needs.
	leastTrials int
	// memory is the share of a count that outlasts each trial.
	memory float64
	// An estimate gets a level if its chance of being near is above one of the level's
	// bars, and past estimates above that bar were near often enough. So a team
	// on which the forecasts are too sure of themselves is held to a higher bar.
	highBars   [4]float64
	mediumBars [3]float64
}

// An issue is really similar if its text is somewhatAlike and its title is on
// the sameSubject, or if its text standsOut from the team's other issues. A
// template that all of them share makes neither true.
type similarTuning struct {
	somewhatAlike, sameSubject, standsOut float64
}
