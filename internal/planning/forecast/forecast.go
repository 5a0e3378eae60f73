// Package forecast says when some work will be done, from what a team has
// finished so far. It does no I/O and draws nothing at random.
package forecast

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"pointbot/estimator/points"
)

// Lookback is how much of a team's past a forecast reads.
const Lookback = 3 * 52 * 7 * 24 * time.Hour

// Issue is an issue of a sprint.
type Issue struct {
	Key, Title, URL string
	// Points are 0 for an unsized issue.
	Points points.Given
	// Guess is set where Points are the bot's.
	Guess points.Chances
	// Unseen says that the team has not been shown Points, so no list may give them.
	Unseen          bool
	Created, Closed time.Time
	Dropped         bool
	Tracked         time.Duration
}

func (i Issue) doneBefore(end time.Time) bool {
	return !i.Closed.IsZero() && i.Closed.Before(end) && !i.Dropped
}

// Sprint is a milestone or a sprint. Its times may be zero.
type Sprint struct {
	ID, Name   string
	Start, Due time.Time
	// Ended is when it was closed.
	Ended  time.Time
	Issues []Issue
}

// Finished is points that were finished at a time.
type Finished struct {
	At     time.Time
	Points float64
}

// Question is what a forecast is made from.
type Question struct {
	// At is the moment of the forecast. Its time zone is the team's.
	At       time.Time
	Finished []Finished
	// Usual counts the team's latest points, which stand in for unsized issues.
	Usual points.Usage
	Scale points.Scale
	// Past are the sprints, as Order sorts them. Those that are over say what the team usually finishes.
	Past []Sprint
	// The work is Sprint's open issues, if it is set, and Points more.
	Sprint *Sprint
	Points float64
}

// Date is a day. The zero Date is null in JSON.
type Date struct{ time.Time }

// DateOf returns the day of a moment, in its time zone.
func DateOf(at time.Time) Date {
	year, month, day := at.Date()
	return Date{time.Date(year, month, day, 0, 0, 0, 0, at.Location())}
}

// LastDay returns the day that ends at or after a deadline. A sprint that ends at midnight is due the day before.
func LastDay(due time.Time, zone *time.Location) Date {
	if due.IsZero() {
		return Date{}
	}
	return DateOf(due.Add(-time.Nanosecond).In(zone))
}

func (d Date) plus(days int) Date { return Date{d.AddDate(0, 0, days)} }

func (d Date) daysSince(earlier Date) int { return int(math.Round(d.Sub(earlier.Time).Hours() / 24)) }

// String writes it as 2027-01-08.
func (d Date) String() string {
	if d.IsZero() {
		return ""
	}
	return d.Format(time.DateOnly)
}

// MarshalJSON writes what String gives.
func (d Date) MarshalJSON() ([]byte, error) {
	if d.IsZero() {
		return []byte("null"), nil
	}
	return json.Marshal(d.String())
}

// Forecast is the answer to a Question.
type Forecast struct {
	At        Date   `json:"at"`
	Milestone string `json:"milestone,omitempty"`
	// Remaining is the plain sum of the open issues' points, with the team's usual size for each of Unsized.
	Remaining float64 `json:"remaining"`
	Done      float64 `json:"done"`
	Unsized   int     `json:"unsized"`
	Finish    Finish  `json:"finish"`
	Due       Date    `json:"due"`
	// DueChance is nil without a due date, or without dates to give.
	DueChance *float64 `json:"due_chance"`
	Record    Record   `json:"record"`
	// Pace is the recent points a week.
	Pace     float64  `json:"points_per_week"`
	Velocity Velocity `json:"velocity"`
	// Open are the sprint's open issues in its order.
	Open []Reach `json:"issues,omitempty"`
	// BurnUp has the points done by the end of each day that changed them.
	BurnUp []Total  `json:"burn_up,omitempty"`
	Notes  []string `json:"notes"`
}

// Finish has the days by whose end the work is done with a chance of 50, 85 and 95%.
type Finish struct {
	P50 Date `json:"p50"`
	P85 Date `json:"p85"`
	P95 Date `json:"p95"`
}

// Reach is an open issue with the chance that it, and all above it, are done by the due date.
type Reach struct {
	Key    string       `json:"story_id"`
	Title  string       `json:"title"`
	URL    string       `json:"url,omitempty"`
	Points points.Given `json:"points,omitempty"`
	// Name is that of Points, on a scale with names.
	Name   string   `json:"size,omitempty"`
	ByBot  bool     `json:"by_bot,omitempty"`
	Chance *float64 `json:"chance"`
}

