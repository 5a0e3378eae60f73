package forecast

import (
	"fmt"
	"strings"

	"pointbot/internal/plumbing/plural"
)

// Move says how far a date has moved since an earlier day, and why.
type Move struct {
	// Since is the day of the earlier forecast. It is zero if either forecast has no date.
	Since Date `json:"since"`
	// Days is above 0 if the date is later now.
	Days int `json:"days"`
	// Causes add up to Days. The largest in the direction of the move comes first.
	Causes []Cause `json:"causes"`

	today Date
}

// Cause is one reason for a Move.
type Cause struct {
	Words string `json:"cause"`
	Days  int    `json:"days"`
}

// Text returns the move as a sentence, or "" for the zero Move.
func (m Move) Text() string {
	if m.Since.IsZero() {
		return ""
	}
	text := m.distance()
	if len(m.Causes) == 0 {
		return text + "."
	}
	causes := make([]string, len(m.Causes))
	for i, cause := range m.Causes {
		causes[i] = fmt.Sprintf("%s (%s)", cause.Words, m.daysOf(cause))
	}
	if last := len(causes) - 1; last > 0 {
		causes[last] = "and " + causes[last]
	}
	return text + ": " + strings.Join(causes, ", ") + "."
}

// distance says how far the date has moved, and since when.
func (m Move) distance() string {
	switch {
	case m.Days > 0:
		return fmt.Sprintf("%s later than %s", plural.Count(m.Days, "day"), m.sinceWhen())
	case m.Days < 0:
		return fmt.Sprintf("%s earlier than %s", plural.Count(-m.Days, "day"), m.sinceWhen())
	default:
		return "The same as " + m.sinceWhen()
	}
}

func (m Move) sinceWhen() string {
	switch m.today.DaysSince(m.Since) {
	case 0:
		return "before today's changes"
	case 1:
		return "yesterday"
	case 7:
		return "a week ago"
	default:
		return "on " + formatDay(m.Since, m.today)
	}
}

// daysOf gives the days of a cause. It names their direction unless that is the move's.
func (m Move) daysOf(cause Cause) string {
	days := plural.Count(max(cause.Days, -cause.Days), "day")
	switch {
	case cause.Days*m.Days > 0:
		return days
	case cause.Days > 0:
		return days + " later"
	default:
		return days + " earlier"
	}
}

// HasMovedMuch reports whether a date has moved by both seven days and a quarter of the time that was left until it.
// It is false if either date is zero.
func HasMovedMuch(earlier, later, today Date) bool {
	const (
		minDays  = 7
		minShare = 0.25
	)
	if earlier.IsZero() || later.IsZero() {
		return false
	}
	moved := max(later.DaysSince(earlier), earlier.DaysSince(later))
	return moved >= minDays && float64(moved) >= minShare*float64(earlier.DaysSince(today))
}
