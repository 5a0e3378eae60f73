package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// figures are the parts of a forecast that must not depend on where a team keeps its issues.
type figures struct {
	sprintFigures
	Finish finishDates
	// AnyWork has the dates for 20 points of any work.
	AnyWork  finishDates
	Pace     float64 `json:"points_per_week"`
	Velocity velocityFigures
}

// sprintFigures are the figures that do not depend on the day on which they are asked for.
type sprintFigures struct {
	Milestone       string
	Done, Remaining float64
	Unsized         int
}

type finishDates struct{ P50, P85, P95 string }

type velocityFigures struct {
	Weeks   []weekFigure
	Sprints []sprintFigure
	Usual   [2]float64 `json:"usual_sprint"`
}

type weekFigure struct {
	Date   string
	Points float64
}

type sprintFigure struct {
	Milestone string
	Points    float64
}

// expectedFigures returns what madeUpTeam held at the start of some days. The totals are sums of its steps. The paces
// and the dates for any work were worked out from its closings, apart from the program, by the formulas in
// forecast/pace.go. The sprint's dates are the program's own, and are here to be the same on every tracker.
func expectedFigures(calendar teamCalendar) map[int]figures {
	finish := func(p50, p85, p95 int) finishDates {
		return finishDates{calendar.date(p50), calendar.date(p85), calendar.date(p95)}
	}
	velocity := func(day, sprints int, weeks ...float64) velocityFigures {
		v := velocityFigures{Usual: [2]float64{8, 13}}
		for i, points := range weeks {
			v.Weeks = append(v.Weeks, weekFigure{calendar.date(day - 7*(len(weeks)-i)), points})
		}
		// An issue that was carried over counts in the sprint in which it was finished.
		for i, points := range []float64{3 + 5, 8 + 2, 5 + 8 + 0, 2 + 3, 5 + 8, 5 + 3}[:sprints] {
			v.Sprints = append(v.Sprints, sprintFigure{sprintName(i + 1), points})
		}
		return v
	}
	return map[int]figures{
		// Invoices has not been reopened yet. Refunds is still in Sprint 4, with 3 points.
		49: {
			sprintFigures: sprintFigures{Milestone: "Sprint 4", Done: 2 + 5, Remaining: 3 + 3},
			Finish:        finish(59, 86, 114),
			AnyWork:       finish(79, 100, 115),
			Pace:          5.7,
			Velocity:      velocity(49, 3, 3, 5, 8, 2, 5, 8, 7),
		},
		// Export orders is still a 13, and Newsletter is still wanted. Dark theme counts as the average of the 20 issues
		// with points, which is 88/20.
		85: {
			sprintFigures: sprintFigures{
				Milestone: "Sprint 7",
				Remaining: 3 + 2 + 13 + 0 + 3 + 8 + 2 + 4.4,
				Unsized:   1,
			},
			Finish:   finish(142, 185, 227),
			AnyWork:  finish(121, 142, 163),
			Pace:     4.7,
			Velocity: velocity(85, 6, 3, 5, 8, 2, 5, 8, 2, 3, 5, 8, 5, 3),
		},
		// The 13 is now an 8 and a 5, and Stock alerts is done for the time being. The average is 80/20.
		87: {
			sprintFigures: sprintFigures{
				Milestone: "Sprint 7",
				Done:      2,
				Remaining: 3 + 2 + 8 + 5 + 0 + 3 + 4,
				Unsized:   1,
			},
			Finish:   finish(128, 157, 185),
			AnyWork:  finish(121, 143, 164),
			Pace:     4.8,
			Velocity: velocity(87, 6, 5, 8, 2, 0, 5, 10, 0, 3, 5, 8, 5, 5),
		},
		// Gift cards has grown to 5, and Stock alerts is open again. The average is 82/20.
		teamToday: {
			sprintFigures: sprintFigures{
				Milestone: "Sprint 7",
				Done:      8,
				Remaining: 3 + 2 + 5 + 0 + 5 + 2 + 4.1,
				Unsized:   1,
			},
			Finish:   finish(122, 163, 205),
			AnyWork:  finish(121, 136, 150),
			Pace:     5.2,
			Velocity: velocity(teamToday, 6, 5, 8, 2, 5, 8, 2, 3, 5, 8, 5, 3, 8),
		},
	}
}

