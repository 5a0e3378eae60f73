package forecast

import "pointbot/internal/planning/workload"

// Outlook holds the main figures of a forecast. It is what is kept of each day's forecast for a milestone or an epic.
type Outlook struct {
	At Date `json:"at"`
	// Unit is what all amounts are counted in, also those whose names speak of points.
	Unit workload.Unit `json:"unit"`
	// Remaining is the work that is left, with any that the question adds.
	Remaining float64 `json:"remaining"`
	// Done is the work that has been finished in the group.
	Done float64 `json:"done"`
	// Total is Done plus Remaining.
	Total float64 `json:"total"`
	// Finish is when the work will be done, as the team really works.
	Finish Finish `json:"finish"`
	// IsEndless is true if Finish has no dates because the work grows as fast as it is done.
	IsEndless bool `json:"endless"`
	Due       Date `json:"due"`
	// DueChance is the chance that the work is done by the due date. It is nil if
	// there is no due date, no work or too little history.
	DueChance *float64 `json:"due_chance"`
	// Pace is the work that the whole team has recently finished in a week.
	Pace float64 `json:"points_per_week"`
	// Share is the part of Pace that the group has been getting, or that the question gives it.
	Share float64 `json:"share"`
	// Growth is the work that the group has recently gained in a week.
	Growth float64 `json:"growth_per_week"`
}

// Finish has the days by whose end the work is done with a chance of 50, 85 and
// 95%. They are zero if there is no work or too little history.
type Finish struct {
	P50 Date `json:"p50"`
	P85 Date `json:"p85"`
	P95 Date `json:"p95"`
}

// Level is the chance with which a date holds.
type Level float64

// The levels of a Finish.
const (
	Likely     Level = 0.5
	Sure       Level = 0.85
	almostSure Level = 0.95
)

// Date returns the date that has a level.
func (f Finish) Date(level Level) Date {
	switch level {
	case Likely:
		return f.P50
	case Sure:
		return f.P85
	default:
		return f.P95
	}
}

// Risk says how a group stands with its due date. A greater Risk is a worse one.
type Risk int

// The risks.
const (
	NoRisk Risk = iota
	// AtRisk is work whose due date has less than an even chance, or that grows as fast as it is done.
	AtRisk
	// Late is work whose due date has passed.
	Late
)

// Risk returns how the work stands with its due date.
func (o Outlook) Risk() Risk {
	switch {
	case o.Remaining == 0:
		return NoRisk
	case !o.Due.IsZero() && o.Due.Before(o.At.Time):
		return Late
	case o.IsEndless || (o.DueChance != nil && *o.DueChance < float64(Likely)):
		return AtRisk
	default:
		return NoRisk
	}
}
