package forecast

import (
	"cmp"
	"slices"
	"time"

	"pointbot/estimator/points"
)

const (
	// PastSprints is the number of recent sprints that a Velocity lists.
	PastSprints = 8
	// minSprints is the number of past sprints needed to say what a team usually finishes.
	minSprints = 3
	// velocityWeeks is the number of recent weeks that a Velocity lists.
	velocityWeeks = 12
)

// Velocity holds the points that a team finished. Both lists are oldest first.
type Velocity struct {
	// Weeks are seven days each, and the last ends the day before the forecast.
	Weeks   []Total       `json:"weeks"`
	Sprints []SprintTotal `json:"sprints"`
	// Usual holds the lower and the upper quartile of the points of Sprints. It is
	// nil if there are too few sprints.
	Usual *[2]float64 `json:"usual_sprint"`
}

// Total is a number of points with a date. In a velocity the date starts a week,
// and in a burn-up it is the day by whose end the points were done.
type Total struct {
	Date   Date    `json:"date"`
	Points float64 `json:"points"`
}

// SprintTotal is what was finished in a sprint.
type SprintTotal struct {
	ID     string  `json:"id,omitempty"`
	Name   string  `json:"milestone"`
	Points float64 `json:"points"`
}

func velocityOf(q Question, past history) Velocity {
	sprints := sprintTotals(q.Past, q.At)
	return Velocity{
		Weeks:   weekTotals(past, DateOf(q.At)),
		Sprints: sprints,
		Usual:   quartiles(sprints),
	}
}

func weekTotals(past history, today Date) []Total {
	weeks := min(velocityWeeks, (len(past)+6)/7) // The oldest week may be incomplete.
	totals := []Total{}
	for weeksAgo := weeks - 1; weeksAgo >= 0; weeksAgo-- {
		totals = append(totals, Total{
			Date:   today.addDays(-7 * (weeksAgo + 1)),
			Points: roundToTenth(past.sum(1, weeksAgo)),
		})
	}
	return totals
}

// sprintTotals returns the totals of the latest sprints that are over, oldest
// first. The sprints must have been sorted by Order.
func sprintTotals(sprints []Sprint, at time.Time) []SprintTotal {
	totals := []SprintTotal{}
	for _, sprint := range sprints {
		if len(totals) == PastSprints {
			break
		}
		end := cmp.Or(sprint.Ended, sprint.Due)
		isOver := !end.IsZero() && !end.After(at)
		if !isOver || len(sprint.Issues) == 0 {
			continue
		}
		totals = append(totals, SprintTotal{
			ID:     sprint.ID,
			Name:   sprint.Name,
			Points: roundToTenth(sprint.finishedPoints(at)),
		})
	}
	slices.Reverse(totals)
	return totals
}

// finishedPoints adds up what was finished in a sprint that is over. Once the
// sprint is closed and its due date has passed, an issue that is finished no longer counts.
func (s Sprint) finishedPoints(at time.Time) float64 {
	end := s.Ended
	if s.Ended.IsZero() {
		end = at
	} else if s.Due.After(s.Ended) {
		end = s.Due
	}
	var total float64
	for _, issue := range s.Issues {
		// The extra second includes an issue that was closed together with the sprint.
		if issue.doneBefore(end.Add(time.Second)) {
			total += float64(issue.Points)
		}
	}
	return total
}

// quartiles returns the range of the middle half of the totals, or nil if there are too few.
func quartiles(sprints []SprintTotal) *[2]float64 {
	if len(sprints) < minSprints {
		return nil
	}
	totals := make([]float64, len(sprints))
	for i, sprint := range sprints {
		totals[i] = sprint.Points
	}
	slices.Sort(totals)
	quarter := len(totals) / 4
	return &[2]float64{totals[quarter], totals[len(totals)-1-quarter]}
}

// burnUp returns the running total of a sprint's finished points. It has an entry
// for the sprint's first day, for each day on which an issue was finished, and for
// the day of the forecast.
func burnUp(sprint Sprint, at time.Time) []Total {
	done := slices.DeleteFunc(slices.Clone(sprint.Issues), func(issue Issue) bool { return !issue.doneBefore(at) })
	slices.SortFunc(done, func(a, b Issue) int { return a.Closed.Compare(b.Closed) })
	start := at
	if len(done) > 0 {
		start = done[0].Closed.AddDate(0, 0, -1)
	}
	if isSetAndBefore(sprint.Start, start) {
		start = sprint.Start
	}

	zone := at.Location()
	totals := []Total{{Date: DateOf(start.In(zone))}}
	for _, issue := range done {
		totals = addToBurnUp(totals, DateOf(issue.Closed.In(zone)), issue.Points)
	}
	return addToBurnUp(totals, DateOf(at), 0)
}

// addToBurnUp adds points that were finished on the burn-up's last day, or on a later one.
func addToBurnUp(totals []Total, day Date, finished points.Given) []Total {
	last := &totals[len(totals)-1]
	sum := (points.Given(last.Points) + finished).Rounded()
	if day.Equal(last.Date.Time) {
		last.Points = float64(sum)
		return totals
	}
	return append(totals, Total{Date: day, Points: float64(sum)})
}
