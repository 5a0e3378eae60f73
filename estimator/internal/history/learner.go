package history

import "pointbot/estimator/points"

// learner holds what the first entries of a history have taught.
type learner struct {
	seen int
	// firstWorded is the position from which entries teach the wording.
	firstWorded int

	habits  habits
	wording wording
	given   Median

	habitWeights, voteWeights, blendWeights weights
	// typicalLoss puts losses on one footing, whatever the team's spread.
	typicalLoss, typicalModelStep average
	calibration                   calibration
}

func newLearner(firstWorded int) *learner {
	return &learner{
		firstWorded:  firstWorded,
		wording:      newWording(),
		habitWeights: weights{rate: 0.25},
		voteWeights:  weights{rate: 0.3},
		blendWeights: weights{rate: 0.8},
		typicalLoss:  average{value: 0.5, count: 2},
	}
}

// learn takes in the next entry. It returns what the habits forecast for it, and
// how far it moved the wording of its own text.
func (l *learner) learn(e *entry) (usual points.Distribution, taught shift) {
	step := e.step()
	usual = l.habitWeights.mix(l.habits.forecasts(), habitOdds[:])
	if l.seen >= l.firstWorded {
		taught = l.wording.learn(*e.features, usual, step)
	}
	if t := e.trial; t != nil {
		l.typicalLoss.add(t.reference, 100)
		l.habitWeights.charge(t.habitLosses, l.typicalLoss.value)
		l.voteWeights.charge(t.voteLosses, l.typicalLoss.value)
		if t.blendLosses != nil {
			l.blendWeights.charge(t.blendLosses, l.typicalLoss.value)
			l.typicalModelStep.add(float64(e.ModelPoints.Step()), 100)
		}
		if !e.Anchored {
			l.calibration.add(t.outcome)
		}
	}
	l.habits.add(step, e.Created)
	l.given.Add(e.Points)
	l.seen++
	return usual, taught
}

// forecast judges a story by its features and its neighbours among entries.
// If the story is itself one of them, own is its entry, and what that taught
// is taken out again.
func (l *learner) forecast(f features, neighbours []neighbour, entries []*entry, own *entry) Forecast {
	habits, examples := l.habits, l.seen
	moved, _ := l.wording.shiftOf(f)
	if own != nil {
		habits.remove(own.step(), own.Created, l.seen-1-own.position)
		if own.features != nil {
			moved.add(own.taught, -cosine(f.terms, own.features.terms))
		}
		examples--
	}
	forecast := Forecast{
		habits:           habits.forecasts(),
		blendWeights:     l.blendWeights,
		typicalModelStep: l.typicalModelStep,
		calibration:      l.calibration,
	}
	usual := l.habitWeights.mix(forecast.habits, habitOdds[:])
	vote := l.vote(neighbours, entries, usual)
	forecast.votes = vote.forecasts(usual, moved.apply(usual))
	forecast.history = l.voteWeights.mix(forecast.votes, voteOdds[:])
	forecast.evidence = float64(examples) * vote.strength()
	return forecast
}
