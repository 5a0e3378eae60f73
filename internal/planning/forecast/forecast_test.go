package forecast_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pointbot/estimator/points"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
	"pointbot/internal/test/testbed"
)

var today = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)

// team finishes one issue with some points on each of the days before today.
func team(days int, size func(ago int) float64) (finished []*workload.Issue) {
	for ago := 1; ago <= days; ago++ {
		finished = append(finished, done(points.Given(size(ago)), day(-ago)))
	}
	return finished
}

func day(n int) time.Time { return today.AddDate(0, 0, n) }

func open(title string, size workload.Size) *workload.Issue {
	return &workload.Issue{ID: title, Key: title, Title: title, Size: size, Created: day(-1)}
}

func done(size points.Given, at time.Time) *workload.Issue {
	return &workload.Issue{
		Title:   "Done",
		Size:    teams(size),
		State:   workload.Done,
		Created: at.Add(-time.Hour),
		Closed:  at,
	}
}

func teams(size points.Given) workload.Size {
	return workload.Size{Points: size, Source: workload.Team}
}

func in(sprint string, issues ...*workload.Issue) []*workload.Issue {
	for _, issue := range issues {
		issue.SprintID = sprint
	}
	return issues
}

func answer(t rapid.TB, records workload.Records, request forecast.Request) forecast.Forecast {
	forecaster := forecast.New(forecast.WorkAt(records, request.At, today), forecast.Team{})
	question, err := forecaster.Ask(request)
	if err != nil {
		t.Fatal(err)
	}
	return forecaster.Forecast(question)
}

func noSettings(string) forecast.Team { return forecast.Team{} }

func ofPoints(t rapid.TB, finished []*workload.Issue, work float64) forecast.Forecast {
	return answer(t, workload.Records{Issues: finished}, forecast.Request{Points: work})
}

func steady(int) float64 { return 2 }

func TestTooLittleHistoryGivesNoDate(t *testing.T) {
	for name, finished := range map[string][]*workload.Issue{
		"none":                nil,
		"five weeks":          team(35, steady),
		"a team that stopped": team(300, func(ago int) float64 { return float64(ago / 70) }),
	} {
		var out strings.Builder
		f := ofPoints(t, finished, 20)
		testbed.Check(t, f.Write(&out, "json"))
		if !strings.Contains(out.String(), `"p85": null`) || !strings.Contains(out.String(), "too little history") {
			t.Errorf("%s: %s", name, &out)
		}
	}
}

func TestATeamsOwnPastSetsTheRange(t *testing.T) {
	width := func(points func(int) float64) time.Duration {
		finish := ofPoints(t, team(700, points), 56).Finish
		return finish.P85.Sub(finish.P50.Time)
	}
	calm := width(steady)
	wild := width(func(ago int) float64 { return []float64{0.3, 3.7}[(ago+21)/42%2] })
	if 2*calm > wild {
		t.Errorf("a steady team's range is %v, and an erratic one's %v", calm, wild)
	}
}

func TestDatesAreOrderedAndIndependentOfTheUnit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed, work := rapid.Uint64().Draw(t, "seed"), float64(rapid.IntRange(1, 500).Draw(t, "work"))
		scaled := func(unit float64) forecast.Forecast {
			random := rand.New(rand.NewPCG(seed, 0))
			finished := team(400, func(int) float64 { return unit * float64(random.IntN(6)) })
			return ofPoints(t, finished, unit*work)
		}
		f, fourfold := scaled(1), scaled(4)
		if f.Finish.P50.Before(f.At.Time) || f.Finish.P85.Before(f.Finish.P50.Time) ||
			f.Finish.P95.Before(f.Finish.P85.Time) ||
			f.Finish != fourfold.Finish ||
			f.Record != fourfold.Record {
			t.Fatalf("got %+v and %+v", f, fourfold)
		}
	})
}

