package history

const (
	// The typical loss starts at firstTypicalLoss, which counts as much as
	// firstTypicalTrials trials, and then follows the latest typicalLossSpan trials.
	firstTypicalLoss   = 0.5
	firstTypicalTrials = 2
	typicalLossSpan    = 100
)

// learner holds all that has been learned from the first entries of a history. It
// takes the entries one at a time, oldest first, and cannot go back.
type learner struct {
	scale *preparedScale
	// seen is the number of entries that it has learned.
	seen int

	habits  habits
	wording wording
	model   modelRecord
	// given is the median of the team's points, with which each trial is compared.
	given Median

	// These weigh the forecasters of stages 1, 3 and 4.
	habitWeights, voteWeights, blendWeights weights
	// typicalLoss is the average loss of the overall habit. Losses are divided by it, so
	// that weights move as fast on a team that gives 1 to 3 as on one that gives 1 to 21.
	typicalLoss average
	calibration calibration
}

func newLearner(scale *preparedScale) *learner {
	return &learner{
		scale:        scale,
		wording:      newWording(scale.steps),
		habitWeights: weights{rate: tuning.weights.habitRate},
		voteWeights:  weights{rate: tuning.weights.voteRate},
		blendWeights: weights{rate: tuning.weights.blendRate},
		typicalLoss:  average{value: firstTypicalLoss, count: firstTypicalTrials},
	}
}

// learn takes in the next entry. It returns what the habits forecast for the entry,
// and how far learning the entry moved the wording's forecast of the entry's own text.
func (l *learner) learn(e *entry) (usual distribution, taught shift) {
	usual = l.mixHabits(l.habits.forecasts(l.scale.firstGuess))
	taught = l.wording.learn(*e.features, usual, e.step)
	if e.trial != nil {
		l.learnTrial(e)
	}
	if e.ModelPoints > 0 {
		l.learnModelAnswer(e)
	}
	l.habits.add(e.step, e.Created)
	l.given.Add(e.Points)
	l.seen++
	return usual, taught
}

// learnTrial updates the forecasters' weights and the calibration by how an entry's trial went.
func (l *learner) learnTrial(e *entry) {
	l.typicalLoss.add(e.trial.overallLoss, typicalLossSpan)
	l.habitWeights.addLosses(e.trial.habitLosses, l.typicalLoss.value)
	l.voteWeights.addLosses(e.trial.voteLosses, l.typicalLoss.value)
	l.blendWeights.addLosses(e.trial.blendLosses, l.typicalLoss.value)
	if !e.Anchored {
		l.calibration.add(e.trial.outcome)
	}
}

// learnModelAnswer adds the language model's answer for an entry to the model's record.
func (l *learner) learnModelAnswer(e *entry) {
	logAnswer := l.scale.logs[l.scale.Step(e.ModelPoints)]
	if e.trial != nil {
		l.model.addTrial(l.model.score(logAnswer), e.trial.teamScore)
	}
	l.model.addAnswer(logAnswer)
}

// mixHabits returns the result of stage 1, from the forecast of each habit.
func (l *learner) mixHabits(forecasts []distribution) distribution {
	return l.habitWeights.mix(forecasts, tuning.habits.startWeights[:])
}

// forecast runs stages 1 to 3 for a story, given its features and its neighbours
// among the entries.
//
// If the story is itself one of the entries, own is that entry, and otherwise it is
// nil. What was learned from own is taken out again, so that a story's points have
// next to no part in its own estimate.
func (l *learner) forecast(f features, neighbours []neighbour, entries []*entry, own *entry) Forecast {
	habits := l.habits // This is a copy, so that removing own leaves the learner as it is.
	examples := l.seen
	wordingShift, _ := l.wording.shiftOf(f)
	if own != nil {
		habits.remove(own.step, own.Created, l.seen-1-own.position)
		// The story may have been edited since. The less is left of its text, the less is taken out.
		wordingShift.add(own.taught, -cosine(f.terms, own.features.terms))
		examples--
	}

	habitForecasts := habits.forecasts(l.scale.firstGuess)
	usual := l.mixHabits(habitForecasts)
	worded := wordingShift.apply(usual)
	vote := l.vote(neighbours, entries, usual)
	voteForecasts := vote.forecasts(usual, worded)
	return Forecast{
		scale:        l.scale,
		habits:       habitForecasts,
		votes:        voteForecasts,
		usual:        usual,
		worded:       worded,
		voted:        l.voteWeights.mix(voteForecasts, tuning.vote.startWeights[:]),
		examples:     examples,
		evidence:     float64(examples) * vote.strength(),
		blendWeights: l.blendWeights,
		model:        l.model,
		calibration:  l.calibration,
	}
}
