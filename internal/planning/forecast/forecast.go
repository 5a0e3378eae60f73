// Package forecast says when some work will be done, from what a team has
// finished so far. It does no I/O and uses no random numbers. The method is
// described in pace.go.
package forecast

import (
	"math"

	"pointbot/estimator/points"
)

// Forecast is the answer to a Question.
type Forecast struct {
	At        Date   `json:"at"`
	Milestone string `json:"milestone,omitempty"`
	// Remaining is the sum of the points that are left. Each issue without points
	// counts as the team's average size.
	Remaining float64 `json:"remaining"`
	// Done is the sum of the points that have been finished in the sprint.
	Done float64 `json:"done"`
	// Unsized is the number of open issues without points.
	Unsized int    `json:"unsized"`
	Finish  Finish `json:"finish"`
	Due     Date   `json:"due"`
	// DueChance is the chance that the work is done by the due date. It is nil if
	// there is no due date, no work or too little history.
	DueChance *float64 `json:"due_chance"`
	Record    Record   `json:"record"`
	// Pace is the number of points that the team has recently finished in a week.
	Pace     float64  `json:"points_per_week"`
	Velocity Velocity `json:"velocity"`
	// Open lists the sprint's open issues, in the sprint's order.
	Open []OpenIssue `json:"issues,omitempty"`
	// BurnUp has the running total of the sprint's finished points, for each day on which it changed.
	BurnUp []Total  `json:"burn_up,omitempty"`
	Notes  []string `json:"notes"`
}

// Finish has the days by whose end the work is done with a chance of 50, 85 and
// 95%. They are zero if there is no work or too little history.
type Finish struct {
	P50 Date `json:"p50"`
	P85 Date `json:"p85"`
	P95 Date `json:"p95"`
}

// OpenIssue is an issue of the sprint that is still to be done.
type OpenIssue struct {
	Key    string       `json:"story_id"`
	Title  string       `json:"title"`
	URL    string       `json:"url,omitempty"`
	Points points.Given `json:"points,omitempty"`
	// Name is the name of Points, such as "M", if the team's scale has names.
	Name string `json:"size,omitempty"`
	// ByBot is true if Points are the bot's estimate.
	ByBot bool `json:"by_bot,omitempty"`
	// Chance is the chance that this issue, and all before it in the list, are done by the due date.
	Chance *float64 `json:"chance"`
}

// Make answers a question.
func Make(q Question) Forecast {
	today := DateOf(q.At)
	past := historyOf(q.Finished, today)
	pace, _ := past.pace()
	f := Forecast{
		At:        today,
		Remaining: q.Points,
		Pace:      roundToTenth(pace),
		Velocity:  velocityOf(q, past),
	}

	average := averageSize(q.Usual)
	work := size{mean: q.Points}
	sizedByBot := 0
	if q.Sprint != nil {
		f.Milestone = q.Sprint.Name
		f.Due = LastDay(q.Sprint.Due, q.At.Location())
		f.BurnUp = burnUp(*q.Sprint, q.At)
		f.Done = f.BurnUp[len(f.BurnUp)-1].Points
		for _, issue := range q.Sprint.openAt(q.At) {
			if issue.Points == 0 {
				f.Remaining += average.mean
				f.Unsized++
			} else {
				f.Remaining += float64(issue.Points)
			}
			if issue.Points != 0 && !issue.Guess.IsZero() {
				sizedByBot++
			}
			work = work.plus(issue.size(average))
			f.listOpenIssue(issue, q, past, work)
		}
	}
	f.Remaining = roundToTenth(f.Remaining)

	if past.isEnough() && work.mean > 0 {
		needed := past.timeFor(work)
		// Today is the first day of the work, so work of n days ends n-1 days from now.
		f.Finish = Finish{
			P50: today.addDays(needed.quantile(0.5) - 1),
			P85: today.addDays(needed.quantile(0.85) - 1),
			P95: today.addDays(needed.quantile(0.95) - 1),
		}
		f.Record = past.record(work.mean / pace)
		f.DueChance = q.dueChance(past, work)
	}
	f.Notes = f.notes(past.isEnough(), sizedByBot, average.mean)
	return f
}

// listOpenIssue adds an issue to f.Open. workSoFar is the size of all the work up
// to and including that issue.
func (f *Forecast) listOpenIssue(issue Issue, q Question, past history, workSoFar size) {
	// Each chance takes time to compute, and nobody plans further down a list than this.
	const maxChances = 100
	if issue.Title == "" {
		return // An issue whose title may not be shown counts as work, but is not listed.
	}
	open := OpenIssue{Key: issue.Key, Title: issue.Title, URL: issue.URL}
	if !issue.Unseen {
		open.Points = issue.Points
		open.ByBot = !issue.Guess.IsZero()
	}
	if open.Points > 0 && q.Scale.HasNames() {
		open.Name = q.Scale.Name(open.Points)
	}
	if len(f.Open) < maxChances {
		open.Chance = q.dueChance(past, workSoFar)
	}
	f.Open = append(f.Open, open)
}

// dueChance returns the chance, rounded to a whole percent, that some work is done
// by the sprint's due date. It returns nil if that cannot be said.
func (q Question) dueChance(past history, work size) *float64 {
	if q.Sprint == nil || q.Sprint.Due.IsZero() {
		return nil
	}
	if work.mean == 0 || !past.isEnough() {
		return nil
	}
	daysLeft := q.Sprint.Due.Sub(DateOf(q.At).Time).Hours() / 24
	chance := past.timeFor(work).chanceWithin(daysLeft)
	return new(math.Round(100*chance) / 100)
}

func roundToTenth(x float64) float64 {
	return math.Round(x*10) / 10
}
