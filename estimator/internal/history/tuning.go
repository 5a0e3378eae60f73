package history

import "time"

// Held is the most examples that a history holds. Older ones no longer move an estimate.
const Held = 5500

// tuning holds the numbers that shape a forecast, and the types below explain each
// one. They were chosen on the teams of docs/reference/accuracy.md, which also says how to
// score a change. Nothing writes to it.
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
	window: windowTuning{
		held:         Held - 500,
		tried:        1000,
		stride:       500,
		trialLag:     7 * 24 * time.Hour,
		mostWithheld: 100,
	},
	habits: habitTuning{
		shortHalfLife: 15,
		longHalfLife:  150,
		halfLifeDays:  200,
		startWeights:  [habitCount]float64{latestFew: 1, latestMany: 2.5, lastMonths: 2.5, overall: 1},
		firstGuess:    []float64{0.2, 0.2, 0.22, 0.2, 0.1, 0.05, 0.03},
	},
	wording: wordingTuning{
		rarityPower:       0.75,
		firstCertainty:    0.67,
		certaintyGrowth:   1.5,
		sharedError:       0.6,
		stepRate:          0.3,
		firstLengthWeight: 0.25,
		lengthRate:        0.005,
		hintWeight:        0.3,
		strongestHint:     3,
		usualSpan:         50,
	},
	vote: voteTuning{
		voters:        30,
		oldVote:       0.3,
		halfLife:      150,
		agreement:     1.5,
		precedentMass: 30,
		unanimity:     8,
		settled:       30,
		weakPrior:     0.02,
		mediumPrior:   0.2,
		strongPrior:   20,
		startWeights:  [4]float64{0.4, 1, 1, 0.3},
	},
	weights: weightTuning{
		memory:    0.993,
		habitRate: 0.25,
		voteRate:  0.3,
		blendRate: 0.8,
	},
	model: modelTuning{
		literalWeight: 0.02,
		rankedWeight:  0.1,
		pulledWeight:  0.3,
		pull:          0.35,
		spread:        0.42,
		firstSlope:    0.45,
		slopeWeight:   10,
		steepest:      0.8,
		span:          100,
	},
	confidence: confidenceTuning{
		highRate:         0.9,
		mediumRate:       0.75,
		leastTrials:      20,
		memory:           0.997,
		highThresholds:   [4]float64{0.78, 0.84, 0.9, 0.96},
		mediumThresholds: [3]float64{0.7, 0.78, 0.86},
	},
	similar: similarTuning{
		somewhatAlike: 0.2,
		sameSubject:   0.3,
		standsOut:     0.3,
	},
}

// windowTuning says which examples are kept, and which of them get a trial.
type windowTuning struct {
	// held is how many of the latest examples are left when old ones are dropped.
	held int
	// tried is how many of the latest examples get a trial, at least.
	tried int
	// stride is how many examples those two windows move by at a time. Each move
	// means learning everything again, so they do not move with every example.
	stride int
	// trialLag is how much older than an issue the examples of its trial must be.
	// Issues that were filed together would not have had points yet, and using them
	// would make the vote of similar issues look better than it is.
	trialLag time.Duration
	// mostWithheld limits how many examples trialLag keeps out of a trial. Without a
	// limit, issues that came in bulk or have no dates would get no trials.
	mostWithheld int
}

// habitTuning is for stage 1. A half-life is the age at which an example counts half.
type habitTuning struct {
	// shortHalfLife and longHalfLife are those of latestFew and latestMany, in issues.
	shortHalfLife, longHalfLife float64
	// halfLifeDays is that of lastMonths.
	halfLifeDays float64
	// startWeights are the weights of the habits before any trial.
	startWeights [habitCount]float64
	// firstGuess is the forecast before the first example, on the default scale. It
	// counts as much as one example.
	firstGuess []float64
}

