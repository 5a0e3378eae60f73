package forecast

import (
	"cmp"
	"slices"
	"time"

	"pointbot/estimator/points"
)

const (
	shownWeeks = 12
	// PastSprints is how many earlier sprints say what a team usually finishes, and leastSprints the fewest that do.
	PastSprints  = 8
	leastSprints = 3
)

// Velocity is the points that a team finished. Both lists are oldest first.
type Velocity struct {
	// Weeks are seven days each, and the last ends the day before the forecast.
	Weeks   []Total       `json:"weeks"`
	Sprints []SprintTotal `json:"sprints"`
	// Usual is the middle half of Sprints, and nil if there are too few.
	Usual *[2]float64 `json:"usual_sprint"`
}

// Total is points at a day, or in the week that starts with it.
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

func velocityOf(q Question, past days) Velocity {
	v := Velocity{Weeks: []Total{}, Sprints: []SprintTotal{}}
	for ago := min(shownWeeks, (len(past)+6)/7) - 1; ago >= 0; ago-- {
		v.Weeks = append(v.Weeks, Total{DateOf(q.At).plus(-7 * (ago + 1)), rounded(past.sum(1, ago))})
	}
	var totals []float64
	for _, sprint := range q.Past {
		end := cmp.Or(sprint.Ended, sprint.Due)
		if end.IsZero() || end.After(q.At) || len(totals) == PastSprints || len(sprint.Issues) == 0 {
			continue
		}
		// What is finished in a sprint after it was closed is later work.
		if sprint.Ended.IsZero() {
			end = q.At
		} else if sprint.Due.After(end) {
			end = sprint.Due
		}
		var total float64
		for _, issue := range sprint.Issues {
			if issue.doneBefore(end.Add(time.Second)) {
				total += float64(issue.Points)
			}
		}
		totals, v.Sprints = append(totals, total), append(v.Sprints, SprintTotal{sprint.ID, sprint.Name, rounded(total)})
	}
	if slices.Reverse(v.Sprints); len(totals) >= leastSprints {
		slices.Sort(totals)
		quarter := len(totals) / 4
		v.Usual = &[2]float64{rounded(totals[quarter]), rounded(totals[len(totals)-1-quarter])}
	}
	return v
}

// burnUp starts with the sprint's first day, and ends with the day of the forecast.
func burnUp(sprint Sprint, at time.Time) []Total {
	done := slices.DeleteFunc(slices.Clone(sprint.Issues), func(issue Issue) bool { return !issue.doneBefore(at) })
	slices.SortFunc(done, func(a, b Issue) int { return a.Closed.Compare(b.Closed) })
	start := at
	if len(done) > 0 {
		start = done[0].Closed.AddDate(0, 0, -1)
	}
	if !sprint.Start.IsZero() && sprint.Start.Before(start) {
		start = sprint.Start
	}
	totals := []Total{{Date: DateOf(start.In(at.Location()))}}
	for _, issue := range append(done, Issue{Closed: at}) {
		last := &totals[len(totals)-1]
		next := Total{DateOf(issue.Closed.In(at.Location())), float64((points.Given(last.Points) + issue.Points).Rounded())}
		if next.Date.Equal(last.Date.Time) {
			*last = next
		} else {
			totals = append(totals, next)
		}
	}
	return totals
}
