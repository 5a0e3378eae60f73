// Package slips decides when a chat channel hears about the dates of a milestone or an epic, and in which words. It
// does no I/O.
//
// A look is one pass over a project's or a team's open groups. There is about one for each sweep.
package slips

import "pointbot/internal/planning/forecast"

const (
	// recoveredChance is the chance at which a due date is no longer at risk. It is well over a half, so that a figure
	// which wobbles round a half is told once.
	recoveredChance = 0.65
	// Work has a date again once it grows by at most this part of what gets done.
	recoveredGrowth = 0.75

	// A message waits until steadyLooks in a row have found the group's size unchanged, so that the changes of one
	// planning meeting make one message. It waits for no more than longestHold looks.
	steadyLooks = 2
	longestHold = 6
)

// Watch is what is remembered of one group in order to tell its channel of changes. The zero Watch is that of a group
// which has not been seen.
type Watch struct {
	// Told is the outlook that changes are measured from: that of the last message, or else the first one that was seen.
	// It is a later one if the date has moved since then without that being news.
	Told      forecast.Outlook
	Narrowing Narrowing
	// IsAtRisk is true if the due date was at risk, and has not recovered since.
	IsAtRisk bool
	// IsRiskUnheard is true if that risk is older than the watch, and no message has been about the group since. Its end
	// is then no news either.
	IsRiskUnheard bool
	// IsIdlenessTold is true from the message that the work has slipped while it was idle, until it is no longer idle.
	IsIdlenessTold bool
	// IsForming is true for a new group until a look finds its size unchanged. Its dates mean little before that.
	IsForming bool
	// IsOver is true while the group is closed, or has no work left.
	IsOver bool
	// HasHeldRestricted is true if the group has had a restricted issue since Told. The caller sets it.
	HasHeldRestricted bool
	Hold              Hold
}

// Hold counts the looks for which a message has waited. It is zero if none waits.
type Hold struct {
	Looks, SteadyLooks int
	// Total is the group's size at the last look.
	Total float64
}

// News is what one message tells. The zero News needs no message.
type News struct {
	Risk RiskNews
	Date DateNews
}

// RiskNews is a change in the chance of the due date.
type RiskNews int

// The changes in the chance.
const (
	SameRisk RiskNews = iota
	FellAtRisk
	Recovered
	// DoneInTime is the recovery of a group whose work has all been done.
	DoneInTime
)

// DateNews is a change in the 85% date.
type DateNews int

// The changes in the date.
const (
	SameDate DateNews = iota
	Later
	Earlier
	Lost
	Regained
)

// Baseline returns a watch that takes an outlook as known, so that only later changes are told.
func Baseline(now forecast.Outlook) Watch {
	return Watch{Told: now, IsAtRisk: isAtRisk(now), IsRiskUnheard: isAtRisk(now)}
}

// BaselineWithRiskUntold is like Baseline, but a due date that is at risk will be told, unless it has already passed.
func BaselineWithRiskUntold(now forecast.Outlook) Watch {
	isLate := now.Risk() == forecast.Late
	return Watch{Told: now, IsAtRisk: isLate, IsRiskUnheard: isLate}
}

// HasToldRisk reports whether the group is at risk, and the channel has heard of that.
func (w Watch) HasToldRisk() bool { return w.IsAtRisk && !w.IsRiskUnheard }

// IsZero reports whether the group has not been seen.
func (w Watch) IsZero() bool { return w.Told.At.IsZero() }

// NeedsAnotherLook reports whether the next look may send a message even if nothing changes until then.
func (w Watch) NeedsAnotherLook() bool { return w.IsForming || w.Hold.Looks > 0 }

// See takes an open group's outlook at one look. It returns the next watch, and the news that must be sent now.
func (w Watch) See(now forecast.Outlook) (Watch, News) {
	if w.IsZero() {
		first := BaselineWithRiskUntold(now)
		first.IsForming = true
		return first, News{}
	}
	w = w.follow(now)
	news := News{Risk: w.riskNews(now), Date: w.dateNews(now)}
	// A message about the risk is sent anyway, and then gives the whole move.
	if news.Risk == SameRisk {
		w, news.Date = w.withoutDrift(now, news.Date)
	}
	if news == (News{}) {
		w.Hold = Hold{}
		return w, news
	}
	w.Hold = w.Hold.after(now)
	if w.Hold.SteadyLooks < steadyLooks && w.Hold.Looks < longestHold {
		return w, News{}
	}

	next := Watch{Told: now, IsAtRisk: w.IsAtRisk, IsForming: w.IsForming}
	next.IsIdlenessTold = w.IsIdlenessTold || (news.Date == Later && w.isIdle(now))
	if news.Risk != SameRisk {
		next.IsAtRisk = news.Risk == FellAtRisk
	}
	return next, news
}