// expectedOfFile returns today's figures from a file. It does not tell which sprints an issue has been in, so it says less
// about the team's earlier sprints than a tracker does, and the sprint's range is wider.
func expectedOfFile(calendar teamCalendar) figures {
	want := expectedFigures(calendar)[teamToday]
	want.Finish = finishDates{calendar.date(123), calendar.date(185), calendar.date(263)}
	return want
}

// figuresOn returns the figures of a project or a file at the start of a day.
func figuresOn(t *testing.T, bot *testbed.Pointbot, source, date string) figures {
	t.Helper()
	got := forecastFigures(t, bot, source, "--at", date)
	got.AnyWork = forecastFigures(t, bot, source, "--at", date, "--points=20").Finish
	return got
}

func forecastFigures(t *testing.T, bot *testbed.Pointbot, args ...string) figures {
	t.Helper()
	outcome := bot.Run(t, append([]string{"forecast", "--format=json"}, args...)...)
	if outcome.Status != 0 {
		t.Fatalf("forecast %v exited with %d: %s", args, outcome.Status, outcome.Stderr)
	}
	var got figures
	testbed.Check(t, json.Unmarshal([]byte(outcome.Stdout), &got))
	return got
}

func wantFigures[T figures | sprintFigures](t *testing.T, when string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(figures{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", when, diff)
	}
}

func TestOneTeamHasTheSameFiguresInAFileAndOnEveryTracker(t *testing.T) {
	t.Parallel()
	calendar := newTeamCalendar()
	t.Run("file", func(t *testing.T) {
		t.Parallel()
		bot := testbed.NewPointbot(t)
		path := filepath.Join(t.TempDir(), "history.csv")
		testbed.Check(t, os.WriteFile(path, []byte(teamFile(t, calendar)), 0o600))
		want := expectedOfFile(calendar)
		wantFigures(t, "today", figuresOn(t, bot, path, calendar.date(teamToday)), want)
		wantFigures(t, "now", forecastFigures(t, bot, path).sprintFigures, want.sprintFigures)
	})
	t.Run("gitea", func(t *testing.T) {
		t.Parallel()
		checkTrackedTeam(t, scene.NewGiteaOn(t, testbed.NewGitea(t, testbed.GiteaOptions{})), calendar)
	})
	scene.EachJira(t, func(t *testing.T, s *scene.Jira) { checkTrackedTeam(t, s, calendar) })
}

// checkTrackedTeam checks the figures of today and of earlier days, and that later changes leave them as they were.
func checkTrackedTeam(t *testing.T, s scene.Scene, calendar teamCalendar) {
	team := trackTeam(s, calendar)
	w := newWorld(t, s, "TZ=UTC")
	expected := expectedFigures(calendar)
	check := func(when string, now sprintFigures) {
		t.Helper()
		w.run("import", s.Project())
		wantFigures(t, "now, "+when, forecastFigures(t, w.bot, s.Project()).sprintFigures, now)
		for day, want := range expected {
			date := calendar.date(day)
			wantFigures(t, date+", "+when, figuresOn(t, w.bot, s.Project(), date), want)
		}
	}
	check("at first", expected[teamToday].sprintFigures)
	exported := filepath.Join(t.TempDir(), "export.csv")
	testbed.Check(t, os.WriteFile(exported, []byte(w.bot.Run(t, "export", s.Project()).Stdout), 0o600))
	fromExport := figuresOn(t, w.bot, exported, calendar.date(teamToday))
	wantFigures(t, "from the export", fromExport, expectedOfFile(calendar))
	// The tracker has all of the file's issues, so importing it must change no figure.
	w.run("import", s.Project(), exported)
	check("after importing the export", expected[teamToday].sprintFigures)

	team.issues["Gift cards"].SetPoints(13)
	team.issues["Coupons"].SetPoints(13)
	team.issues["Wish list"].MoveTo("")
	team.issues["Export as CSV"].Reopen()
	team.issues["Stock alerts"].Close()
	// The average is now 98/20.
	now := sprintFigures{Milestone: "Sprint 7", Done: 2, Remaining: 3 + 8 + 5 + 0 + 13 + 4.9, Unsized: 1}
	check("after later changes", now)
}
