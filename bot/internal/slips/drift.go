package slips

import (
	"cmp"
	"math"

	"pointbot/internal/planning/forecast"
)

// This file keeps two kinds of move out of the channel, each of which would make a message every week or two. The date
// of idle work moves on with the calendar. And the 85% date of work that goes as planned closes in on its likely date.

const (
	// A change in size counts if it is over this part of what was left. Smaller ones can be the drift of the team's
	// average, which stands in for an unsized issue.
	minSizeChange = 0.1
	// A change in the work that a group gets done in a week counts from this factor on.
	minSpeedChange = 1.25
)

// Narrowing remembers how things stood before the range of dates narrowed. It is zero if that has not happened since
// the last message.
type Narrowing struct {
	// From is the 85% date of then, and Speed is the work that the group got done in a week.
	From  forecast.Date
	Speed float64
}

// withoutDrift takes such a move out of the news, and returns the watch that goes with that.
func (w Watch) withoutDrift(now forecast.Outlook, news DateNews) (Watch, DateNews) {
	switch {
	case news == SameDate:
		return w, news
	case w.isQuietlyIdle(now):
		// Otherwise the first work on it would bring a message about all the time for which it lay idle.
		w.Told = now
		return w, SameDate
	case news == Earlier && w.hasOnlyNarrowed(now):
		w.Narrowing = Narrowing{From: cmp.Or(w.Narrowing.From, w.Told.Finish.P85), Speed: w.formerSpeed()}
		w.Told = now
		return w, SameDate
	case news == Later && w.hasOnlyWidenedAgain(now):
		return w, SameDate
	default:
		return w, news
	}
}

// isUntouched reports whether none of the work has been finished since Told, and its size is much the same.
func (w Watch) isUntouched(now forecast.Outlook) bool {
	// Done drifts too if it holds unsized issues. A share of 0 shows that nothing has been finished for weeks.
	isNoneFinished := now.Done == w.Told.Done || now.Share == 0
	return isNoneFinished && math.Abs(now.Remaining-w.Told.Remaining) <= minSizeChange*w.Told.Remaining
}

// isIdle reports whether the work is untouched, and a day or more has passed since Told.
func (w Watch) isIdle(now forecast.Outlook) bool {
	return now.At.After(w.Told.At.Time) && w.isUntouched(now)
}

// isQuietlyIdle reports whether the work is idle and its date is no news. A slip of idle work is told once, and only if
// it had a due date ahead of it.
func (w Watch) isQuietlyIdle(now forecast.Outlook) bool {
	isStillLate := w.Told.Risk() == forecast.Late && now.Risk() == forecast.Late
	return w.isIdle(now) && (now.Due.IsZero() || isStillLate || w.IsIdlenessTold)
}

// hasOnlyNarrowed reports whether nothing but the planned work explains an earlier 85% date.
func (w Watch) hasOnlyNarrowed(now forecast.Outlook) bool {
	if now.Done == w.Told.Done || w.Told.Total-now.Total > minSizeChange*w.Told.Remaining {
		return false
	}
	isLikelyEarlier := now.Finish.P50.Before(w.Told.Finish.P50.Time)
	// Work that had not begun has no speed to compare with.
	isFaster := w.formerSpeed() > 0 && speedOf(now) >= minSpeedChange*w.formerSpeed()
	return !isLikelyEarlier || !isFaster
}

// hasOnlyWidenedAgain reports whether a later 85% date is within the range from before it narrowed, while the work goes
// on as it did.
func (w Watch) hasOnlyWidenedAgain(now forecast.Outlook) bool {
	hasGrown := now.Total-w.Told.Total > minSizeChange*w.Told.Remaining
	hasSlowed := minSpeedChange*speedOf(now) <= speedOf(w.Told)
	return !now.Finish.P85.After(w.Narrowing.From.Time) && !hasGrown && !hasSlowed
}

// formerSpeed returns the speed from before any narrowing, so that a rise in small steps adds up.
func (w Watch) formerSpeed() float64 { return cmp.Or(w.Narrowing.Speed, speedOf(w.Told)) }

// speedOf returns the work that a group gets done in a week.
func speedOf(o forecast.Outlook) float64 { return o.Share * o.Pace }
