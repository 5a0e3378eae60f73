package work_test

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"testing"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/report"
	"pointbot/bot/internal/rig"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

const (
	oneDay  = 24 * time.Hour
	oneWeek = 7 * oneDay
	// pastWeeks is how long an epic with a past has been worked on. Two of its children were done in each week.
	pastWeeks = 10
)

var twoPoints = scene.Draft{Title: "A part", Points: 2}

// pastEpic is an epic that is older than the bot's arrival, with its open children, the oldest first.
type pastEpic struct {
	rig.Issue
	open []rig.Issue
}

// epicWithPast returns an epic that began with some children, and gained more in each week. It has been assigned, so
// it has the bot's comment.
func epicWithPast(r *rig.Rig, first, weekly int) *pastEpic {
	r.T.Helper()
	epic := &pastEpic{}
	addChildren := func(count int) {
		for range count {
			child := r.Wrap(r.OpenWith(maintainer, twoPoints, memory.Details{}))
			epic.Adopt(child)
			epic.open = append(epic.open, child)
		}
	}
	began := rig.Start.Add(-pastWeeks * oneWeek)
	unheard(r, func() {
		r.At(began, func() {
			epic.Issue = r.Wrap(r.OpenWith(maintainer, checkout, memory.Details{}))
			addChildren(first)
		})
		for week := range pastWeeks {
			monday := began.Add(time.Duration(week) * oneWeek)
			r.At(monday.Add(oneDay), epic.finishChild)
			r.At(monday.Add(2*oneDay), func() { addChildren(weekly) })
			r.At(monday.Add(3*oneDay), epic.finishChild)
		}
	})
	r.LoseDatabase()
	epic.Assign()
	r.Settle()
	return epic
}

// steadyEpic returns an epic that has five weeks of work left.
func steadyEpic(r *rig.Rig) *pastEpic {
	r.T.Helper()
	epic := epicWithPast(r, 2*(pastWeeks+5), 0)
	r.Holds(epic.Text(), "Likely by")
	return epic
}

func (e *pastEpic) finishChild() {
	e.open[0].Close()
	e.open = e.open[1:]
}

// datesOnPage returns the dates that an epic's page gives now, for the work of some projects.
func datesOnPage(r *rig.Rig, epic rig.Issue, scenes ...*memory.Scene) string {
	r.T.Helper()
	var members []projects.Project
	for _, s := range scenes {
		members = append(members, r.Served(s))
	}
	reporter := report.Reporter{Store: r.Store, Projects: r.Projects, Records: r.Records, HideSilent: true}
	answer, err := reporter.ForecastOf(r.T.Context(), members, forecast.Request{Epic: epic.Key()})
	testbed.Check(r.T, err)
	return answer.Dates()
}

var datesSentence = regexp.MustCompile(`(Likely by|There is no date)[^.]+\.`)

// datesIn returns the dates in an epic's comment, or "".
func datesIn(epic rig.Issue) string { return datesSentence.FindString(epic.Text()) }

// wantDatesOfPage settles, and checks that an epic's comment has the dates that its project's page gives now.
func wantDatesOfPage(r *rig.Rig, epic rig.Issue) {
	r.T.Helper()
	r.Settle()
	want := datesOnPage(r, epic, r.Scene)
	if datesIn(epic) != want {
		r.T.Fatalf("want the dates %q in:\n%s", want, epic.Text())
	}
}

// linkIn returns the address that the bot's latest comment on an epic links to, or "".
func linkIn(r *rig.Rig, epic rig.Issue) string {
	for _, call := range slices.Backward(r.Writes()) {
		if call.IssueID != epic.ID() || call.Comment.Marker == "" {
			continue
		}
		for _, block := range call.Comment.Body {
			for _, span := range block.Spans {
				if span.URL != "" {
					return span.URL
				}
			}
		}
		break
	}
	return ""
}

// pass moves the clock on by some days, with a sweep on each.
func pass(r *rig.Rig, days int) {
	r.T.Helper()
	for range days {
		r.Pass(oneDay)
		r.Sweep()
	}
}

