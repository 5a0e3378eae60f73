package reconcile

import (
	"testing"
	"time"

	"pointbot/bot/policy"
	"pointbot/internal/planning/forecast"
)

// day returns the day that lies some days after the first forecast.
func day(n int) time.Time { return time.Date(2027, 3, 1+n, 0, 0, 0, 0, time.UTC) }

func dated(at, likely, sure int) CommentDates {
	return CommentDates{At: day(at), Likely: day(likely), Sure: day(sure)}
}

func undated(at int) CommentDates { return CommentDates{At: day(at)} }
func endless(at int) CommentDates { return CommentDates{At: day(at), IsEndless: true} }

func switched(o CommentDates) CommentDates {
	o.DatesAppearedOrWent = true
	return o
}

func TestWhenACommentsDatesAreOutdated(t *testing.T) {
	for _, c := range []struct {
		name           string
		shown, present CommentDates
		want           bool
	}{
		{"only time has passed", dated(0, 40, 80), dated(30, 40, 80), false},
		{"a week that is little of the time left", dated(0, 100, 200), dated(1, 110, 210), false},
		{"much of the time left, but under a week", dated(0, 4, 8), dated(1, 9, 13), false},
		{"the sure date slips", dated(0, 40, 80), dated(1, 41, 130), true},
		{"the likely date slips", dated(0, 40, 80), dated(1, 70, 81), true},
		{"the dates come forward", dated(0, 40, 80), dated(1, 15, 30), true},
		{"the likely date is today", dated(0, 4, 8), dated(4, 5, 9), false},
		{"the likely date has passed", dated(0, 4, 8), dated(5, 5, 9), true},

		{"there is still too little history", undated(0), undated(90), false},
		{"it still grows as fast", endless(0), endless(90), false},
		{"dates appear", undated(0), dated(0, 40, 80), true},
		{"dates go", dated(0, 40, 80), undated(1), true},
		{"the sure date is too far off", dated(0, 900, 3600), CommentDates{At: day(1), Likely: day(910)}, true},
		{"it begins to grow as fast", dated(0, 40, 80), endless(1), true},
		{"dates go soon after they appeared", switched(dated(0, 40, 80)), endless(6), false},
		{"dates come back soon after they went", switched(endless(0)), dated(6, 400, 800), false},
		{"dates come back a week after they went", switched(endless(0)), dated(7, 400, 800), true},
		{"dates that just appeared move", switched(dated(0, 40, 80)), dated(1, 80, 160), true},
		{"dates that just appeared have passed", switched(dated(0, 1, 2)), undated(2), true},
	} {
		if got := c.shown.IsOutdatedBy(c.present); got != c.want {
			t.Errorf("%s: outdated is %v", c.name, got)
		}
	}
}

func TestACommentsDatesKeepTheDaysOfTheirTimeZone(t *testing.T) {
	for _, hours := range []int{-11, 0, 13} {
		zone := time.FixedZone("", hours*60*60)
		date := func(n int) forecast.Date { return forecast.DateOf(time.Date(2027, 3, 1+n, 12, 0, 0, 0, zone)) }
		got := NewCommentDates(forecast.Outlook{At: date(0), Finish: forecast.Finish{P50: date(4), P85: date(8)}})
		if got != dated(0, 4, 8) {
			t.Errorf("%d hours from UTC: %+v", hours, got)
		}
	}
}

func isForecast(dates CommentDates) func(*board) { return func(b *board) { b.dates = dates } }

// showsForecast is a whole visit to an epic that has just gained a child.
func showsForecast(dates CommentDates) func(*board) {
	return func(b *board) {
		b.family.MayHaveDates = true
		b.dates = dates
		showsProgress(b)
	}
}

func showsDates(b *board) { showsForecast(dated(0, 40, 80))(b) }

func sweepFindsMove(b *board) { b.visitFor(Reason{DateMoved: true}) }

// dateMoves is the visit for which the sweep asks on the next day.
func dateMoves(days int) func(*board) {
	return then(isForecast(dated(1, 40+days, 80+days)), sweepFindsMove)
}

func commentIsWritten(b *board) {
	b.writeMarks()
	b.postComment()
	b.state = b.state.CommentWritten("7")
}

