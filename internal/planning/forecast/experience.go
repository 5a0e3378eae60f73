package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// This file works out what a team's earlier groups say about the next one.

const (
	// usualGroups is the number of the team's groups that count as much as usual teams, for how long groups take.
	usualGroups = 10
	// spreadPriorGroups is the same for how much the groups differ from each other.
	spreadPriorGroups = 0.2
	// A team whose groups have a spread of unsteadySpread or more is not steady at all.
	unsteadySpread = 0.6
	// Groups that seem to take under minStretch of their work's time were most likely begun earlier than it shows.
	minStretch = 0.8
)

// experience is what a team's earlier groups of one kind say. The zero experience says nothing.
type experience struct {
	// groups is the number of those groups.
	groups float64
	// bias is the logarithm of how many times longer than in usual teams a group is expected to take.
	bias float64
	// stretch is the median logarithm of a group's time, divided by the time that its work takes at the team's pace.
	// spread is about the standard deviation of that.
	stretch, spread float64
}

// experienceOf sums up what was known of some precedents at the start of a day. It leaves out those of one group.
func experienceOf(precedents []precedent, day int, exceptID string) experience {
	var weights, errors, stretches []float64
	for _, p := range precedents {
		if p.day >= day || p.groupID == exceptID {
			continue
		}
		usual := p.situation.usualWeeks()
		logError := p.logError(usual, day)
		weights = append(weights, p.weight)
		errors = append(errors, limitError(logError))
		stretches = append(stretches, logError+math.Log(usual/p.situation.weeksLeft().mean))
	}
	if len(weights) == 0 {
		return experience{}
	}
	groups := floats.Sum(weights)
	stretch, spread := middleAndSpread(stretches, weights)
	// The first group gives the middle, and only the others say anything about the spread.
	others := max(groups-1, 0)
	variance := (others*spread*spread + spreadPriorGroups*usualSigma*usualSigma) / (others + spreadPriorGroups)
	return experience{
		groups:  groups,
		bias:    floats.Dot(errors, weights) / (groups + usualGroups),
		stretch: max(stretch, math.Log(minStretch)),
		spread:  math.Sqrt(variance),
	}
}

// logError returns the logarithm of the time that a precedent took, divided by a usual time. If its group was still
// open at the start of a day, the result is what can be expected of a group that has lasted so long. To leave such
// groups out would leave out the slow ones.
func (p precedent) logError(usualWeeks float64, day int) float64 {
	usualDays := usualWeeks * float64(p.pace.history.week)
	if p.end != nil && p.end.day < day {
		// The work ended at some time on its last day, and on average half way through.
		return math.Log((p.daysTaken() - 0.5) / usualDays)
	}
	// Further out, the normal distribution is too thin to divide by.
	const maxDeviations = 5
	deviations := min(math.Log(float64(day-p.day)/usualDays)/usualSigma, maxDeviations)
	return usualSigma * distuv.UnitNormal.Prob(deviations) / distuv.UnitNormal.Survival(deviations)
}

// middleAndSpread returns the median of some weighted values, and a standard deviation that ignores the fifth of them
// that are furthest from it. So one long release does not hide that a team's sprints are steady.
func middleAndSpread(values, weights []float64) (middle, spread float64) {
	const kept = 0.8
	middle = weightedQuantile(0.5, values, weights)
	distances := make([]float64, len(values))
	for i, value := range values {
		distances[i] = math.Abs(value - middle)
	}
	return middle, weightedQuantile(kept, distances, weights) / distuv.UnitNormal.Quantile((1+kept)/2)
}

func weightedQuantile(part float64, values, weights []float64) float64 {
	values = slices.Clone(values)
	weights = slices.Clone(weights)
	stat.SortWeighted(values, weights)
	return stat.Quantile(part, stat.Empirical, values, weights)
}

// weight returns how far the team's own groups take the place of usual ones, from 0 to 1.
func (e experience) weight() float64 {
	if e.groups == 0 {
		return 0
	}
	return max(1-e.spread*e.spread/(unsteadySpread*unsteadySpread), 0)
}

// adjust returns how long the team takes for a group that usual teams finish in some weeks. left is the group's work, in
// weeks of the team's pace.
func (e experience) adjust(usualWeeks float64, left size, weight float64) duration {
	usual := duration{median: usualWeeks * math.Exp(e.bias), sigma: usualSigma}
	own := duration{
		median: left.mean * math.Exp(e.stretch),
		sigma:  math.Sqrt(e.spread*e.spread + left.relativeVariance()),
	}
	return usual.towards(own, weight)
}
