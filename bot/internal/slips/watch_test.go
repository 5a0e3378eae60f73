package slips_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pointbot/bot/internal/slips"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// day returns the day that is some days after 1 March 2027.
func day(days int) forecast.Date {
	return forecast.DateOf(time.Date(2027, 3, 1+days, 0, 0, 0, 0, time.UTC))
}

// outlook is a forecast.Outlook with short ways to change it.
type outlook forecast.Outlook

// sureIn returns the outlook of 40 points whose 85% date is some days after day 0.
func sureIn(days int) outlook {
	finish := forecast.Finish{P50: day(days - 5), P85: day(days)}
	return outlook{At: day(0), Unit: workload.Points, Remaining: 40, Total: 40, Finish: finish, Pace: 10, Share: 1}
}

func (o outlook) due(days int, chance float64) outlook {
	o.Due = day(days)
	o.DueChance = &chance
	return o
}

func (o outlook) chance(chance float64) outlook { return o.due(30, chance) }

func (o outlook) on(days int) outlook {
	o.At = day(days)
	return o
}

func (o outlook) sized(total float64) outlook {
	o.Remaining = total
	o.Total = total
	return o
}

func (o outlook) finished(points float64) outlook {
	o.Done = points
	o.Remaining -= points
	return o
}

func (o outlook) paced(pace float64) outlook {
	o.Pace = pace
	return o
}

func (o outlook) growing(growth float64) outlook {
	o.Growth = growth
	return o
}

func (o outlook) undated() outlook {
	o.Finish = forecast.Finish{}
	o.DueChance = nil
	return o
}

func (o outlook) endless() outlook {
	o = o.undated()
	o.IsEndless = true
	return o
}

var (
	usual     = sureIn(40)
	atRisk    = slips.News{Risk: slips.FellAtRisk}
	recovered = slips.News{Risk: slips.Recovered}
	later     = slips.News{Date: slips.Later}
	earlier   = slips.News{Date: slips.Earlier}
	lost      = slips.News{Date: slips.Lost}
)

// play shows a watch each outlook for some looks. It returns the last watch, and the news.
func play(watch slips.Watch, looksEach int, outlooks ...outlook) (slips.Watch, []slips.News) {
	var all []slips.News
	for _, o := range outlooks {
		for range looksEach {
			var news slips.News
			watch, news = watch.See(forecast.Outlook(o))
			if news != (slips.News{}) {
				all = append(all, news)
			}
		}
	}
	return watch, all
}

