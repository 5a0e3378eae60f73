package reconcile

import (
	"time"

	"pointbot/bot/internal/stored"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/plumbing/moments"
)

// This file holds the rules for the dates in a parent's comment. A forecast takes a count of the whole project, and
// its dates move a little every day. So one is made only for a comment that is written anyway, or whose dates the
// sweep has found to be far off.

// CommentDates is what a parent's comment says about when the children will be done. Each day is held as its midnight
// in UTC, so that it stays the same day if the project's time zone is changed.
type CommentDates struct {
	// At is the day of the forecast. It is zero if none was made, because the parent is closed or nothing is left.
	At time.Time
	// Likely and Sure are the days by which the work is done with a chance of 50 and 85%. Sure alone is zero if
	// it is too far off to give.
	Likely, Sure time.Time
	// IsEndless says that there are no dates, because the work grows as fast as it is done.
	IsEndless bool
	// DatesAppearedOrWent says that the comment was last rewritten only because a date appeared or went.
	DatesAppearedOrWent bool
}

// NewCommentDates returns what a comment says of a forecast.
func NewCommentDates(from forecast.Outlook) CommentDates {
	return CommentDates{
		At:        moments.DayOf(from.At.Time),
		Likely:    moments.DayOf(from.Finish.P50.Time),
		Sure:      moments.DayOf(from.Finish.P85.Time),
		IsEndless: from.IsEndless,
	}
}

// HasAnswer reports whether there are dates, or a reason why there can be none. With too little history there is
// neither.
func (d CommentDates) HasAnswer() bool { return d.hasDates() || d.IsEndless }

func (d CommentDates) hasDates() bool { return !d.Likely.IsZero() }

func (d CommentDates) isSameKindAs(other CommentDates) bool {
	lacksSameDates := d.Likely.IsZero() == other.Likely.IsZero() && d.Sure.IsZero() == other.Sure.IsZero()
	return lacksSameDates && d.IsEndless == other.IsEndless
}

func (d CommentDates) hasSameWordsAs(other CommentDates) bool {
	if !d.HasAnswer() && !other.HasAnswer() {
		return true
	}
	hasSameDates := d.Likely.Equal(other.Likely) && d.Sure.Equal(other.Sure)
	return hasSameDates && d.At.Equal(other.At) && d.IsEndless == other.IsEndless
}

// daysBetweenAppearingAndGoing keeps a forecast that is on the edge of having dates from rewriting the comment back
// and forth.
const daysBetweenAppearingAndGoing = 7

// IsOutdatedBy reports whether a comment with these dates is worth rewriting for the present ones alone.
func (d CommentDates) IsOutdatedBy(present CommentDates) bool {
	today := present.At
	if d.hasDates() && d.Likely.Before(today) {
		return true
	}
	if !d.isSameKindAs(present) {
		isTooSoon := d.DatesAppearedOrWent && today.Before(d.At.AddDate(0, 0, daysBetweenAppearingAndGoing))
		return !isTooSoon
	}
	return hasMovedMuch(d.Likely, present.Likely, today) || hasMovedMuch(d.Sure, present.Sure, today)
}

func hasMovedMuch(shown, present, today time.Time) bool {
	return forecast.HasMovedMuch(forecast.DateOf(shown), forecast.DateOf(present), forecast.DateOf(today))
}

// FollowedDates returns the dates of a stored state, and whether the bot keeps them up to date.
func FollowedDates(state stored.State) (CommentDates, bool) {
	s := loadState(state, Estimates{})
	if !s.followsDates() || s.parent.Dates.At.IsZero() {
		return CommentDates{}, false
	}
	return *s.parent.Dates, true
}

// followsDates reports whether the comment may be rewritten for its dates alone. One that an earlier release wrote
// has no dates, and gets them when it is next rewritten for another reason.
func (s State) followsDates() bool {
	return s.parent.Follows && s.parent.Dates != nil && !s.comment.NoComment
}

// NeedsForecast reports whether FollowDates must be given a forecast.
func (s State) NeedsForecast(r Reading) bool { return s.reviewsDates(r) && s.mayHaveDates(r) }

// FollowDates decides whether the comment is to give the present dates. They are zero unless NeedsForecast said
// otherwise. It must be called after FollowChildren.
func (s State) FollowDates(present CommentDates, r Reading) State {
	s = s.clone()
	switch {
	case !s.reviewsDates(r):
	case s.wantsFreshDates(r) || s.workBeganOrEnded(r):
		s.setDates(present)
	case s.parent.Dates.IsOutdatedBy(present):
		present.DatesAppearedOrWent = !s.parent.Dates.isSameKindAs(present)
		s.setDates(present)
	}
	return s
}

// reviewsDates reports whether the visit has a reason to look at the comment's dates.
func (s State) reviewsDates(r Reading) bool {
	if s.parent.Shown == nil || r.Reason.Task.IsBackfill() {
		return false
	}
	if s.wantsFreshDates(r) {
		return true
	}
	return s.followsDates() && (r.Reason.DateMoved || s.workBeganOrEnded(r))
}

// wantsFreshDates reports whether the comment is about to be written anyway, or someone has asked for it.
func (s State) wantsFreshDates(r Reading) bool {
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

// workBeganOrEnded reports whether the parent was closed, finished or reopened since its dates were set. None of those
// need change its totals.
func (s State) workBeganOrEnded(r Reading) bool {
	wasForecast := !s.parent.Dates.At.IsZero()
	return wasForecast != s.mayHaveDates(r)
}

// setDates makes the comment due if it says anything else.
func (s *State) setDates(present CommentDates) {
	if !s.shownDates().hasSameWordsAs(present) {
		s.comment.Revision++
	}
	s.parent.Dates = &present
}

func (s State) shownDates() CommentDates {
	if s.parent.Dates == nil {
		return CommentDates{}
	}
	return *s.parent.Dates
}
