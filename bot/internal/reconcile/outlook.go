package reconcile

import (
	"time"

	"pointbot/bot/internal/stored"
	"pointbot/internal/planning/forecast"
)

// This file holds the rules for the dates in a parent's comment. A forecast takes a count of the whole project, and
// its dates move a little every day. So one is made only for a comment that is written anyway, or whose dates the
// sweep has found to be far off.

// Outlook is what a parent's comment says about when the children will be done. Each day is held as its midnight in
// UTC, so that it stays the same day if the project's time zone is changed.
type Outlook struct {
	// At is the day of the forecast. It is zero if none was made, because the parent is closed or nothing is left.
	At time.Time
	// Likely and Sure are the days by which the work is done with a chance of 50 and 85%. Sure alone is zero if
	// it is too far off to give.
	Likely, Sure time.Time
	// IsEndless says that there are no dates, because the work grows as fast as it is done.
	IsEndless bool
	// HasSwitched says that the comment was last rewritten only because a date appeared or went.
	HasSwitched bool
}

// NewOutlook returns what a comment says of a forecast.
func NewOutlook(from forecast.Outlook) Outlook {
	return Outlook{
		At:        dayInUTC(from.At),
		Likely:    dayInUTC(from.Finish.P50),
		Sure:      dayInUTC(from.Finish.P85),
		IsEndless: from.IsEndless,
	}
}

func dayInUTC(date forecast.Date) time.Time {
	if date.IsZero() {
		return time.Time{}
	}
	return time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, time.UTC)
}

// HasAnswer reports whether the outlook gives dates, or says why there can be none. With too little history it does
// neither.
func (o Outlook) HasAnswer() bool { return o.hasDates() || o.IsEndless }

func (o Outlook) hasDates() bool { return !o.Likely.IsZero() }

func (o Outlook) isSameKindAs(other Outlook) bool {
	lacksSameDates := o.Likely.IsZero() == other.Likely.IsZero() && o.Sure.IsZero() == other.Sure.IsZero()
	return lacksSameDates && o.IsEndless == other.IsEndless
}

func (o Outlook) hasSameWordsAs(other Outlook) bool {
	if !o.HasAnswer() && !other.HasAnswer() {
		return true
	}
	hasSameDates := o.Likely.Equal(other.Likely) && o.Sure.Equal(other.Sure)
	return hasSameDates && o.At.Equal(other.At) && o.IsEndless == other.IsEndless
}

// daysBetweenSwitches keeps a forecast that is on the edge of having dates from rewriting the comment back and forth.
const daysBetweenSwitches = 7

// IsOutdatedBy reports whether a comment with this outlook is worth rewriting for the present one alone.
func (o Outlook) IsOutdatedBy(present Outlook) bool {
	today := present.At
	if o.hasDates() && o.Likely.Before(today) {
		return true
	}
	if !o.isSameKindAs(present) {
		isTooSoon := o.HasSwitched && today.Before(o.At.AddDate(0, 0, daysBetweenSwitches))
		return !isTooSoon
	}
	return hasMovedMuch(o.Likely, present.Likely, today) || hasMovedMuch(o.Sure, present.Sure, today)
}

func hasMovedMuch(shown, present, today time.Time) bool {
	return forecast.HasMovedMuch(forecast.DateOf(shown), forecast.DateOf(present), forecast.DateOf(today))
}

// FollowedOutlook returns the outlook of a stored state, and whether the bot keeps it up to date.
func FollowedOutlook(state stored.State) (Outlook, bool) {
	s := loadState(state, Estimates{})
	if !s.followsOutlook() || s.parent.Outlook.At.IsZero() {
		return Outlook{}, false
	}
	return *s.parent.Outlook, true
}

// followsOutlook reports whether the comment may be rewritten for its outlook alone. One that an earlier release wrote
// has no outlook, and gets its first when it is next rewritten for another reason.
func (s State) followsOutlook() bool {
	return s.parent.Follows && s.parent.Outlook != nil && !s.comment.NoComment
}

// NeedsForecast reports whether FollowOutlook must be given a forecast.
func (s State) NeedsForecast(r Reading) bool { return s.reviewsOutlook(r) && s.mayHaveDates(r) }

// FollowOutlook decides whether the comment is to give the present outlook. That is the zero Outlook unless
// NeedsForecast said otherwise. It must be called after FollowChildren.
func (s State) FollowOutlook(present Outlook, r Reading) State {
	s = s.clone()
	switch {
	case !s.reviewsOutlook(r):
	case s.wantsFreshOutlook(r) || s.workBeganOrEnded(r):
		s.setOutlook(present)
	case s.parent.Outlook.IsOutdatedBy(present):
		present.HasSwitched = !s.parent.Outlook.isSameKindAs(present)
		s.setOutlook(present)
	}
	return s
}

// reviewsOutlook reports whether the visit has a reason to look at the comment's outlook.
func (s State) reviewsOutlook(r Reading) bool {
	if s.parent.Shown == nil || r.Reason.Task.IsBackfill() {
		return false
	}
	if s.wantsFreshOutlook(r) {
		return true
	}
	return s.followsOutlook() && (r.Reason.DateMoved || s.workBeganOrEnded(r))
}

// wantsFreshOutlook reports whether the comment is about to be written anyway, or someone has asked for it.
func (s State) wantsFreshOutlook(r Reading) bool {
	if r.IsShadow() || s.comment.NoComment {
		return false
	}
	// The dates may rest on a child that has become private.
	if len(s.quotes.with(QuoteForbidden)) > 0 {
		return true
	}
	return !r.IsIgnored() && (s.CommentIsDue(r) || s.comment.Display.Asked)
}

func (s State) mayHaveDates(r Reading) bool { return s.family.MayHaveDates && !r.Issue.Closed }

// workBeganOrEnded reports whether the parent was closed, finished or reopened since its outlook was set. None of those
// need change its totals.
func (s State) workBeganOrEnded(r Reading) bool {
	wasForecast := !s.parent.Outlook.At.IsZero()
	return wasForecast != s.mayHaveDates(r)
}

// setOutlook makes the comment due if it says anything else.
func (s *State) setOutlook(present Outlook) {
	if !s.shownOutlook().hasSameWordsAs(present) {
		s.comment.Revision++
	}
	s.parent.Outlook = &present
}

func (s State) shownOutlook() Outlook {
	if s.parent.Outlook == nil {
		return Outlook{}
	}
	return *s.parent.Outlook
}
