package history

import (
	"math"
)

// vote is what similar issues say.
type vote struct {
	// ordinary counts for as much as votes have earned on this team.
	ordinary distribution
	// precedent is the part of close issues that all agree. It always counts: a
	// team that gives one kind of issue 13 every time expects 13.
	precedent distribution
}

func (l *learner) vote(neighbours []neighbour, entries []*entry, usual distribution) (v vote) {
	t := tuning.vote
	for _, n := range neighbours {
		step := entries[n.position].step
		// Points from a time when the team used other values say little now.
		sameScale := overlap(&usual, &entries[max(n.position, min(t.settled, l.seen-1))].usual)
		fresh := t.oldVote + math.Exp2(-float64(l.seen-n.position)/t.halfLife)
		weight := n.similarity * n.similarity * sameScale
		v.ordinary[step] += weight * fresh
		v.precedent[step] += weight * n.similarity
	}
	for step, share := range v.precedent.normalized() {
		v.ordinary[step] = math.Pow(v.ordinary[step], t.agreement)
		v.precedent[step] *= v.precedent[step] * t.precedentMass * math.Pow(share, t.unanimity)
	}
	return v
}

// forecasts are the rival ways of using the vote, in the order of their odds.
func (v vote) forecasts(usual, worded distribution) []distribution {
	priors := tuning.vote.priors
	forecasts := []distribution{plus(v.ordinary, worded, priors[0]), plus(v.ordinary, worded, priors[1]), plus(v.ordinary, worded, priors[2]), usual}
	for i, forecast := range forecasts {
		forecasts[i] = plus(forecast.normalized(), v.precedent, 1).normalized()
	}
	return forecasts
}

// strength is 1 for a story that resembles no other, and grows with the votes.
func (v vote) strength() float64 {
	return 1 + v.ordinary.sum()/tuning.vote.priors[1] + v.precedent.sum()
}