// Over returns the watch of a group that is no longer open, and of whose end nothing is told.
func (w Watch) Over() Watch {
	return Watch{
		Told:              w.Told,
		IsAtRisk:          w.IsAtRisk,
		IsRiskUnheard:     w.IsRiskUnheard,
		IsOver:            true,
		HasHeldRestricted: w.HasHeldRestricted,
	}
}

// End is See for a group that has been closed, or has no work left.
func (w Watch) End(last forecast.Outlook, isClosed bool) (Watch, News) {
	// A sprint is often closed by moving its open issues to the next one, which is no recovery.
	isDone := last.Remaining == 0 && last.Done > w.Told.Done && (!isClosed || last.Done >= w.Told.Total)
	isDoneInTime := isDone && !last.Due.IsZero() && !last.Due.Before(last.At.Time)
	next := w.Over()
	if !w.HasToldRisk() || !isDoneInTime {
		return next, News{}
	}
	next.IsAtRisk = false
	return next, News{Risk: DoneInTime}
}

// follow takes in the changes that are no news.
func (w Watch) follow(now forecast.Outlook) Watch {
	hadNoForecast := w.Told.Finish.P85.IsZero() && !hasLostDate(w.Told)
	if w.IsForming {
		w.IsForming = now.Total != w.Told.Total
		w.Told = now
	}
	if w.IsOver || (hadNoForecast && (!now.Finish.P85.IsZero() || hasLostDate(now))) {
		w.Told = now
	}
	w.IsOver = false
	w.IsIdlenessTold = w.IsIdlenessTold && w.isUntouched(now)
	if now.Due.IsZero() {
		w.IsAtRisk = false
		w.IsRiskUnheard = false
	}
	if w.IsRiskUnheard && w.riskNews(now) == Recovered {
		w = w.recoverSilently(now)
	}
	return w
}

// recoverSilently ends a risk that the channel never heard of. The better date that ended it is no news either.
func (w Watch) recoverSilently(now forecast.Outlook) Watch {
	w.IsAtRisk = false
	w.IsRiskUnheard = false
	news := w.dateNews(now)
	if news == Earlier || news == Regained {
		w.Told = now
		w.Narrowing = Narrowing{}
	}
	return w
}

func (w Watch) riskNews(now forecast.Outlook) RiskNews {
	switch {
	case !w.IsAtRisk && isAtRisk(now):
		return FellAtRisk
	case w.IsAtRisk && !isAtRisk(now) && now.DueChance != nil && *now.DueChance >= recoveredChance:
		return Recovered
	default:
		return SameRisk
	}
}

func (w Watch) dateNews(now forecast.Outlook) DateNews {
	told := w.Told.Finish.P85
	date := now.Finish.P85
	switch {
	case !told.IsZero() && hasLostDate(now):
		return Lost
	case date.IsZero():
		return SameDate
	case told.IsZero() && now.Growth <= recoveredGrowth*now.Share*now.Pace:
		return Regained
	case told.IsZero() || !forecast.HasMovedMuch(told, date, now.At):
		return SameDate
	case date.After(told.Time):
		return Later
	default:
		return Earlier
	}
}

// after counts one more look.
func (h Hold) after(now forecast.Outlook) Hold {
	next := Hold{Looks: h.Looks + 1, Total: now.Total}
	if h.Looks > 0 && now.Total == h.Total {
		next.SteadyLooks = h.SteadyLooks + 1
	}
	return next
}

func isAtRisk(o forecast.Outlook) bool {
	return o.Risk() != forecast.NoRisk && !o.Due.IsZero()
}

// hasLostDate reports whether the work is endless or too many years away, and not just short of history.
func hasLostDate(o forecast.Outlook) bool {
	return o.IsEndless || (o.Finish.P85.IsZero() && !o.Finish.P50.IsZero())
}