func TestWhatAChannelHears(t *testing.T) {
	for name, test := range map[string]struct {
		outlooks []outlook
		want     []slips.News
	}{
		"an even chance is no risk": {[]outlook{usual.chance(0.9), usual.chance(0.5)}, nil},
		"a chance that falls under a half, once": {
			[]outlook{usual.chance(0.9), usual.chance(0.49), usual.chance(0.1)}, []slips.News{atRisk},
		},
		"a chance that wobbles round a half, once": {
			[]outlook{usual.chance(0.55), usual.chance(0.45), usual.chance(0.6), usual.chance(0.4)},
			[]slips.News{atRisk},
		},
		"a recovery, and the next fall": {
			[]outlook{usual.chance(0.9), usual.chance(0.3), usual.chance(0.7), usual.chance(0.55), usual.chance(0.3)},
			[]slips.News{atRisk, recovered, atRisk},
		},
		"a due date that passes unforeseen": {
			[]outlook{usual.chance(0.9).undated(), usual.chance(0).undated().on(31)}, []slips.News{atRisk},
		},
		"a due date that passes as foreseen, once": {
			[]outlook{usual.chance(0.9), usual.chance(0.1), usual.chance(0).on(31)}, []slips.News{atRisk},
		},
		"a chance that is unknown for a while is no recovery": {
			[]outlook{usual.chance(0.1), usual.chance(0).undated(), usual.chance(0.1)}, []slips.News{atRisk},
		},
		"a removed due date is no recovery, and the next one is judged afresh": {
			[]outlook{usual.chance(0.1), usual, usual.due(20, 0.1)}, []slips.News{atRisk, atRisk},
		},
		"a due date that is put off far enough": {
			[]outlook{usual.chance(0.1), usual.due(32, 0.2), usual.due(60, 0.95)}, []slips.News{atRisk, recovered},
		},
		"a new group that is at risk":      {[]outlook{usual.chance(0.1)}, []slips.News{atRisk}},
		"a new group that is long overdue": {[]outlook{usual.due(-90, 0)}, nil},
		"a new group that is on track":     {[]outlook{usual.chance(0.9)}, nil},
		"seven days, but not a quarter":    {[]outlook{usual, sureIn(49)}, nil},
		"a quarter, but not seven days":    {[]outlook{sureIn(8), sureIn(14)}, nil},
		"seven days and a quarter":         {[]outlook{usual, sureIn(50)}, []slips.News{later}},
		"small moves add up":               {[]outlook{usual, sureIn(44), sureIn(48), sureIn(52)}, []slips.News{later}},
		"a date that wobbles after a slip": {[]outlook{usual, sureIn(51), sureIn(48), sureIn(52)}, []slips.News{later}},
		"a second slip":                    {[]outlook{usual, sureIn(52), sureIn(70)}, []slips.News{later, later}},
		"an earlier date":                  {[]outlook{usual, sureIn(20)}, []slips.News{{Date: slips.Earlier}}},
		"late work that nobody touches":    {[]outlook{usual.due(-9, 0), sureIn(100).due(-9, 0).on(60)}, nil},
		"late work that grows": {
			[]outlook{usual.due(-9, 0), sureIn(100).due(-9, 0).sized(90)}, []slips.News{later},
		},
		"a slip and a risk are one message": {
			[]outlook{usual.chance(0.9), sureIn(80).chance(0.1)},
			[]slips.News{{Risk: slips.FellAtRisk, Date: slips.Later}},
		},
		"a risk's message tells the date too": {
			[]outlook{usual.chance(0.9), sureIn(48).chance(0.4), sureIn(52).chance(0.3)}, []slips.News{atRisk},
		},
		"a first date is no move":       {[]outlook{usual.undated(), usual, sureIn(60)}, []slips.News{later}},
		"too little history is no slip": {[]outlook{usual, usual.undated(), usual}, nil},
		"a date that is lost, and wobbles in and out of sight": {
			[]outlook{usual, usual.endless(), sureIn(900).growing(9), usual.endless()}, []slips.News{lost},
		},
		"a date that is regained": {
			[]outlook{usual, usual.endless(), usual.growing(2)}, []slips.News{lost, {Date: slips.Regained}},
		},
		"a lost date puts the due date at risk": {
			[]outlook{usual.chance(0.9), usual.chance(0).endless()},
			[]slips.News{{Risk: slips.FellAtRisk, Date: slips.Lost}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			watch, got := play(slips.Watch{}, 10, test.outlooks...)
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
			if watch.NeedsAnotherLook() {
				t.Errorf("the watch does not come to rest: %+v", watch)
			}
		})
	}
}

func TestADateThatOnlyDriftsIsNoNews(t *testing.T) {
	wide := sureIn(100)
	narrowed := sureIn(50).on(10).finished(10)
	idleUntil := func(days int) outlook { return sureIn(days + 40).on(days) }
	dated := func(o outlook) outlook { return o.due(900, 0.99) }
	for name, test := range map[string]struct {
		outlooks []outlook
		want     []slips.News
	}{
		"idle work":                  {[]outlook{usual, idleUntil(20), idleUntil(40).sized(42)}, nil},
		"idle work that is taken up": {[]outlook{usual, idleUntil(90), idleUntil(91).finished(1)}, nil},
		"idle work that grows":       {[]outlook{usual, idleUntil(20).sized(60)}, []slips.News{later}},
		"idle work with a due date, once": {
			[]outlook{dated(usual), dated(idleUntil(20)), dated(idleUntil(40)), dated(idleUntil(60))}, []slips.News{later},
		},
		"idle work with a due date, again after some was done": {
			[]outlook{dated(usual), dated(idleUntil(20)), dated(idleUntil(40).finished(9)), dated(idleUntil(60).finished(9))},
			[]slips.News{later, later, later},
		},
		"a range that narrows, and widens again": {[]outlook{wide, narrowed, sureIn(70).on(20).finished(20)}, nil},
		"a range that widens past where it was":  {[]outlook{wide, narrowed, sureIn(110).finished(20)}, []slips.News{later}},
		"narrowed work that grows": {
			[]outlook{wide, narrowed, sureIn(70).sized(60).finished(20)}, []slips.News{later},
		},
		"narrowed work that slows": {
			[]outlook{wide, narrowed, sureIn(70).paced(6).finished(20)}, []slips.News{later},
		},
		"narrowed work that is cut": {
			[]outlook{wide, narrowed, sureIn(20).sized(25).finished(20)}, []slips.News{earlier},
		},
		"work that speeds up in small steps": {
			[]outlook{wide, narrowed.paced(12), sureIn(20).paced(14).finished(20)}, []slips.News{earlier},
		},
	} {
		if _, got := play(slips.Watch{}, 10, test.outlooks...); !slices.Equal(got, test.want) {
			t.Errorf("%s gives %v, want %v", name, got, test.want)
		}
	}
}

