package history

// learner holds what the first entries of a history have taught.
type learner struct {
	ruler *ruler
	seen  int

	habits  habits
	wording wording
	given   Median
	model   modelRecord

	habitWeights, voteWeights, blendWeights weights
	// typicalLoss puts losses on one footing, whatever the team's spread.
	typicalLoss average
	calibration calibration
}

func newLearner(r *ruler) *learner {
	return &learner{
		ruler:        r,
		wording:      newWording(r.steps),
		habitWeights: weights{rate: tuning.weights.habitRate},
		voteWeights:  weights{rate: tuning.weights.voteRate},
		blendWeights: weights{rate: tuning.weights.blendRate},
		typicalLoss:  average{value: 0.5, count: 2},
	}
}

// learn takes in the next entry. It returns what the habits forecast for it, and
// how far it moved the wording of its own text.
func (l *learner) learn(e *entry) (usual distribution, taught shift) {
	usual = l.habitWeights.mix(l.habits.forecasts(l.ruler.anyTeam), tuning.habits.odds[:])
	taught = l.wording.learn(*e.features, usual, e.step)
	if t := e.trial; t != nil {
		l.typicalLoss.add(t.reference, 100)
		l.habitWeights.charge(t.habitLosses, l.typicalLoss.value)
		l.voteWeights.charge(t.voteLosses, l.typicalLoss.value)
		l.blendWeights.charge(t.blendLosses, l.typicalLoss.value)
		if !e.Anchored {
			l.calibration.add(t.outcome)
		}
	}
	if e.ModelPoints > 0 {
		answer := l.ruler.logs[l.ruler.Step(e.ModelPoints)]
		if e.trial != nil {
			l.model.addTrial(l.model.score(answer), e.trial.teamScore)
		}
		l.model.addAnswer(answer)
	}
	l.habits.add(e.step, e.Created)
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
		habits.remove(own.step, own.Created, l.seen-1-own.position)
		moved.add(own.taught, -cosine(f.terms, own.features.terms))
		examples--
	}
	forecast := Forecast{
		ruler: l.ruler, habits: habits.forecasts(l.ruler.anyTeam), examples: examples,
		blendWeights: l.blendWeights, model: l.model, calibration: l.calibration,
	}
	forecast.usual = l.habitWeights.mix(forecast.habits, tuning.habits.odds[:])
	forecast.worded = moved.apply(forecast.usual)
	vote := l.vote(neighbours, entries, forecast.usual)
	forecast.votes = vote.forecasts(forecast.usual, forecast.worded)
	forecast.history = l.voteWeights.mix(forecast.votes, tuning.vote.odds[:])
	forecast.evidence = float64(examples) * vote.strength()
	return forecast
}