func TestASprint(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	testbed.Check(t, err)
	chances := points.NewChances(points.Scale{}, []float64{0, 0, 0.2, 0.6, 0.2})
	dropped := done(21, day(-1))
	dropped.State = workload.Dropped
	filedLater := open("Filed later", teams(21))
	filedLater.Created = day(1)
	restricted := open("", teams(1))
	records := workload.Records{
		Milestones: []workload.Milestone{{ID: "9", Name: "Now", Due: time.Date(2027, 1, 16, 0, 0, 0, 0, berlin)}},
		Issues: slices.Concat(team(400, steady), in("9",
			done(8, today.Add(-time.Minute)),
			dropped,
			open("1 Sized", teams(13)),
			open("2 Guess", workload.Size{Points: 5, Source: workload.SilentBot, Chances: &chances}),
			open("3 Blank", workload.Size{}),
			restricted,
			filedLater,
		)),
	}
	f := answer(t, records, forecast.Request{At: today.In(berlin)})
	sameAmount := ofPoints(t, team(400, steady), f.Remaining)
	for got, want := range map[string]string{
		f.Headline(): "About 21.1 points left. Likely by 18 January, and 85% sure by 12 February. " +
			"The due date, 15 January, has a 43% chance.",
		f.Focus():            "If you did nothing else and added nothing: 15 January.",
		f.Promise():          "The team has had too few milestones to show how often such an 85% date holds.",
		sameAmount.Promise(): "Of 12 such 85% dates in the past, 12 held.",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if len(f.Open) != 3 || *f.Open[0].Chance <= *f.Open[2].Chance || *f.Open[2].Chance != *f.DueChance ||
		f.Open[1].Points != 0 {
		t.Errorf("the open issues are %+v", f.Open)
	}
	var listed []string
	for _, row := range f.List {
		listed = append(listed, fmt.Sprintf("%s: %s: %v", row.Title, row.StateAndRemark(), row.Adds))
	}
	want := []string{
		"Done: dropped: 0",
		"1 Sized: open: 13",
		"3 Blank: open, unsized, counted as 2.1: 2.1",
		"Done: done: 8",
		"1 issue: open, restricted: 1",
		"1 issue: open, with a silent estimate: 5",
	}
	if diff := cmp.Diff(want, listed); diff != "" || f.Total != 29.1 {
		t.Errorf("the total is %v, and the list differs: %s", f.Total, diff)
	}
}

func TestWhatATeamUsuallyFinishes(t *testing.T) {
	records := workload.Records{
		Milestones: []workload.Milestone{{ID: "late", Name: "Overdue", Due: day(-3)}},
		Issues:     in("late", done(2, day(-1)), open("Left", teams(27))),
	}
	for i, finished := range []points.Given{31, 48, 40, 20, 60} {
		id := fmt.Sprint(i)
		ended := day(-14 * (i + 1))
		records.Milestones = append(
			records.Milestones,
			workload.Milestone{ID: id, Name: id, Closed: true, ClosedAt: ended},
		)
		records.Issues = append(
			records.Issues,
			in(id, done(finished, ended), open("Leftover", teams(5)), done(5, day(-1)))...)
	}
	f := answer(t, records, forecast.Request{})
	if got, want := f.Capacity(), "You usually finish 31 to 48 in a sprint. This one holds 29."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	more := answer(t, records, forecast.Request{Milestone: "Overdue", Points: 20})
	if !strings.HasSuffix(more.Capacity(), "With what you added, this one would hold 49.") || more.List[2].Adds != 20 {
		t.Errorf("with 20 more points:\n%s", more.Markdown())
	}
	if len(f.Velocity.Sprints) != 5 {
		t.Errorf("the finished sprints are %+v", f.Velocity.Sprints)
	}
}

func TestWorkThatIsCountedOutsideTheSprintIsNamed(t *testing.T) {
	split := open("Split", teams(13))
	split.ChildIDs = []string{"Part"}
	split.Level = workload.Epic
	records := workload.Records{
		Issues:     append(in("1", split), open("Part", teams(8))),
		Milestones: []workload.Milestone{{ID: "1", Name: "Now"}},
	}
	text := answer(t, records, forecast.Request{Milestone: "Now"}).Markdown()
	for _, want := range []string{"Nothing is counted as left, but it has 1 open issue.", "outside this sprint"} {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func TestACleanUpChangesNoDate(t *testing.T) {
	finished := team(200, steady)
	plain := ofPoints(t, finished, 80)
	for range 40 {
		old := done(8, day(-3))
		old.Created = day(-400)
		finished = append(finished, old)
	}
	f := ofPoints(t, finished, 80)
	if f.Finish != plain.Finish || !strings.Contains(f.Markdown(), "On 1 January, 40 old issues were closed at once.") {
		t.Errorf("without it the dates are %+v, and with it:\n%s", plain.Finish, f.Markdown())
	}
}

func TestAnOddPaceGetsANote(t *testing.T) {
	burst := team(20, steady)
	for range 30 {
		burst = append(burst, done(3, day(-3)))
	}
	for want, finished := range map[string][]*workload.Issue{
		"closed on one day, 1 January.":              burst,
		"Nothing has been finished since 4 December": team(200, steady)[30:],
	} {
		if notes := strings.Join(ofPoints(t, finished, 20).Notes, " "); !strings.Contains(notes, want) {
			t.Errorf("want %q in %q", want, notes)
		}
	}
	notes := ofPoints(t, team(200, steady), 20).Notes
	if len(notes) != 1 || !strings.HasPrefix(notes[0], "No milestone is included.") {
		t.Errorf("a steady team gets the notes %q", notes)
	}
}

func TestAnOldExportIsNoIdleTime(t *testing.T) {
	finished := team(200, steady)
	fresh := ofPoints(t, finished, 80)
	for _, weeks := range []int{5, 300} {
		later := day(7 * weeks)
		records := workload.Records{Issues: finished, Exported: day(-1)}
		f := answer(t, records, forecast.Request{Points: 80, At: later})
		if f.Pace != 14 || f.Finish.P85.Sub(f.At.Time) != fresh.Finish.P85.Sub(fresh.At.Time) {
			t.Errorf("%d weeks later, the pace is %v, and the dates are %+v", weeks, f.Pace, f.Finish)
		}
		if diff := cmp.Diff(fresh.Velocity.Weeks, f.Velocity.Weeks); diff != "" {
			t.Error(diff)
		}
		if !strings.Contains(f.Markdown(), "The history file ends on 3 January") {
			t.Errorf("the notes are %q", f.Notes)
		}
	}
}

func TestAListOfClosedIssuesIsCompleteUntilTheDayThatIsAskedAbout(t *testing.T) {
	closed := team(200, steady)
	for _, test := range []struct {
		name    string
		issues  []*workload.Issue
		at      time.Time
		isPause bool
	}{
		{"closed issues, and a day", closed, day(35), true},
		{"closed issues, and no day", closed, time.Time{}, false},
		{"an open issue too", append(team(200, steady), open("Next", teams(3))), day(35), false},
	} {
		records := workload.Records{Issues: test.issues, Exported: day(-1)}
		f, err := forecast.FromFile(records, "", forecast.Request{Points: 80, At: test.at}, noSettings, day(35))
		testbed.Check(t, err)
		if isPause := f.Pace < 14; isPause != test.isPause ||
			!strings.Contains(f.Markdown(), "file ends on 3 January") {
			t.Errorf("%s: the pace is %v, with the notes %q", test.name, f.Pace, f.Notes)
		}
	}
}

func TestATeamWithoutPointsIsToldOfIssues(t *testing.T) {
	issues := slices.Concat(team(200, steady), in("1", open("A", teams(0)), open("B", teams(0))))
	for _, issue := range issues {
		issue.Size = workload.Size{}
	}
	f := answer(
		t,
		workload.Records{Issues: issues, Milestones: []workload.Milestone{{ID: "1", Name: "Now"}}},
		forecast.Request{},
	)
	const want = "## Forecast for Now\n\n2 issues left. Likely by "
	text := f.Markdown()
	if f.Unit != workload.Issues || f.Pace != 7 || !strings.HasPrefix(text, want) ||
		!strings.Contains(text, "counted in issues") {
		t.Errorf("the pace is %v %s:\n%s", f.Pace, f.Unit, text)
	}
}

func TestAFileLendsNoTeamAnothersPace(t *testing.T) {
	var records workload.Records
	for project, size := range map[string]float64{"Web": 1, "Apps": 4} {
		issues := slices.Concat(
			team(100, func(int) float64 { return size }),
			in("own", open("Own", teams(3))),
			in("shared", open("Shared", teams(5))),
		)
		for _, issue := range issues {
			issue.Project = project
		}
		records.Issues = append(records.Issues, issues...)
		records.Milestones = append(records.Milestones,
			workload.Milestone{Project: project, ID: "own", Name: project + " 6"},
			workload.Milestone{Project: project, ID: "shared", Name: "Release"})
	}
	for _, test := range []struct {
		project, milestone string
		remaining, pace    float64
		note               string
	}{
		{"", "Web 6", 3, 7, `are for "Web" alone`},
		{"", "Release", 10, 35, "add up 2 projects"},
		{"apps", "Release", 5, 28, "usual teams"},
	} {
		f, err := forecast.FromFile(
			records,
			test.project,
			forecast.Request{Milestone: test.milestone},
			noSettings,
			today,
		)
		testbed.Check(t, err)
		if f.Remaining != test.remaining || f.Pace != test.pace ||
			!strings.Contains(f.Notes[len(f.Notes)-1], test.note) {
			t.Errorf("%+v: %v are left at %v a week, with the notes %q", test, f.Remaining, f.Pace, f.Notes)
		}
	}
	_, err := forecast.FromFile(records, "Ops", forecast.Request{}, noSettings, today)
	if err == nil || !strings.Contains(err.Error(), `"Apps", "Web"`) {
		t.Errorf("of an unknown project: %v", err)
	}
}

func TestAnExportOfAFinishedSprintIsAboutThatSprint(t *testing.T) {
	for _, isClosed := range []bool{true, false} {
		records := workload.Records{
			Issues: slices.Concat(in("1", done(3, day(-20))), in("2", done(54, day(-2)))),
			Milestones: []workload.Milestone{
				{ID: "1", Name: "Sprint 1", Due: day(-15), Closed: isClosed},
				{ID: "2", Name: "Sprint 2", Due: day(-1), Closed: isClosed},
			},
		}
		f, err := forecast.FromFile(records, "", forecast.Request{}, noSettings, today)
		testbed.Check(t, err)
		if f.Milestone != "Sprint 2" || f.Done != 54 || f.Headline() != "Nothing is left." {
			t.Errorf("closed is %v, and the forecast is:\n%s", isClosed, f.Markdown())
		}
	}
}

func TestWhatASizeTakes(t *testing.T) {
	var issues []*workload.Issue
	for _, hours := range []int{3, 4, 5, 40, 0} {
		issue := done(3, today)
		issue.Tracked = time.Duration(hours) * time.Hour
		issues = append(issues, issue)
	}
	want := forecast.Sizes{
		Tracked:  true,
		Typical:  []forecast.SizeTime{{Points: 3, Issues: 4, Hours: 5}},
		Furthest: []forecast.Outlier{{Title: "Done", Points: 3, Hours: 40, Typical: 5}},
	}
	work := workload.Count(workload.Records{Issues: issues}, today)
	if diff := cmp.Diff(want, forecast.SizesOf(forecast.TimedIssues(work))); diff != "" {
		t.Error(diff)
	}
}
