package report

// This file puts the dates of a milestone or an epic into words, for the dashboard and the Markdown report.

import (
	"fmt"
	"strings"

	"pointbot/internal/planning/forecast"
)

// IsOnTrack reports whether a due date is known to be likely to hold, and nothing is late or at risk.
func (p Plan) IsOnTrack() bool { return p.Counts.OnTrack > 0 && p.Counts.Risks == 0 }

// NoRiskText says that nothing is late or at risk, as far as that is known. It returns "" if something is.
func (p Plan) NoRiskText() string {
	if p.Counts.Risks > 0 {
		return ""
	}
	nothing := "Nothing"
	if p.Counts.LongOverdue > 0 {
		nothing = "No current work"
	}
	if p.Counts.Restricted > 0 {
		nothing += " that is listed here"
	}
	if p.IsOnTrack() {
		return nothing + " is late or at risk."
	}
	return nothing + " is late. To tell what is at risk, it takes a due date and some weeks of history."
}

// LongOverdueText says how many milestones and epics are long overdue, or returns "" if none is.
func (p Plan) LongOverdueText() string {
	switch p.Counts.LongOverdue {
	case 0:
		return ""
	case 1:
		return "1 old milestone or epic is long overdue."
	default:
		return fmt.Sprintf("%d old milestones or epics are long overdue.", p.Counts.LongOverdue)
	}
}

// Title returns a milestone's name, or an epic's key and title.
func (r Row) Title() string {
	return strings.TrimSpace(r.Key + " " + r.Name)
}

// IsOpen reports whether the milestone or the epic is open, and has work left.
func (t Timing) IsOpen() bool { return t.outlook.Remaining > 0 }

// DueDay returns the due date, such as "8 January", or "" if there is none.
func (t Timing) DueDay() string {
	if t.Due.IsZero() {
		return ""
	}
	return t.outlook.Day(t.Due)
}

// Chance returns the due date's chance, such as "64%". It returns "" if that is not known, or if the date has passed.
func (t Timing) Chance() string {
	if t.outlook.Risk() == forecast.Late {
		return ""
	}
	return forecast.Chance(t.DueChance)
}

// Dates says when open work will be done, or why there is no date.
func (t Timing) Dates() string {
	dates := t.outlook.Dates()
	if dates == "" && t.IsOpen() {
		return "There is no date yet."
	}
	return dates
}

// TrendText says how far the likely date has moved, such as "11 days later than a week ago.", or returns "".
func (t Timing) TrendText() string {
	if t.Trend == nil {
		return ""
	}
	move := *t.Trend
	move.Causes = nil
	return move.Text()
}

// TrendWithCauses is like TrendText, and adds the causes.
func (t Timing) TrendWithCauses() string {
	if t.Trend == nil {
		return ""
	}
	return t.Trend.Text()
}