func TestAnEpicsCommentHasTheDatesOfItsPage(t *testing.T) {
	rig.Each(t, func(_ *testing.T, r *rig.Rig) {
		epic := steadyEpic(r)
		r.Holds(epic.Text(), "40 of 60 points done", "As of 1 March 2027.", "!See today")
		wantDatesOfPage(r, epic.Issue)

		r.Pass(oneDay)
		epic.finishChild()
		wantProgress(r, epic.Issue, "42 of 60 points done")
		r.Holds(epic.Text(), "As of 2 March 2027.")
		wantDatesOfPage(r, epic.Issue)

		epic.Close()
		wantProgress(r, epic.Issue, "!As of")
		epic.Reopen()
		wantDatesOfPage(r, epic.Issue)

		for len(epic.open) > 0 {
			epic.finishChild()
		}
		wantProgress(r, epic.Issue, "60 of 60 points done")
		r.Holds(epic.Text(), "!As of")
	})
}

func TestAQuietDayCostsAnEpicNoRequest(t *testing.T) {
	rig.Each(t, func(t *testing.T, r *rig.Rig) {
		epic := steadyEpic(r)
		r.Sweep()
		reads := countCalls(r, memory.Issue, epic.ID())
		wantNoWritesIn(r, func() {
			r.Restart()
			pass(r, 1)
		})
		if more := countCalls(r, memory.Issue, epic.ID()) - reads; more > 0 {
			t.Errorf("the epic was read %d times", more)
		}
	})
}

func TestTheDatesOfAStalledEpicFollowInAFewEdits(t *testing.T) {
	const days = 42
	rig.Each(t, func(t *testing.T, r *rig.Rig) {
		epic := steadyEpic(r)
		edits := 0
		for range days {
			before := countCalls(r, memory.Edit, epic.ID())
			pass(r, 1)
			if countCalls(r, memory.Edit, epic.ID()) == before {
				continue
			}
			edits++
			wantDatesOfPage(r, epic.Issue)
		}
		if edits == 0 || edits > days/4 {
			t.Errorf("the comment was edited %d times in %d days", edits, days)
		}
	})
}

func TestDatesAppearOnceThereIsEnoughHistory(t *testing.T) {
	rig.Each(t, func(_ *testing.T, r *rig.Rig) {
		epic, _ := epicWith(r, 5, 8)
		r.Holds(epic.Text(), "0 of 13 points done", "!As of")
		r.Teach(45)
		pass(r, 1)
		r.Holds(epic.Text(), "0 of 13 points done", "Likely by")
		wantDatesOfPage(r, epic)
	})
}

func TestNoQuietModeFollowsAnEpicsDates(t *testing.T) {
	for _, setting := range []string{"MODE=shadow", "MODE=on-request", "IGNORE=label:hands-off"} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			epic := steadyEpic(r)
			epic.AddLabel("hands-off")
			r.Settle()
			wantNoWritesIn(r, func() {
				r.Restart(setting)
				r.Pass(8 * oneWeek)
			})
			reads := countCalls(r, memory.Issue, epic.ID())
			wantNoWritesIn(r, func() {
				r.Restart("MODE=write", "IGNORE=")
				pass(r, 1)
			})
			if more := countCalls(r, memory.Issue, epic.ID()) - reads; more > 0 {
				t.Errorf("the quiet epic was read %d times", more)
			}
			epic.Say(maintainer, "/estimate")
			wantDatesOfPage(r, epic.Issue)
		})
	}
}

func TestAMovedDateBringsNoRemovedCommentBack(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	epic := steadyEpic(r)
	wantNoWritesIn(r, func() {
		epic.DeleteComment(epic.Look().Comments[0].ID)
		r.Pass(8 * oneWeek)
	})
}

