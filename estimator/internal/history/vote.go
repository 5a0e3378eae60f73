package history

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"pointbot/estimator/points"
)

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
	// A precedent has this much mass for the square of its votes, and loses it
	// with this power of their share, so one dissenter in four all but ends it.
	precedentMass, unanimity = 30, 8
	// settled is the number of issues after which a team can be said to have habits.
	settled = 30

	// The doubts are the masses that the wording has against the vote, for
	// forecasters that trust similar issues fully, fairly and hardly at all.
	littleDoubt, someDoubt, greatDoubt = 0.02, 0.2, 20
)

// voteOdds are the starting weights of those three, and of the habits alone.
var voteOdds = [...]float64{0.4, 1, 1, 0.3}

// vote is what similar issues say.
type vote struct {
	// ordinary counts for as much as votes have earned on this team.
	ordinary points.Distribution
	// precedent is the part of close issues that all agree. It always counts: a
	// team that gives one kind of issue 13 every time expects 13.
	precedent points.Distribution
}

func (l *learner) vote(neighbours []neighbour, entries []*entry, usual points.Distribution) (v vote) {
	for _, n := range neighbours {
		step := entries[n.position].step()
		// Points from a time when the team used another scale say little now.
		sameScale := overlap(usual, entries[max(n.position, min(settled, l.seen-1))].usual)
		fresh := oldVote + math.Exp2(-float64(l.seen-n.position)/voteHalfLife)
		weight := n.similarity * n.similarity * sameScale
		v.ordinary[step] += weight * fresh
		v.precedent[step] += weight * n.similarity
	}
	for step, share := range v.precedent.Normalized() {
		v.ordinary[step] = math.Pow(v.ordinary[step], agreement)
		v.precedent[step] *= v.precedent[step] * precedentMass * math.Pow(share, unanimity)
	}
	return v
}

// overlap is the mass that two distributions share.
func overlap(a, b points.Distribution) (shared float64) {
	for step := range a {
		shared += min(a[step], b[step])
	}
	return shared
}

// forecasts are the rival ways of using the vote, in the order of voteOdds.
func (v vote) forecasts(usual, worded points.Distribution) []points.Distribution {
	forecasts := []points.Distribution{
		plus(v.ordinary, worded, littleDoubt), plus(v.ordinary, worded, someDoubt), plus(v.ordinary, worded, greatDoubt), usual,
	}
	for i, forecast := range forecasts {
		forecasts[i] = plus(forecast.Normalized(), v.precedent, 1).Normalized()
	}
	return forecasts
}

// strength is 1 for a story that resembles no other, and grows with the votes.
func (v vote) strength() float64 {
	return 1 + floats.Sum(v.ordinary[:])/someDoubt + floats.Sum(v.precedent[:])
}
