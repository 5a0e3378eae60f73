package history

import "math"

// vote is stage 3. It holds the votes of the issues that are similar to a story, each
// for the points that it got itself. They are counted in two ways.
type vote struct {
	// ordinary holds the votes of all the similar issues. How much they count is learned from trials.
	ordinary distribution
	// precedent is large only where very similar issues all agree. Every forecaster counts
	// it in full, because a team that gives one kind of issue 13 every time expects 13.
	precedent distribution
}

// vote collects the votes of a story's neighbours. Usual is the result of stage 1.
func (l *learner) vote(neighbours []neighbour, entries []*entry, usual distribution) vote {
	rules := tuning.vote
	var v vote
	for _, n := range neighbours {
		// Points from a time when the team used other values say little now, so the habits
		// of that time are compared with today's. The team had no habits yet at its first
		// issues, so those are compared by the habits of a little later.
		firstSettled := min(rules.settled, l.seen-1)
		then := entries[max(n.position, firstSettled)]
		sameHabits := overlap(&usual, &then.usual)

		age := l.seen - n.position
		recency := rules.oldVote + math.Exp2(-float64(age)/rules.halfLife)

		// The similarity is squared, and cubed for a precedent, so that the closest issues decide.
		weight := n.similarity * n.similarity * sameHabits
		step := entries[n.position].step
		v.ordinary[step] += weight * recency
		v.precedent[step] += weight * n.similarity
	}
	for step, share := range v.precedent.normalized() {
		v.ordinary[step] = math.Pow(v.ordinary[step], rules.agreement)
		// A precedent grows with the square of its votes, and shrinks fast if other values have votes too.
		votes := v.precedent[step]
		v.precedent[step] = votes * (votes * rules.precedentMass * math.Pow(share, rules.unanimity))
	}
	return v
}

// forecasts returns the forecast of each forecaster of stage 3, in the order of
// tuning.vote.startWeights. Usual and worded are the results of stages 1 and 2.
func (v vote) forecasts(usual, worded distribution) []distribution {
	forecasts := []distribution{
		plus(v.ordinary, worded, tuning.vote.weakPrior),
		plus(v.ordinary, worded, tuning.vote.mediumPrior),
		plus(v.ordinary, worded, tuning.vote.strongPrior),
		usual,
	}
	for i, forecast := range forecasts {
		forecasts[i] = plus(forecast.normalized(), v.precedent, 1).normalized()
	}
	return forecasts
}

// strength is 1 for a story that resembles no other, and grows with the votes.
func (v vote) strength() float64 {
	return 1 + v.ordinary.sum()/tuning.vote.mediumPrior + v.precedent.sum()
}