// growth returns outlooks that each have 10 more points and 20 more days than the last.
func growth(looks int) []outlook {
	var outlooks []outlook
	for i := 1; i <= looks; i++ {
		outlooks = append(outlooks, sureIn(40+20*i).sized(float64(40+10*i)))
	}
	return outlooks
}

func TestAMessageWaitsForTheChangesToEndButNotForLong(t *testing.T) {
	slipped := sureIn(200).sized(200)
	for name, test := range map[string]struct {
		outlooks []outlook
		want     int
	}{
		"two looks after a slip":         {[]outlook{slipped, slipped}, 0},
		"three looks after a slip":       {[]outlook{slipped, slipped, slipped}, 1},
		"a slip that is undone at once":  {[]outlook{slipped, slipped, usual, usual, usual}, 0},
		"five looks that each find more": {growth(5), 0},
		"six looks that each find more":  {growth(6), 1},
	} {
		watch, got := play(slips.Baseline(forecast.Outlook(usual)), 1, test.outlooks...)
		if len(got) != test.want {
			t.Errorf("%s give %v, and leave %+v", name, got, watch)
		}
	}
}

func TestANewGroupDoesNotSlipWhileItIsFilled(t *testing.T) {
	filling := growth(20)
	watch, got := play(slips.Watch{}, 1, slices.Concat(filling, slices.Repeat(filling[19:], 5))...)
	if len(got) > 0 {
		t.Errorf("filling it gave %v", got)
	}
	if _, got := play(watch, 3, sureIn(900).sized(500)); !slices.Equal(got, []slips.News{later}) {
		t.Errorf("a later slip gave %v", got)
	}
}

func TestOnlyWorkThatWasAtRiskAndIsDoneInTimeEndsWithAMessage(t *testing.T) {
	done := func(points float64, days int) forecast.Outlook {
		return forecast.Outlook{At: day(days), Due: day(30), Done: points, Total: points}
	}
	for name, test := range map[string]struct {
		chance   float64
		last     forecast.Outlook
		isClosed bool
		want     slips.RiskNews
	}{
		"done on the due day":           {0.1, done(40, 30), false, slips.DoneInTime},
		"done and closed":               {0.1, done(40, 20), true, slips.DoneInTime},
		"done a day late":               {0.1, done(40, 31), false, slips.SameRisk},
		"never at risk":                 {0.9, done(40, 20), false, slips.SameRisk},
		"emptied":                       {0.1, done(0, 20), false, slips.SameRisk},
		"closed with work carried over": {0.1, done(25, 30), true, slips.SameRisk},
		"closed with work left":         {0.1, forecast.Outlook(usual.chance(0.1)), true, slips.SameRisk},
	} {
		watch, _ := play(slips.Baseline(forecast.Outlook(usual)), 4, usual.chance(test.chance))
		_, news := watch.End(test.last, test.isClosed)
		if news != (slips.News{Risk: test.want}) {
			t.Errorf("%s gives %+v", name, news)
		}
	}
}

func TestAReopenedGroupRepeatsNothing(t *testing.T) {
	closed := slips.Baseline(forecast.Outlook(usual.chance(0.1))).Over()
	if _, got := play(closed, 10, sureIn(90).chance(0.1)); len(got) > 0 {
		t.Errorf("got %v", got)
	}
}

func TestTheEndOfARiskThatWasNeverToldIsNoNews(t *testing.T) {
	baseline := slips.Baseline(forecast.Outlook(usual.chance(0.1)))
	for name, test := range map[string]struct {
		outlooks []outlook
		want     []slips.News
	}{
		"a recovery":                    {[]outlook{usual.chance(0.9)}, nil},
		"a recovery by an earlier date": {[]outlook{sureIn(20).sized(20).chance(0.9)}, nil},
		"the next fall and its recovery are told": {
			[]outlook{usual.chance(0.9), usual.chance(0.1), usual.chance(0.9)}, []slips.News{atRisk, recovered},
		},
		"a slip has shown the risk": {
			[]outlook{sureIn(60).sized(60).chance(0.1), sureIn(60).sized(60).due(90, 0.9)},
			[]slips.News{later, recovered},
		},
	} {
		_, got := play(baseline, 4, test.outlooks...)
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
	_, news := baseline.End(forecast.Outlook(usual.chance(0.1).finished(40)), false)
	if news != (slips.News{}) {
		t.Errorf("work that is done in time gives %v", news)
	}
}
