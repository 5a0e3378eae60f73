package forecast

import (
	"cmp"
	"slices"

	"pointbot/internal/planning/workload"
)

// This file finds the causes of a Move. It puts today's figures back to their earlier values one after the other, and
// each cause gets the days by which that shifts the date. The days that remain go to the work done since.

// Move compares a group's date with that of an earlier outlook.
func (f *Forecaster) Move(group *workload.Group, earlier Outlook, level Level) Move {
	q := Question{Group: group}
	s := f.situationOf(q)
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

	rest := move.Days
	date := now.Finish.Date(level)
	for _, difference := range differencesBetween(earlier, now) {
		difference.undo(&s)
		dateBefore := f.dateOf(s, level)
		difference.cause.Days = date.DaysSince(dateBefore)
		move.Causes = append(move.Causes, difference.cause)
		rest -= difference.cause.Days
		date = dateBefore
	}
	move.Causes = append(move.Causes, f.remainingCause(earlier, now, s.queue, rest))

	move.Causes = slices.DeleteFunc(move.Causes, func(cause Cause) bool { return cause.Days == 0 })
	slices.SortStableFunc(move.Causes, func(a, b Cause) int { return cmp.Compare(b.Days*move.Days, a.Days*move.Days) })
	return move
}

// dateOf returns the date for a situation that may never have existed, so it always finds one.
func (f *Forecaster) dateOf(s situation, level Level) Date {
	if s.left.mean <= 0 {
		return f.calendar.dateAfter(0)
	}
	date := f.calendar.dateAfter(s.predict(f.pace).quantile(level))
	if date.IsZero() {
		return f.calendar.horizon()
	}
	return date
}

// difference is one way in which an outlook differs from an earlier one.
type difference struct {
	cause Cause
	// undo puts the earlier value back.
	undo func(*situation)
}

func differencesBetween(earlier, now Outlook) []difference {
	var all []difference
	if added := now.Total - earlier.Total; added != 0 {
		cause := now.amountCause(added, "added")
		if added < 0 {
			cause = now.amountCause(-added, "taken out")
		}
		all = append(all, difference{cause, func(s *situation) { s.left.mean -= added }})
	}
	if now.Pace != earlier.Pace && earlier.Pace > 0 {
		words := riseOrFall("the pace", earlier.Pace, now.Pace)
		all = append(all, difference{Cause{Words: words}, func(s *situation) { s.perWeek = earlier.Pace }})
	}
	// A share of 0 mostly means that the work had not begun, which is no lower share.
	if now.Share != earlier.Share && earlier.Share > 0 {
		words := riseOrFall("its share of the pace", earlier.Share, now.Share)
		all = append(all, difference{Cause{Words: words}, func(s *situation) { s.share = earlier.Share }})
	}
	if now.Growth != earlier.Growth {
		words := "it grows faster"
		if now.Growth < earlier.Growth {
			words = "it grows more slowly"
		}
		all = append(all, difference{Cause{Words: words}, func(s *situation) { s.growth = earlier.Growth }})
	}
	return all
}

func riseOrFall(subject string, earlier, now float64) string {
	if now > earlier {
		return subject + " rose"
	}
	return subject + " fell"
}

// amountCause returns a cause such as "16 points were added".
func (o Outlook) amountCause(amount float64, participle string) Cause {
	verb := " were "
	if roundTo(amount, 10) == 1 {
		verb = " was "
	}
	return Cause{
		Words:              o.amount(roundTo(amount, 10)) + verb + participle,
		wordsWithoutAmount: "work was " + participle,
	}
}

// remainingCause names the days of a move that no difference explains. It blames the work that was done only where that
// fits: less than was expected for a later date, and any for an earlier one.
func (f *Forecaster) remainingCause(earlier, now Outlook, queue queue, days int) Cause {
	finished := now.Done - earlier.Done
	weeks := f.calendar.weeksSince(earlier.At)
	expected := weeks * earlier.Pace * cmp.Or(earlier.Share, 1)

	cause := Cause{Words: "other changes"}
	switch {
	case days < 0 && finished > 0:
		cause = now.amountCause(finished, "finished")
	case queue.sprints > 0:
		cause.Words = "the milestones before it changed"
	case days > 0 && finished < 0:
		cause = now.amountCause(-finished, "reopened")
	case days > 0 && finished == 0 && weeks > 0:
		cause.Words = "nothing was finished"
	case days > 0 && finished < expected:
		cause.Words = "less was finished than expected"
	}
	cause.Days = days
	return cause
}
