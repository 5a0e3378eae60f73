package forecast

import (
	"cmp"
	"slices"

	"pointbot/internal/planning/workload"
)

// This file finds the causes of a Move. It puts today's figures back to their earlier values one after the other, and
// each cause gets the days by which that shifts the date. The days that remain go to the work done since.

// Move compares a group's date with that of an earlier outlook. Its causes name no amount of work if that might be the
// size of a restricted issue.
func (f *Forecaster) Move(group *workload.Group, earlier Outlook, level Level) Move {
	q := Question{Group: group}
	changes := f.work.Changes(group)
	s := f.situationOf(q, changes)
	now := f.outlookOf(q, s)
	if now.Finish.Date(level).IsZero() || earlier.Finish.Date(level).IsZero() {
		return Move{}
	}
	move := Move{Since: earlier.At, Days: now.Finish.Date(level).DaysSince(earlier.Finish.Date(level)), today: now.At}
	if move.Days == 0 {
		return move
	}
	if now.Unit != earlier.Unit {
		move.Causes = []Cause{{Words: "work is now counted in " + string(now.Unit), Days: move.Days}}
		return move
	}

	c := comparison{
		earlier:       earlier,
		now:           now,
		group:         group,
		isOnlyResized: isOnlyResized(group.Issues, changes, earlier.At),
	}
	rest := move.Days
	date := now.Finish.Date(level)
	for _, difference := range c.differences() {
		difference.undo(&s)
		dateBefore := f.dateOf(s, level)
		cause := Cause{Words: difference.words, Days: date.DaysSince(dateBefore)}
		move.Causes = append(move.Causes, cause)
		rest -= cause.Days
		date = dateBefore
	}
	restWords := c.restWords(rest, f.calendar.weeksSince(earlier.At), s.queue)
	move.Causes = append(move.Causes, Cause{Words: restWords, Days: rest})

	move.Causes = slices.DeleteFunc(move.Causes, func(cause Cause) bool { return cause.Days == 0 })
	slices.SortStableFunc(move.Causes, func(a, b Cause) int { return cmp.Compare(b.Days*move.Days, a.Days*move.Days) })
	return move
}

// dateOf returns the date for a situation that may never have existed, so it always finds one.
func (f *Forecaster) dateOf(s situation, level Level) Date {
	if s.left.mean <= 0 {
		return f.calendar.dateAfter(0)
	}
	date := f.calendar.dateAfter(s.asUsual(f.pace).quantile(level))
	if date.IsZero() {
		return f.calendar.horizon()
	}
	return date
}

// isOnlyResized reports whether some of a group's issues have got other points since the start of a day, while none is
// known to have joined or left it.
func isOnlyResized(issues workload.List, changes []workload.Change, since Date) bool {
	wasResized := func(entry *workload.Entry) bool {
		sizes := entry.Past.Sizes
		return len(sizes) > 0 && !sizes[len(sizes)-1].Until.Before(since.Time)
	}
	joinsOrLeaves := func(change workload.Change) bool {
		return change.Open != 0 && change.Done == 0 && !change.At.Before(since.Time)
	}
	return slices.ContainsFunc(issues, wasResized) && !slices.ContainsFunc(changes, joinsOrLeaves)
}
