package forecast

import (
	"math"
	"time"

	"pointbot/estimator/points"
	"pointbot/internal/planning/daysoff"
	"pointbot/internal/planning/workload"
)

// Lookback is how much of a team's past a forecast reads: three years.
const Lookback = 3 * 52 * 7 * 24 * time.Hour

// Team holds what a forecast needs of a team's settings.
type Team struct {
	// Scale gives the names of sizes.
	Scale   points.Scale
	DaysOff daysoff.List
}

// WorkAt counts the work in some records as it was at a moment, or as it is now if that moment is zero. Both are in the
// team's time zone.
func WorkAt(records workload.Records, at, now time.Time) *workload.Snapshot {
	if at.IsZero() {
		return workload.Count(records, now)
	}
	return workload.Count(records.Before(at), at)
}

// Forecaster answers questions about one snapshot of a team's work. It works out what they have in common only once.
// It is not safe for concurrent use.
type Forecaster struct {
	work     *workload.Snapshot
	team     Team
	calendar *calendar
	history  history
	// average is the size of an issue without points.
	average size
}

// New returns a Forecaster for a team's work.
func New(work *workload.Snapshot, team Team) *Forecaster {
	calendar := newCalendar(work, team.DaysOff)
	return &Forecaster{
		work:     work,
		team:     team,
		calendar: calendar,
		history:  calendar.history(),
		average:  averageSize(work.Usual),
	}
}

// Work returns the work that the forecasts are about.
func (f *Forecaster) Work() *workload.Snapshot { return f.work }

// Outlook returns the main figures of a group's forecast.
func (f *Forecaster) Outlook(group *workload.Group) Outlook {
	return f.outlookOf(Question{Group: group})
}

func (f *Forecaster) outlookOf(q Question) Outlook {
	pace, _ := f.history.pace()
	totals := q.issues().Totals()
	added := points.Given(q.Points)
	o := Outlook{
		At:        f.calendar.today,
		Unit:      f.work.Unit,
		Remaining: float64((totals.Left + added).Rounded()),
		Done:      float64(totals.Done),
		Total:     float64((totals.Total + added).Rounded()),
		Pace:      roundTo(pace, 10),
		Share:     1,
	}
	if q.Group != nil {
		o.Due = LastDay(q.Group.Due, f.work.At.Location())
	}
	left := f.sizeLeft(q)
	if left.mean > 0 && f.history.isEnough() {
		needed := f.history.timeFor(left)
		o.Finish = f.finishOf(needed)
		o.DueChance = f.chanceBy(o.Due, needed)
	}
	return o
}

// issues returns the group's issues, without those that the question leaves out.
func (q Question) issues() workload.List {
	if q.Group == nil {
		return nil
	}
	return q.Group.Issues.Without(q.Without)
}

// sizeLeft returns the size of all the work that a question is about.
func (f *Forecaster) sizeLeft(q Question) size {
	left := size{mean: q.Points}
	for _, entry := range q.issues() {
		if entry.IsLeft() {
			left = left.plus(sizeOf(entry, f.work.Unit, f.average))
		}
	}
	return left
}

func (f *Forecaster) finishOf(needed duration) Finish {
	dateAt := func(level Level) Date { return f.calendar.dateAfter(needed.quantile(float64(level))) }
	return Finish{P50: dateAt(Likely), P85: dateAt(Sure), P95: dateAt(almostSure)}
}

// chanceBy returns the chance that a duration is over by the end of a day, or nil for the zero Date.
func (f *Forecaster) chanceBy(due Date, needed duration) *float64 {
	if due.IsZero() {
		return nil
	}
	return new(roundTo(needed.chanceWithin(f.calendar.weeksUntil(due)), 100))
}

// roundTo rounds to tenths, to hundredths, or to any other parts of 1.
func roundTo(x, parts float64) float64 {
	return math.Round(x*parts) / parts
}
