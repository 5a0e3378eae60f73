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
	usualSigma = 1.0
	// A group's share tends to rise towards its end. So it is averaged with usualShare, which counts as much as
	// usualShareWeeks of the group's own past.
	usualShare      = 0.9
	usualShareWeeks = 4
	// Work counts as growing as fast as it is done if what is left shrinks by less than minGain of what is finished.
	minGain = 0.1
	// mostly is the weight from which one source decides the dates more than the others do.
	mostly = 0.5
)

// stragglers says how long the last issues of one kind of group linger in usual teams. They linger longer in an older
// group: for weeks times (1 + its age in weeks) to the power of agePower.
type stragglers struct{ weeks, agePower float64 }

// stragglersOf takes a label to be like an epic, because neither is tied to a sprint.
func stragglersOf(kind workload.Kind) stragglers {
	if kind == workload.KindMilestone {
		return stragglers{weeks: 1.0 / 3, agePower: 1}
	}
	return stragglers{weeks: 4, agePower: 0.5}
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
	experience   experience
	queue        queue
}

// weeksLeft returns the work that is left, in weeks of the whole team's pace.
func (s situation) weeksLeft() size { return s.left.per(s.perWeek) }

// netShare returns the part of the team's pace by which the work that is left shrinks. It may be under 0.
func (s situation) netShare() float64 { return s.share - s.growth/s.perWeek }

// outgrowsShare reports whether the work has lately grown about as fast as it was done, or faster.
func (s situation) outgrowsShare() bool { return s.netShare() < minGain*s.share }

// isEndless reports whether the work steadily grows as fast as it is done.
func (s situation) isEndless() bool {
	isSure := s.growsSteadily || s.weightOfArithmetic() >= mostly
	return isSure && s.growth > 0 && s.outgrowsShare()
}

// weightOfArithmetic returns how far the group's own past decides its dates, from 0 to 1.
func (s situation) weightOfArithmetic() float64 {
	if s.isShareKnown {
		return 1
	}
	return s.steadiness
}

// weightOfExperience returns how far the team's other groups decide the dates, from 0 to 1. They say less about a group
// that has been getting a smaller share than they did, which becomes clear in its first weeks.
func (s situation) weightOfExperience() float64 {
	const clearAfterWeeks = 2
	shortfall := 1 - min(max(s.netShare(), 0)*math.Exp(s.experience.stretch), 1)
	likeness := 1 - shortfall*min(s.age/clearAfterWeeks, 1)
	return s.experience.weight() * likeness * likeness
}

// usualWeeks returns the median time that a usual team would take.
func (s situation) usualWeeks() float64 {
	ownWeeks := min(s.age, recentWeeks)
	share := (ownWeeks*max(s.netShare(), 0) + usualShareWeeks*usualShare) / (ownWeeks + usualShareWeeks)
	work := s.weeksLeft().mean / share
	last := stragglersOf(s.kind)
	// Any issue may be a straggler, so the first issues of a list get their part of that time.
	part := s.left.mean / (s.left.mean + s.later)
	return work + part*last.weeks*math.Pow(1+s.age, last.agePower)
}

// byArithmetic returns how long work with a share above 0 takes if that share and its growth stay as they are. Endless
// work is treated as shrinking by minGain of its share.
func (s situation) byArithmetic(p *pace) duration {
	return p.timeFor(s.weeksLeft().per(max(s.netShare(), minGain*s.share)))
}

// asUsual returns how long the work will take as the team really works.
func (s situation) asUsual(p *pace) duration {
	needed := s.experience.adjust(s.usualWeeks(), s.weeksLeft(), s.weightOfExperience())
	if s.share > 0 {
		needed = needed.towards(s.byArithmetic(p), s.weightOfArithmetic())
	}
	needed.wait = s.queue.wait
	needed.median += s.queue.weeksOfWork
	return needed
}

// ifFocused returns the weeks that are enough with a level's chance, with all of the pace and no new work. That is never
// more than as usual, which it could be for a team that finishes its sprints early.
func (s situation) ifFocused(p *pace, level Level) float64 {
	return min(p.timeFor(s.weeksLeft()).quantile(level), s.asUsual(p).quantile(level))
}
