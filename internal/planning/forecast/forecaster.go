package forecast

import (
	"cmp"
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

// JoinTeams returns the settings of several projects that have the same scale, as those of one team. It has a day off
// only if all of them have, since work goes on in the others.
func JoinTeams(projects []Team) Team {
	if len(projects) == 0 {
		return Team{}
	}
	daysOff := make([]daysoff.List, len(projects))
	for i, project := range projects {
		daysOff[i] = project.DaysOff
	}
	return Team{Scale: projects[0].Scale, DaysOff: daysoff.Common(daysOff...)}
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
	pace     *pace
	// average is the size of an issue without points.
	average size

	// These keep the results of precedentsOf and workLeftIn.
	precedents   map[workload.Kind][]precedent
	leftInSprint map[*workload.Sprint]float64
}

// New returns a Forecaster for a team's work.
func New(work *workload.Snapshot, team Team) *Forecaster {
	calendar := newCalendar(work, team.DaysOff)
	return &Forecaster{
		work:         work,
		team:         team,
		calendar:     calendar,
		pace:         newPace(calendar.history()),
		average:      averageSize(work.Usual),
		precedents:   map[workload.Kind][]precedent{},
		leftInSprint: map[*workload.Sprint]float64{},
	}
}

// Work returns the work that the forecasts are about.
func (f *Forecaster) Work() *workload.Snapshot { return f.work }

// Outlook returns the main figures of a group's forecast.
func (f *Forecaster) Outlook(group *workload.Group) Outlook {
	q := Question{Group: group}
	return f.outlookOf(q, f.situationOf(q, f.work.Changes(group)))
}

// situationOf gathers what the dates for a question are worked out from. changes are those of its group.
func (f *Forecaster) situationOf(q Question, changes []workload.Change) situation {
	s := situation{left: size{mean: q.Points}, perWeek: f.pace.perWeek}
	for _, entry := range q.issues() {
		if entry.IsLeft() {
			s.left = s.left.plus(sizeOf(entry, f.work.Unit, f.average))
		}
	}
	if q.Group != nil {
		s.kind = q.Group.Kind
		s.progress = f.stepsOf(changes).progress(f.pace.history)
	}

	if q.Share > 0 || q.Group == nil || q.Group.Kind == workload.KindAll {
		s.share = cmp.Or(q.Share, 1)
		s.isShareKnown = true
		return s
	}
	if f.canDate(s) {
		s.experience = experienceOf(f.precedentsOf(s.kind), f.calendar.workingDays, q.Group.ID)
	}
	if f.canDate(s) && q.Group.Sprint != nil {
		s.queue = f.queueBefore(q.Group.Sprint, s.progress)
	}
	return s
}

// canDate reports whether there is work left, and enough history to say how long it takes.
func (f *Forecaster) canDate(s situation) bool {
	return s.left.mean > 0 && f.pace.isKnown
}

func (f *Forecaster) outlookOf(q Question, s situation) Outlook {
	totals := q.issues().Totals()
	added := points.Given(q.Points)
	o := Outlook{
		At:        f.calendar.today,
		Unit:      f.work.Unit,
		Remaining: float64((totals.Left + added).Rounded()),
		Done:      float64(totals.Done),
		Total:     float64((totals.Total + added).Rounded()),
		Pace:      roundTo(s.perWeek, 10),
		Share:     roundTo(s.share, 100),
		Growth:    roundTo(s.growth, 10),
	}
	if q.Group != nil {
		o.Due = LastDay(q.Group.Due, f.work.At.Location())
	}
	if !f.canDate(s) {
		return o
	}
	o.DueChance = f.chanceBy(o.Due, s)
	o.IsEndless = s.isEndless()
	if !o.IsEndless {
		o.Finish = f.finishOf(s.asUsual(f.pace).quantile)
	}
	return o
}

// finishOf turns the weeks that are enough at each level into dates.
func (f *Forecaster) finishOf(weeksFor func(Level) float64) Finish {
	return Finish{
		P50: f.calendar.dateAfter(weeksFor(Likely)),
		P85: f.calendar.dateAfter(weeksFor(Sure)),
		P95: f.calendar.dateAfter(weeksFor(almostSure)),
	}
}

// chanceBy returns the chance that some work is done by the end of a day, or nil if that cannot be said.
func (f *Forecaster) chanceBy(due Date, s situation) *float64 {
	if due.IsZero() || !f.canDate(s) {
		return nil
	}
	if s.isEndless() {
		return new(0.0)
	}
	chance := s.asUsual(f.pace).chanceWithin(f.calendar.weeksUntil(due))
	return new(roundTo(chance, 100))
}

// roundTo rounds to tenths, to hundredths, or to any other parts of 1.
func roundTo(x, parts float64) float64 {
	return math.Round(x*parts) / parts
}
