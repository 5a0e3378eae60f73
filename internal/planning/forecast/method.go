package forecast

import (
	"math"

	"pointbot/internal/planning/workload"
)

// This file holds the method for a group. It starts from the time that such a group takes in usual teams. That moves
// towards what the team's earlier groups took (experience.go), and then towards plain arithmetic on the group's own
// share and growth (progress.go), each as far as it has been steady. Any sprints before it come on top (queue.go).
// docs/reference/accuracy.md says how the constants were chosen.

const (
	// usualSigma is the standard deviation of the logarithm of a group's time, in usual teams.
	usualSigma = 0.9
	// An unsteady group's share tends to rise, so the time for its work is divided by the share's square root, and not
	// by the share. A share under minUsualShare counts as minUsualShare.
	minUsualShare = 0.5
	// steadinessPower turns the part of recent fortnights in which a group finished something into the weight of
	// arithmetic. It is high, because a group that misses some fortnights does not keep its share.
	steadinessPower = 4
	// Work counts as growing as fast as it is done if what is left shrinks by less than minGain of what is finished.
	minGain = 0.1
	// Such work gets no date if it has grown in at least minGrowthSteadiness of recent fortnights.
	minGrowthSteadiness = 0.75
)

// stragglers says how long the last issues of one kind of group linger in usual teams. They linger longer in an older
// group: for weeks times (1 + its age in weeks) to the power of agePower.
type stragglers struct{ weeks, agePower float64 }

// stragglersOf takes a label to be like an epic, because neither is tied to a sprint.
func stragglersOf(kind workload.Kind) stragglers {
	if kind == workload.KindMilestone {
		return stragglers{weeks: 1.0 / 3, agePower: 1}
	}
	return stragglers{weeks: 5, agePower: 0.5}
}

// situation holds all that the time for some work is worked out from.
type situation struct {
	kind workload.Kind
	left size
	// later is the group's other open work, if the question is about only the first issues of its list.
	later float64
	// perWeek is the whole team's pace.
	perWeek float64
	progress
	// isShareKnown is true if the question sets the share, or if the work has all of the pace by its nature.
	isShareKnown bool
	experience experience
	queue      queue
}

// weeksLeft returns the work that is left, in weeks of the whole team's pace.
func (s situation) weeksLeft() size { return s.left.per(s.perWeek) }

// netShare returns the part of the team's pace by which the work that is left shrinks. It may be under 0.
func (s situation) netShare() float64 { return s.share - s.growth/s.perWeek }

// isEndless reports whether the work steadily grows as fast as it is done.
func (s situation) isEndless() bool {
	return s.growthSteadiness >= minGrowthSteadiness && s.growth > 0 && s.netShare() < minGain*s.share
}

// weightOfArithmetic returns how far the group's own past decides its dates, from 0 to 1.
func (s situation) weightOfArithmetic() float64 {
	if s.isShareKnown {
		return 1
	}
	return math.Pow(s.steadiness, steadinessPower)
}

// usualWeeks returns the median time that a usual team would take.
func (s situation) usualWeeks() float64 {
	work := s.weeksLeft().mean / math.Sqrt(max(s.netShare(), minUsualShare))
	last := stragglersOf(s.kind)
	// Any issue may be a straggler, so the first issues of a list get their part of that time.
	part := s.left.mean / (s.left.mean + s.later)
	return work + part*last.weeks*math.Pow(1+s.age, last.agePower)
}

// prediction holds the two answers.
type prediction struct {
	// asUsual is the time as the team really works, and ifFocused that with all of its pace and no new work.
	asUsual, ifFocused duration
}

// predict returns how long the work will take. Endless work is treated as shrinking by minGain of its share.
func (s situation) predict(p *pace) prediction {
	weeks := s.weeksLeft()
	needed := s.experience.adjust(s.usualWeeks(), weeks)
	if s.share > 0 {
		arithmetic := p.timeFor(weeks.per(max(s.netShare(), minGain*s.share)))
		needed = needed.towards(arithmetic, s.weightOfArithmetic())
	}
	needed.wait = s.queue.wait
	needed.median += s.queue.weeksOfWork
	return prediction{asUsual: needed, ifFocused: p.timeFor(weeks)}
}

// quantile returns the weeks that are enough with a level's chance. Work is never done sooner than with full focus.
func (p prediction) quantile(level Level) float64 {
	return max(p.asUsual.quantile(level), p.ifFocused.quantile(level))
}

// chanceWithin returns the chance that the work is done within some weeks.
func (p prediction) chanceWithin(weeks float64) float64 {
	return min(p.asUsual.chanceWithin(weeks), p.ifFocused.chanceWithin(weeks))
}
