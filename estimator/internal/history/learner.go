package history

import (
	"math"

	"pointbot/estimator/points"
)

// learner holds what the first entries of a history have taught.
type learner struct {
	seen int
	// firstWorded is the position from which entries teach the wording.
	firstWorded int

	habits  habits
	wording wording
	given   Median
	// usualThen is the share that the habits gave each
	// entry's points just before that entry was learned.
	usualThen []float32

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

// learn takes in the next entry, and returns how far that moved the wording
// of the entry's own text.
func (l *learner) learn(e *entry) (taught shift) {
	step := e.step()
	usual := l.habitWeights.mix(l.habits.forecasts(), habitOdds[:])
	l.usualThen = append(l.usualThen, float32(usual[step]))
	if l.seen >= l.firstWorded {
		taught = l.wording.learn(e.features, usual, step)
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
	return taught
}

const (
	// voters is the number of similar issues that vote.
	voters = 30
	// A vote falls towards oldVote as its issue ages, halving the rest every
	// voteHalfLife issues.
	oldVote      = 0.3
	voteHalfLife = 150
	// agreement above 1 makes votes for one value count for more than the same
	// votes spread over several.
	agreement = 1.5
)

var (
	// doubts are the masses that the wording is given against the vote, by
	// forecasters that trust similar issues fully, fairly and not at all.
	doubts = [...]float64{0.02, 0.2, 20}
	// voteOdds are the starting weights of those, and of the habits alone.
	voteOdds = [...]float64{0.4, 1, 1, 0.3}
)

// forecast judges a story by its features and its neighbours among entries.
// If the story is itself one of them, own is its entry, and what that taught
// is taken out again.
func (l *learner) forecast(f features, neighbours []neighbour, entries []*entry, own *entry) Forecast {
	habits, moved, examples := l.habits, l.wording.shiftOf(f), l.seen
	if own != nil {
		habits.remove(own.step(), own.Created, l.seen-1-own.position)
		moved.add(own.taught, -cosine(f.terms, own.terms))
		examples--
	}
	forecast := Forecast{
		habits:           habits.forecasts(),
		blendWeights:     l.blendWeights,
		typicalModelStep: l.typicalModelStep,
		calibration:      l.calibration,
	}
	usual := l.habitWeights.mix(forecast.habits, habitOdds[:])
	worded := moved.apply(usual)
	vote, mass := l.vote(neighbours, entries, usual)
	for _, doubt := range doubts {
		forecast.votes = append(forecast.votes, plus(vote, worded, doubt).Normalized())
	}
	forecast.votes = append(forecast.votes, usual)
	forecast.history = l.voteWeights.mix(forecast.votes, voteOdds[:])
	forecast.evidence = float64(examples) * (1 + mass/doubts[1])
	return forecast
}

func (l *learner) vote(neighbours []neighbour, entries []*entry, usual points.Distribution) (vote points.Distribution, mass float64) {
	for _, n := range neighbours {
		step := entries[n.position].step()
		fresh := oldVote + math.Exp2(-float64(l.seen-n.position)/voteHalfLife)
		// A value that the team has since stopped giving loses its votes.
		inUse := min(1, usual[step]/float64(l.usualThen[n.position]))
		vote[step] += n.similarity * n.similarity * fresh * inUse
	}
	for step := range vote {
		vote[step] = math.Pow(vote[step], agreement)
		mass += vote[step]
	}
	return vote, mass
}
