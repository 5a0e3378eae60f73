// Package forecast says when some work will be done, from what a team has
// finished so far. It does no I/O and uses no random numbers. The method is
// described in pace.go.
package forecast

import (
	"math"

	"pointbot/estimator/points"
	"pointbot/internal/planning/workload"
)

// Forecast is the answer to a Question.
type Forecast struct {
	At        Date   `json:"at"`
	Milestone string `json:"milestone,omitempty"`
	// Unit is what all amounts are counted in, also those whose names speak of points.
	Unit workload.Unit `json:"unit"`
	// Remaining is the work that is left, with any that the question adds.
	Remaining float64 `json:"remaining"`
	// Done is the work that has been finished in the sprint.
	Done float64 `json:"done"`
	// Total is Done plus Remaining.
	Total float64 `json:"total"`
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
	// List has all the sprint's issues, and adds up to Total.
	List []workload.Row `json:"list,omitempty"`
	// BurnUp has the running total of the sprint's finished points, for each day on which it changed.
	BurnUp []Total  `json:"burn_up,omitempty"`
	Notes  []string `json:"notes"`

	// sprint holds the totals of the sprint alone.
	sprint workload.Totals
	// countedElsewhere counts its open issues whose work is counted outside it.
	countedElsewhere int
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

	isSized bool
}

// Make answers a question.
func Make(q Question) Forecast {
	today := DateOf(q.Work.At)
	calendar := historyOf(q.Work, today)
	past := calendar.without(q.Work.Gap, today)
	pace, _ := past.pace()
	f := Forecast{
		At:       today,
		Unit:     q.Work.Unit,
		Pace:     roundToTenth(pace),
		Velocity: velocityOf(q.Work, calendar),
	}

	var left workload.List
	if q.Sprint != nil {
		f.describeSprint(q.Sprint, q.Work)
		left = q.Sprint.Issues.Where((*workload.Entry).IsLeft)
	}
	f.addPoints(points.Given(q.Points))

	average := averageSize(q.Work.Usual)
	work := size{mean: q.Points}
	for _, entry := range left {
		work = work.plus(sizeOf(entry, f.Unit, average))
		f.listOpenIssue(entry, q, past, work)
	}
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
	f.Notes = f.notesOn(q.Work, left, past.isEnough())
	return f
}

// describeSprint sets the figures that say what a sprint holds.
func (f *Forecast) describeSprint(sprint *workload.Sprint, work *workload.Snapshot) {
	f.Milestone = sprint.Name
	f.Due = LastDay(sprint.Due, work.At.Location())
	f.sprint = sprint.Issues.Totals()
	f.countedElsewhere = len(sprint.Group().CountedElsewhere())
	f.Unsized = f.sprint.OpenUnsized
	f.List = sprint.Issues.Rows(work.Unit)
	f.BurnUp = burnUp(sprint, work.At)
}

// addPoints sets the totals to the sprint's, with some more work left.
func (f *Forecast) addPoints(more points.Given) {
	f.Done = float64(f.sprint.Done)
	f.Remaining = float64((f.sprint.Left + more).Rounded())
	f.Total = float64((f.sprint.Total + more).Rounded())
	if more > 0 && f.Milestone != "" {
		f.List = append(f.List, workload.Row{Title: "Added to the question", State: workload.Open.String(), Adds: more})
	}
}

// listOpenIssue adds an issue to f.Open. workSoFar is the size of all the work up
// to and including that issue.
func (f *Forecast) listOpenIssue(entry *workload.Entry, q Question, past history, workSoFar size) {
	// Each chance takes time to compute, and nobody plans further down a list than this.
	const maxChances = 100
	if entry.IsRestricted() {
		return
	}
	open := OpenIssue{Key: entry.Key, Title: entry.Title, URL: entry.URL}
	if entry.Size.IsShown() {
		open.isSized = true
		open.Points = entry.Size.Points
		open.ByBot = entry.Size.IsGuess()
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
	daysLeft := q.Sprint.Due.Sub(DateOf(q.Work.At).Time).Hours() / 24
	chance := past.timeFor(work).chanceWithin(daysLeft)
	return new(math.Round(100*chance) / 100)
}

func roundToTenth(x float64) float64 {
	return math.Round(x*10) / 10
}
