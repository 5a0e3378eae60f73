package forecast

import (
	"pointbot/internal/planning/workload"
)

// This file works out when the team will turn to a sprint that it has not begun.

const (
	// A milestone waits for no other once its steadiness is over maxQueuedSteadiness. A few issues that were finished
	// early do not give it that.
	maxQueuedSteadiness = 0.25
	// A milestone that takes longer than maxSprintWeeks is no sprint. A team that runs out of work waits at most that
	// long for a due date.
	maxSprintWeeks = 4.5
)

// queue is the time before the team turns to a sprint. The zero queue is that of work which can start now.
type queue struct {
	// sprints is the number of sprints that come first.
	sprints int
	// wait is the weeks until a day that the calendar sets, or is under 0 for work that has begun unseen.
	// weeksOfWork is the work that still comes first after that day.
	wait, weeksOfWork float64
}

// queueBefore returns the time before a sprint. Each sprint before it lasts until its work is done, or until its due date
// if that is later. A due date is used for nothing else.
func (f *Forecaster) queueBefore(sprint *workload.Sprint, own progress) queue {
	q := queue{wait: -f.pace.history.unseenWeeks()}
	if own.steadiness > maxQueuedSteadiness {
		return q
	}
	zone := f.work.At.Location()
	for _, earlier := range f.work.SprintsBefore(sprint) {
		q.sprints++
		q.weeksOfWork += f.workLeftIn(earlier) / f.pace.perWeek
		due := f.calendar.weeksUntil(LastDay(earlier.Due, zone))
		if due > 0 && due <= q.weeks()+maxSprintWeeks {
			q.waitUntil(due)
		}
	}
	if start := DateOf(sprint.Start.In(zone)); start.After(f.calendar.today.Time) {
		q.waitUntil(f.calendar.weeksBefore(start))
	}
	return q
}

func (q *queue) weeks() float64 { return q.wait + q.weeksOfWork }

// waitUntil makes the queue last at least some weeks.
func (q *queue) waitUntil(weeks float64) {
	if weeks > q.weeks() {
		q.wait = weeks
		q.weeksOfWork = 0
	}
}

func (f *Forecaster) workLeftIn(sprint *workload.Sprint) float64 {
	left, isKept := f.leftInSprint[sprint]
	if !isKept {
		left = float64(sprint.Issues.Totals().Left)
		f.leftInSprint[sprint] = left
	}
	return left
}