// size is an uncertain number of points.
type size struct{ mean, variance float64 }

func sizeOf(values []points.Given, weights []float64) size {
	numbers := make([]float64, len(values))
	for i, value := range values {
		numbers[i] = float64(value)
	}
	if floats.Sum(weights) == 0 {
		return size{}
	}
	mean, variance := stat.PopMeanVariance(numbers, weights)
	return size{mean, max(variance, 0)}
}

func usualSize(usage points.Usage) size {
	values := slices.DeleteFunc(slices.Sorted(maps.Keys(usage)), func(value points.Given) bool { return !value.Teaches() })
	weights := make([]float64, len(values))
	for i, value := range values {
		weights[i] = float64(usage[value])
	}
	return sizeOf(values, weights)
}

func (i Issue) size(usual size) size {
	switch {
	case !i.Guess.IsZero():
		return sizeOf(i.Guess.Scale().Values(), i.Guess.Masses())
	case i.Points > 0:
		return size{mean: float64(i.Points)}
	default:
		return usual
	}
}

// Make answers a question.
func Make(q Question) Forecast {
	today := DateOf(q.At)
	past, usual := daysOf(q.Finished, today), usualSize(q.Usual)
	f := Forecast{At: today, Remaining: q.Points, Velocity: velocityOf(q, past)}
	pace, _ := past.pace()
	work, dated, guessed := size{mean: q.Points}, past.suffice(), 0
	if q.Sprint != nil {
		f.Milestone, f.Due = q.Sprint.Name, LastDay(q.Sprint.Due, q.At.Location())
		f.BurnUp = burnUp(*q.Sprint, q.At)
		f.Done = f.BurnUp[len(f.BurnUp)-1].Points
		for _, issue := range q.Sprint.openAt(q.At) {
			one := issue.size(usual)
			work = size{work.mean + one.mean, work.variance + one.variance}
			if f.Remaining += cmp.Or(float64(issue.Points), usual.mean); issue.Points == 0 {
				f.Unsized++
			} else if !issue.Guess.IsZero() {
				guessed++
			}
			f.addOpen(issue, q, past, work)
		}
	}
	f.Pace, f.Remaining = rounded(pace), rounded(f.Remaining)
	if dated && work.mean > 0 {
		took := past.timeFor(work)
		f.Finish = Finish{today.plus(took.quantile(0.5) - 1), today.plus(took.quantile(0.85) - 1), today.plus(took.quantile(0.95) - 1)}
		f.Record, f.DueChance = past.record(work.mean/pace), q.dueChance(past, work)
	}
	f.Notes = f.notes(dated, guessed, usual.mean)
	return f
}

// addOpen lists an issue, unless it has no title that may be shown.
func (f *Forecast) addOpen(issue Issue, q Question, past days, upTo size) {
	// Chances are worked out for as much of a list as anyone plans with.
	const mostChances = 100
	reach := Reach{Key: issue.Key, Title: issue.Title, URL: issue.URL}
	if !issue.Unseen {
		reach.Points, reach.ByBot = issue.Points, !issue.Guess.IsZero()
	}
	if reach.Points > 0 && q.Scale.HasNames() {
		reach.Name = q.Scale.Name(reach.Points)
	}
	if len(f.Open) < mostChances {
		reach.Chance = q.dueChance(past, upTo)
	}
	if issue.Title != "" {
		f.Open = append(f.Open, reach)
	}
}

func (q Question) dueChance(past days, work size) *float64 {
	if q.Sprint == nil || q.Sprint.Due.IsZero() || work.mean == 0 || !past.suffice() {
		return nil
	}
	return new(math.Round(100*past.timeFor(work).within(q.Sprint.Due.Sub(DateOf(q.At).Time).Hours()/24)) / 100)
}

func (s Sprint) openAt(at time.Time) []Issue {
	return slices.DeleteFunc(slices.Clone(s.Issues), func(i Issue) bool { return i.Created.After(at) || !i.Closed.IsZero() && i.Closed.Before(at) })
}

// daysOf starts at the first day on which anything was finished.
func daysOf(finished []Finished, today Date) (d days) {
	for _, one := range finished {
		ago := today.daysSince(DateOf(one.At.In(today.Location())))
		if ago < 1 || one.Points <= 0 || today.Sub(one.At) > Lookback {
			continue
		}
		d = append(d, make(days, max(ago-len(d), 0))...)
		d[ago-1] += one.Points
	}
	slices.Reverse(d)
	return d
}

func rounded(points float64) float64 { return math.Round(points*10) / 10 }