// This also runs the queries on PostgreSQL.
func TestAMovedDateOutlastsARestartAndAFailedEdit(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "DATABASE="+testbed.NewDatabase(t))
	epic, _ := epicWith(r, 5, 8)
	r.Teach(45)
	r.FailNext(memory.Edit, errors.New("the connection was reset"))
	r.Pass(oneDay)
	r.SweepDue()
	r.Restart()
	wantProgress(r, epic, "Likely by")
}

func TestAHiddenChildMovesNoDate(t *testing.T) {
	large := scene.Draft{Title: "A large part", Points: 21}
	for name, open := range map[string]func(*rig.Rig) rig.Issue{
		"a restricted issue": func(r *rig.Rig) rig.Issue {
			return r.Wrap(r.OpenWith(maintainer, large, memory.Details{Restricted: true}))
		},
		"an issue of another team": func(r *rig.Rig) rig.Issue { return oldIssueIn(r, r.NewProject("other/repo"), 21) },
	} {
		t.Run(name, func(t *testing.T) {
			rig.Each(t, func(_ *testing.T, r *rig.Rig) {
				epic := steadyEpic(r)
				before := datesOnPage(r, epic.Issue, r.Scene)
				epic.Adopt(open(r))
				r.Settle()
				epic.Say(maintainer, "/estimate")
				r.Holds(epic.Text(), "40 of 60 points done", before)
			})
		})
	}
}

func TestARestrictedEpicHasDatesAndNoLink(t *testing.T) {
	t.Parallel()
	r := rig.NewLikeJira(t, "URL=https://bot.example.com")
	epic := steadyEpic(r)
	before := datesOnPage(r, epic.Issue, r.Scene)
	epic.SetDetails(memory.Details{Type: "Epic", Unsized: true, Restricted: true})
	epic.Adopt(r.Wrap(r.OpenWith(maintainer, twoPoints, memory.Details{Restricted: true})))
	r.Settle()
	epic.Say(maintainer, "/estimate 21")
	r.Holds(epic.Text(), before, "!See today")
}

func TestASilentEstimateMovesNoDate(t *testing.T) {
	t.Parallel()
	datesWith := func(guess float64) string {
		r := rig.New(t, "MODEL_USE=always")
		epic := steadyEpic(r)
		r.Restart("MODE=on-request")
		r.Answer(guess)
		for range 5 {
			epic.Adopt(r.File(rig.Export))
		}
		r.Settle()
		epic.Say(maintainer, "/estimate")
		r.Holds(epic.Text(), "5 of them unsized")
		wantDatesOfPage(r, epic.Issue)
		return datesIn(epic.Issue)
	}
	if small, large := datesWith(1), datesWith(21); small != large {
		t.Errorf("%q became %q", small, large)
	}
}

func TestAnEpicAcrossATeamHasTheTeamsDatesUntilAProjectBecomesPrivate(t *testing.T) {
	for _, mode := range []string{"MODE=write", "MODE=on-request"} {
		t.Run(mode, func(t *testing.T) {
			rig.Each(t, func(t *testing.T, r *rig.Rig) {
				r.SetPublic(true)
				epic := steadyEpic(r)
				alone := datesOnPage(r, epic.Issue, r.Scene)
				other := r.NewProject("acme/vault")
				other.SetPublic(true)
				for range 3 {
					epic.Adopt(oldIssueIn(r, other, 21))
				}
				r.Sweep()
				together := datesOnPage(r, epic.Issue, r.Scene, other)
				if together == alone {
					t.Fatalf("63 more points left the dates at %q", alone)
				}
				r.Holds(epic.Text(), together)
				r.Holds(linkIn(r, epic.Issue), "/forecast?epic="+url.QueryEscape(epic.Key())+"&team=core")

				r.Restart(mode)
				other.SetPublic(false)
				r.Sweep()
				r.Sweep()
				wantProgress(r, epic.Issue, alone)
				r.Holds(linkIn(r, epic.Issue), "&project="+url.QueryEscape(r.Project()))
			}, "TEAMS=core=acme/*,core=SHOP", "URL=https://bot.example.com")
		})
	}
}
