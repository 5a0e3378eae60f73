package forecast

import (
	"fmt"
	"slices"
	"time"

	"pointbot/internal/planning/workload"
	"pointbot/internal/plumbing/plural"
)

// minIdleWeeks is the shortest time without finished work that is worth a word.
const minIdleWeeks = 3

// paceNotes say what the pace leaves out, and what it includes that may not be how the team really works.
// until is the forecast's last date of interest.
func (f *Forecaster) paceNotes(until Date) []string {
	work := f.work
	// What happened before this hardly changes the pace.
	yearAgo := f.calendar.today.AddDate(0, 0, -7*paceWeeks)

	var notes []string
	for _, cleanUp := range work.CleanUps {
		if cleanUp.At.After(yearAgo) {
			const format = "On %s, %d old issues were closed at once. " +
				"That looks like a clean-up, so the pace leaves them out."
			notes = append(notes, fmt.Sprintf(format, f.formatDayOf(cleanUp.At), len(cleanUp.Issues)))
		}
	}
	if work.Gap.Until.After(yearAgo) {
		const format = "The history file ends on %s. " +
			"Nothing is known from then until %s, so the pace leaves that time out."
		notes = append(notes, fmt.Sprintf(format, f.formatDayOf(work.Gap.From), f.formatDayOf(work.Gap.Until)))
	}
	recent := work.FinishedBetween(f.calendar.today.AddDate(0, 0, -7*recentWeeks), work.At)
	notes = append(notes, f.burstNote(recent), f.idleNote(recent), undatedNote(work), f.daysOffNote(until))
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

// burstNote names a day on which many of the recent issues were closed, or returns "" if there is none.
func (f *Forecaster) burstNote(recent workload.List) string {
	const minBurst = 10
	closedOn := map[Date]int{}
	for _, entry := range recent {
		day := DateOf(entry.Closed.In(f.work.At.Location()))
		closedOn[day]++
		if closedOn[day] >= minBurst && 3*closedOn[day] > len(recent) {
			const format = "Over a third of the last twelve weeks' issues were closed on one day, %s. " +
				"If that was a clean-up, the pace is too high."
			return fmt.Sprintf(format, f.formatDayOf(day.Time))
		}
	}
	return ""
}

// idleNote says since when nothing has been finished, if that is weeks ago and neither a gap nor a break explains it.
func (f *Forecaster) idleNote(recent workload.List) string {
	history := f.pace.history
	if len(recent) == 0 || history.idleDays() < minIdleWeeks*history.week {
		return ""
	}
	last := recent.LatestClosed(1)[0].Closed
	return fmt.Sprintf("Nothing has been finished since %s, which lowers the pace.", f.formatDayOf(last))
}

// daysOffNote counts the working days that the team has off until a date.
func (f *Forecaster) daysOffNote(until Date) string {
	days := 0
	for ahead := range until.DaysSince(f.calendar.today) {
		date := f.calendar.today.AddDays(ahead)
		if f.calendar.weekdays[date.Weekday()] && f.team.DaysOff.Contains(date.Time) {
			days++
		}
	}
	if days == 0 {
		return ""
	}
	return fmt.Sprintf("The dates allow for %s off.", plural.Count(days, "day"))
}

func undatedNote(work *workload.Snapshot) string {
	undated := work.Entries.Where(func(entry *workload.Entry) bool { return entry.IsDone() && entry.Closed.IsZero() })
	if len(undated) == 0 {
		return ""
	}
	return fmt.Sprintf("The pace leaves out %s without a closing date.", plural.Count(len(undated), "finished issue"))
}

// formatDayOf formats the day of a moment.
func (f *Forecaster) formatDayOf(at time.Time) string {
	return formatDay(DateOf(at.In(f.work.At.Location())), f.calendar.today)
}