func TestWhenAParentsDatesAreWritten(t *testing.T) {
	shown := dated(0, 40, 80)
	near := dated(1, 41, 81)
	far := dated(1, 70, 110)
	revisited := (*board).countChildren
	isReopened := func(b *board) { b.issue.Closed = false }
	isFinished := func(b *board) { b.family.MayHaveDates = false }
	isFromEarlierRelease := func(b *board) { b.state.parent.Dates = nil }
	losesDatabase := func(b *board) {
		isOld(b)
		b.state = State{}
	}
	hidesOneChild := func(b *board) {
		b.state = b.state.clone()
		b.state.quotes["hidden"] = QuoteForbidden
		b.countChildren()
	}
	for _, c := range []struct {
		name  string
		story func(*board)
		// forecasts counts those that are made after the comment's first dates.
		forecasts int
		comment   bool
		want      CommentDates
	}{
		{"visits that write nothing", then(isForecast(far), revisited, isUpdated, touchesChild), 0, false, shown},
		{"the totals change", then(isForecast(near), gainsChild), 1, true, near},
		{"a person sets the parent's points", then(isForecast(near), personSets("8"), revisited), 1, true, near},
		{"someone asks", then(isForecast(near), asksAboutParent), 1, true, near},
		{"someone asks, and nothing has changed", asksAboutParent, 1, false, shown},
		{"the dates move far", dateMoves(30), 1, true, far},
		{"they have moved back by the time of the visit", dateMoves(1), 1, false, shown},
		{"the dates go", then(isForecast(endless(1)), sweepFindsMove), 1, true, switched(endless(1))},
		{
			"they come back the day after",
			then(isForecast(endless(1)), sweepFindsMove, commentIsWritten, isForecast(dated(2, 40, 80)), sweepFindsMove),
			2,
			false,
			switched(endless(1)),
		},

		{"it is closed", then(isClosed, isUpdated), 0, true, CommentDates{}},
		{"its last child is done, with the same totals", then(isFinished, touchesChild), 0, true, CommentDates{}},
		{"it is reopened", then(isClosed, isUpdated, commentIsWritten, isReopened, isUpdated), 1, true, shown},
		{"it loses its children", losesChildren, 0, true, CommentDates{}},

		{"a removed comment", then(deletesComment, dateMoves(30), gainsChild), 0, false, shown},
		{"a removed comment is asked for", then(deletesComment, isForecast(far), asksAboutParent), 1, true, far},
		{"an upgrade", then(isFromEarlierRelease, dateMoves(30), isUpdated), 0, false, CommentDates{}},
		{"the totals change after an upgrade", then(isFromEarlierRelease, gainsChild), 1, true, shown},
		{"a lost database", then(losesDatabase, revisited, dateMoves(30)), 0, false, shown},

		{"suggest", then(inMode(policy.Suggest), dateMoves(30)), 1, true, far},
		{"shadow", then(inMode(policy.Shadow), dateMoves(30), gainsChild, hidesOneChild), 0, false, shown},
		{"on request", then(inMode(policy.OnRequest), dateMoves(30), gainsChild, isClosed, isUpdated), 0, false, shown},
		{"on request, asked", then(inMode(policy.OnRequest), isForecast(near), asksAboutParent), 1, true, near},
		{"on request, a retraction", then(inMode(policy.OnRequest), isForecast(near), hidesOneChild), 1, true, near},
		{
			"a change of mode",
			then(inMode(policy.Shadow), dateMoves(30), inMode(policy.Write), dateMoves(30)),
			0,
			false,
			shown,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBoard()
			showsDates(b)
			b.forecasts = 0
			c.story(b)
			if b.forecasts != c.forecasts {
				t.Errorf("%d forecasts were made, want %d", b.forecasts, c.forecasts)
			}
			if got := b.state.CommentIsDue(b.reading); got != c.comment {
				t.Errorf("the comment is due: %v", got)
			}
			if got := b.state.Content(b.reading).Dates; got != c.want {
				t.Errorf("the comment has %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestACommentWithoutDatesIsNotRewrittenForAnotherDaysForecast(t *testing.T) {
	b := newBoard()
	showsForecast(undated(0))(b)
	then(isForecast(undated(9)), sweepFindsMove, asksAboutParent, isClosed, isUpdated)(b)
	if b.state.CommentIsDue(b.reading) {
		t.Error("the comment is due")
	}
}

func TestWhoseDatesTheSweepChecks(t *testing.T) {
	for _, c := range []struct {
		name  string
		story func(*board)
		want  bool
	}{
		{"a story", guesses, false},
		{"an epic with dates", showsDates, true},
		{"one with too little history", showsForecast(undated(0)), true},
		{"one with nothing left", showsProgress, false},
		{"one whose comment was removed", then(showsDates, deletesComment), false},
		{"a quiet one", then(showsDates, inMode(policy.OnRequest), touchesChild), false},
	} {
		b := newBoard()
		c.story(b)
		if _, got := FollowedDates(b.state.stored()); got != c.want {
			t.Errorf("%s: checked is %v", c.name, got)
		}
	}
}