// wordingTuning is for stage 2.
type wordingTuning struct {
	// rarityPower says how much more a rare term weighs than a common one. Plain
	// TF-IDF has 1. It is lower here, because common words such as "add" or "error"
	// say something about size too.
	rarityPower float64
	// firstCertainty is the certainty of a new term. An error moves a term's size by
	// the error divided by its certainty, so a new term learns fast.
	firstCertainty float64
	// certaintyGrowth is how fast a term's certainty grows with each example that has it.
	certaintyGrowth float64
	// sharedError is the part of the error at each step that goes into the terms'
	// sizes, which move the whole forecast up or down.
	sharedError float64
	// stepRate is how fast a term learns from the error at each single step. That
	// lets a word come to mean "exactly 3", and not only "more" or "less".
	stepRate float64
	// firstLengthWeight is how much a longer description raises a forecast, until the
	// team's issues show otherwise. lengthRate is how fast they change that weight.
	firstLengthWeight, lengthRate float64
	// hintWeight is how much the words of hints.txt move a forecast. It is small
	// enough for a few of the team's issues to overrule.
	hintWeight float64
	// strongestHint limits the sum of a title's hints, upwards and downwards.
	strongestHint float64
	// usualSpan is the number of recent issues that are averaged into the team's usual story.
	usualSpan float64
}

// voteTuning is for stage 3.
type voteTuning struct {
	// voters is the number of similar issues that vote.
	voters int
	// The newest issue's vote counts about oldVote + 1 times. The 1 halves every
	// halfLife issues, so that a very old issue's vote counts oldVote times.
	oldVote, halfLife float64
	// agreement is a power to which each value's votes are raised. Above 1, votes for
	// one value count for more than the same votes spread over several values.
	agreement float64
	// precedentMass is the weight of a precedent that is one identical issue. All of
	// the rest of the forecast weighs 1.
	precedentMass float64
	// unanimity is a power to which a value's share of the votes is raised, before it
	// scales the precedent. At 8, one dissenter in four leaves a tenth of it.
	unanimity float64
	// settled is the number of issues after which a team can be said to have habits.
	settled int
	// A prior is what is believed before the votes are counted: here, the forecast of
	// stage 2. These are the numbers of votes that it is worth to three forecasters.
	// The one with weakPrior follows the similar issues, and the one with strongPrior
	// hardly listens to them.
	weakPrior, mediumPrior, strongPrior float64
	// startWeights are the weights, before any trial, of those three forecasters and
	// of a fourth that uses the habits in place of both the wording and the votes.
	startWeights [4]float64
}

// weightTuning says how trials change the weights of forecasters.
type weightTuning struct {
	// memory is the share of its past losses that a forecaster keeps at each trial.
	// At 0.993, a loss counts half after about 100 trials.
	memory float64
	// The rates say how quickly a loss costs weight, in stages 1, 3 and 4.
	habitRate, voteRate, blendRate float64
}

// modelTuning is for stage 4. Forecast.blends describes its forecasters.
type modelTuning struct {
	// These are the weights of the forecasters before any trial. The one that ignores
	// the model has 1. literalWeight is for the two that take the model's answer at
	// face value, and the others are for those that use ranked and pulled.
	literalWeight, rankedWeight, pulledWeight float64
	// pull is the part of the way to the model's answer by which pulled moves a forecast.
	pull float64
	// spread is how likely the team is to give a value one step from the model's
	// answer, as a share of how likely it is to give that answer.
	spread float64
	// firstSlope is the slope that is assumed before any trial (see modelRecord.slope).
	// It counts as much as slopeWeight trials.
	firstSlope, slopeWeight float64
	// steepest limits the slope. At 1 the model would leave no doubt at all.
	steepest float64
	// span is the number of recent answers that are averaged into the model's usual answer.
	span float64
}

// confidenceTuning says when an estimate gets high or medium confidence.
type confidenceTuning struct {
	// The rates say how often the team's points must be near the estimate, for each level.
	highRate, mediumRate float64
	// leastTrials is the number of trials that high confidence needs.
	leastTrials int
	// memory is the share of the past counts that is kept at each trial. At 0.997, a
	// trial counts half after about 230 more.
	memory float64
	// An estimate gets a level if its own chance of being near reaches one of the
	// level's thresholds, and the past estimates that reached the same threshold were
	// near often enough. So where forecasts are too sure of themselves, only the
	// higher thresholds give the level.
	highThresholds   [4]float64
	mediumThresholds [3]float64
}

// similarTuning says which issues are listed as similar to a story. All three
// numbers are similarities, from 0 to 1. They are chosen so that a template which
// all of a team's issues share does not make the issues similar.
type similarTuning struct {
	// An issue is listed if the similarity of its text reaches somewhatAlike, and
	// that of its title reaches sameSubject.
	somewhatAlike, sameSubject float64
	// It is also listed if its text's similarity is standsOut above the average of all issues.
	standsOut float64
}
