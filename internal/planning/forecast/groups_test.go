package forecast_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pointbot/estimator/points"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// release makes up a team that has finished 15 points in each of some weeks until today, which is a Monday.
type release struct {
	weeks int
	// The release gets `gets` of those points, grows by `grows` a week, and has `left` today.
	gets, grows, left int
}

// records returns issues of one point. Those of the release are in the milestone "Release", have the label "release", and
// are children of the epic "E".
func (r release) records() workload.Records {
	start := day(-7*r.weeks - 3)
	var inRelease, others []*workload.Issue
	for week := range r.weeks {
		for i := range 15 {
			issue := done(1, day(7*(week-r.weeks)+i%5))
			if i < r.gets {
				inRelease = append(inRelease, issue)
			} else {
				others = append(others, issue)
			}
		}
	}
	for i := range r.left {
		inRelease = append(inRelease, open(fmt.Sprint("R-", i), teams(1)))
	}
	for i, issue := range slices.Backward(inRelease) {
		issue.Created = start
		if fromEnd := len(inRelease) - 1 - i; fromEnd < r.grows*r.weeks {
			issue.Created = day(-7*(fromEnd/r.grows) - 5)
		}
		issue.SprintID = "1"
		issue.ParentID = "E"
		issue.Labels = []string{"release"}
	}
	epic := &workload.Issue{ID: "E", Key: "E", Title: "Checkout", Level: workload.Epic, Created: start}
	return workload.Records{
		Issues:     slices.Concat(inRelease, others, []*workload.Issue{epic}),
		Milestones: []workload.Milestone{{ID: "1", Name: "Release", Due: day(7 * 8)}},
	}
}

var steadyRelease = release{weeks: 20, gets: 5, left: 60}

var waysToName = map[string]forecast.Request{
	"milestone": {Milestone: "release"},
	"epic":      {Epic: "e"},
	"label":     {Label: "Release"},
}

// daysTo counts today as the first day.
func daysTo(date forecast.Date) int { return int(date.Sub(forecast.DateOf(today).Time).Hours()/24) + 1 }

func checkDays(t *testing.T, what string, date forecast.Date, fewest, most int) {
	t.Helper()
	if days := daysTo(date); days < fewest || days > most {
		t.Errorf("%s is %q, in %d days, want %d to %d", what, date, days, fewest, most)
	}
}

func checkHolds(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func TestASteadyReleaseGetsTheAnswerOfArithmetic(t *testing.T) {
	for kind, request := range waysToName {
		f := answer(t, steadyRelease.records(), request)
		checkDays(t, kind+"'s likely date", f.Finish.P50, 7*11, 7*14)
		checkDays(t, kind+"'s 85% date", f.Finish.P85, 7*12, 7*17)
		checkDays(t, kind+"'s focused date", f.FinishIfFocused.P50, 25, 33)
		if f.Pace != 15 || f.Share != 0.33 || f.Growth != 0 || f.Remaining != 60 {
			t.Errorf("the %s has %+v", kind, f.Outlook)
		}
		checkHolds(t, f.Focus(), "It gets a third of your pace. If you did nothing else and added nothing: ")
	}
}

func TestGrowthDelaysARelease(t *testing.T) {
	for kind, request := range waysToName {
		f := answer(t, release{weeks: 20, gets: 5, grows: 3, left: 60}.records(), request)
		checkDays(t, kind+"'s likely date", f.Finish.P50, 7*28, 7*35)
		checkHolds(t, f.Focus(), "It grows by 3 points a week.")
		if kind == "milestone" && (*f.DueChance > 0.01 || f.Risk() != forecast.AtRisk) {
			t.Errorf("a due date in eight weeks has a chance of %v", *f.DueChance)
		}
	}
}

func TestWorkThatGrowsAsFastAsItIsDoneGetsNoDate(t *testing.T) {
	for _, r := range []release{{20, 5, 5, 60}, {20, 5, 8, 200}, {8, 5, 5, 60}} {
		f := answer(t, r.records(), waysToName["milestone"])
		if !f.IsEndless || f.Finish != (forecast.Finish{}) || f.FinishIfFocused.P50.IsZero() || *f.DueChance != 0 {
			t.Errorf("%+v gives %+v", r, f.Outlook)
		}
		checkHolds(t, f.Markdown(), "grows as fast as it is done", "the team finishes 5 points of it")
	}
}

func TestOneLargeAdditionIsNoGrowth(t *testing.T) {
	records := steadyRelease.records()
	for _, issue := range records.Issues {
		if issue.State == workload.Open {
			issue.Created = day(-10)
		}
	}
	f := answer(t, records, waysToName["milestone"])
	if plain := answer(t, steadyRelease.records(), waysToName["milestone"]); f.Growth != 0 || f.Finish != plain.Finish {
		t.Errorf("got %+v, want %+v", f.Outlook, plain.Outlook)
	}
}

func TestAllOpenWorkHasTheWholePaceAndGrowsByEveryNewIssue(t *testing.T) {
	// The ten points outside the release are opened in the week in which they are finished.
	f := answer(t, steadyRelease.records(), forecast.Request{All: true})
	if f.Share != 1 || f.Growth != 10 || f.Remaining != 60 {
		t.Errorf("got %+v", f.Outlook)
	}
	checkDays(t, "the likely date", f.Finish.P50, 7*11, 7*14)
	if finished := f.List[0]; finished.Title != "300 issues" || finished.Adds != 300 || len(f.List) != 62 {
		t.Errorf("the list has %d rows, and starts with %+v", len(f.List), finished)
	}
}

func TestWhatIf(t *testing.T) {
	records := steadyRelease.records()
	var thirty []string
	for i := range 30 {
		thirty = append(thirty, fmt.Sprint("r-", i))
	}
	for name, test := range map[string]struct {
		request   forecast.Request
		remaining float64
		weeks     int
	}{
		"more points":       {forecast.Request{Epic: "E", Points: 30}, 90, 18},
		"fewer issues":      {forecast.Request{Epic: "E", Without: append(thirty, "R-0")}, 30, 6},
		"twice the share":   {forecast.Request{Epic: "E", Share: 2.0 / 3}, 60, 6},
		"points at a share": {forecast.Request{Points: 30, Share: 0.2}, 30, 10},
	} {
		f := answer(t, records, test.request)
		checkDays(t, name, f.Finish.P50, 7*test.weeks-3, 8*test.weeks)
		var listed points.Given
		for _, row := range f.List {
			listed += row.Adds
		}
		if f.Remaining != test.remaining || (f.Kind != "" && float64(listed) != f.Total) {
			t.Errorf("%s: %v are left of %v, and %v are listed", name, f.Remaining, f.Total, listed)
		}
	}
}

func TestAQuestionThatCannotBeAnsweredSaysWhy(t *testing.T) {
	forecaster := forecast.New(workload.Count(steadyRelease.records(), today), forecast.Team{})
	for want, request := range map[string]forecast.Request{
		"at least 0.001":                       {Share: 1e-200},
		"at most 500 issues":                   {Epic: "E", Without: make([]string, 501)},
		"only one of":                          {Epic: "E", All: true},
		"at most 1":                            {Share: 60},
		"name their milestone":                 {Points: 5, Without: []string{"R-1"}},
		`has no issue "R-99"`:                  {Epic: "E", Without: []string{"R-99"}},
		`epic as "F". There are: "E Checkout"`: {Epic: "F"},
		"has no children":                      {Epic: "R-1"},
		`There are: "release"`:                 {Label: "bug"},
	} {
		if _, err := forecaster.Ask(request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", request, err, want)
		}
	}
}

// sprints makes up a team that has finished each of twelve two-week sprints in time, and has planned some more. Each has
// ten issues of three points. closedOn gives the day of its sprint on which each issue is closed.
func sprints(planned int, closedOn func(issue int) int) workload.Records {
	var records workload.Records
	for n := range 12 + planned {
		start := 14 * (n - 12)
		id := fmt.Sprint(n + 1)
		milestone := workload.Milestone{ID: id, Name: "Sprint " + id, Due: day(start + 11), Closed: n < 12}
		records.Milestones = append(records.Milestones, milestone)
		for i := range 10 {
			issue := open(fmt.Sprint(id, "-", i), teams(3))
			if milestone.Closed {
				issue = done(3, day(start+closedOn(i)))
			}
			issue.Created = day(min(start, 0) - 3)
			records.Issues = append(records.Issues, in(id, issue)...)
		}
	}
	return records
}

func oneEachWorkingDay(issue int) int { return issue + 2*(issue/5) }

func TestASteadyTeamsNextSprintTakesASprint(t *testing.T) {
	for name, closedOn := range map[string]func(int) int{
		"one a day":           oneEachWorkingDay,
		"in the second week":  func(issue int) int { return 7 + issue/2 },
		"on Fridays":          func(issue int) int { return 4 + 7*(issue/5) },
		"all on the last day": func(int) int { return 11 },
	} {
		f := answer(t, sprints(1, closedOn), forecast.Request{})
		checkDays(t, name+": the likely date", f.Finish.P50, 10, 20)
		checkDays(t, name+": the 85% date", f.Finish.P85, 12, 20)
		if f.Record.Dates < 5 || f.Record.Held != f.Record.Dates {
			t.Errorf("%s: the record is %+v", name, f.Record)
		}
		checkHolds(t, f.Markdown(), "for the team's other milestones", "how long the team's other milestones took")
	}
}

func TestASprintWaitsForThoseBeforeIt(t *testing.T) {
	records := sprints(3, oneEachWorkingDay)
	third := forecast.Request{Milestone: "Sprint 15"}
	f := answer(t, records, third)
	checkDays(t, "the third sprint", f.Finish.P50, 38, 47)
	checkDays(t, "the same with full focus", f.FinishIfFocused.P50, 10, 20)
	checkHolds(t, f.Focus(), "It comes after 2 other milestones.")

	isFirstsWork := func(issue *workload.Issue) bool { return issue.SprintID == "13" && issue.ID != "13-0" }
	light := records
	light.Issues = slices.DeleteFunc(slices.Clone(records.Issues), isFirstsWork)
	checkDays(t, "after a light sprint, which lasts until it is due", answer(t, light, third).Finish.P50, 38, 47)

	heavy := records
	heavy.Issues = append(slices.Clone(records.Issues), in("13", open("Huge", teams(60)))...)
	checkDays(t, "after a sprint of six weeks' work", answer(t, heavy, third).Finish.P50, 66, 75)

	for i := range records.Milestones {
		records.Milestones[i].Due = time.Time{}
	}
	checkDays(t, "without due dates", answer(t, records, third).Finish.P50, 38, 47)
}

func TestADueDateNeverSaysWhenWorkWillEnd(t *testing.T) {
	for name, records := range map[string]workload.Records{
		"a release": steadyRelease.records(),
		"a sprint":  sprints(1, oneEachWorkingDay),
	} {
		want := answer(t, records, forecast.Request{}).Finish
		for _, due := range []time.Time{{}, day(-5), day(2), day(400)} {
			last := &records.Milestones[len(records.Milestones)-1]
			last.Due = due
			if got := answer(t, records, forecast.Request{Milestone: last.Name}).Finish; got != want {
				t.Errorf("%s that is due on %v gets %v, want %v", name, due, got, want)
			}
		}
	}
}

func TestCarryingWorkOverDoesNotCountAsFinishingIt(t *testing.T) {
	records := sprints(1, oneEachWorkingDay)
	// Each sprint also held twice as much again, which was taken out on its last day.
	for n := range 12 {
		start := 14 * (n - 12)
		carried := open(fmt.Sprint("Carried ", n), teams(60))
		carried.Created = day(start - 3)
		carried.Past.SprintIDs = []workload.Earlier[string]{{Value: fmt.Sprint(n + 1), Until: day(start + 11)}}
		records.Issues = append(records.Issues, carried)
	}
	records.Issues = append(records.Issues, in("13", open("Too much", teams(60)))...)
	f := answer(t, records, forecast.Request{})
	checkDays(t, "the likely date", f.Finish.P50, 38, 50)
}

// epics makes up a team that finishes two points a day. It has had eight epics of ten points, which took some days each,
// and has not begun the ninth.
func epics(days int) workload.Records {
	records := workload.Records{Issues: team(700, steady)}
	for n := range 9 {
		start := -600 + 60*n
		for i := range 5 {
			issue := open(fmt.Sprint(n, "-", i), teams(2))
			if n < 8 {
				issue = done(2, day(start+i*days/4))
			}
			issue.Created = day(start - 1)
			issue.Epic = fmt.Sprint("Epic ", n+1)
			records.Issues = append(records.Issues, issue)
		}
	}
	return records
}

func TestAnEpicLearnsFromTheTeamsEarlierOnes(t *testing.T) {
	ninth := forecast.Request{Epic: "epic 9"}
	checkDays(t, "after quick epics", answer(t, epics(8), ninth).Finish.P50, 7, 14)
	checkDays(t, "after slow epics", answer(t, epics(100), ninth).Finish.P50, 60, 120)

	first := epics(8)
	first.Issues = slices.DeleteFunc(first.Issues, func(issue *workload.Issue) bool {
		return issue.Epic != "" && issue.Epic != "Epic 9"
	})
	f := answer(t, first, ninth)
	checkDays(t, "a team's first epic", f.Finish.P50, 30, 60)
	checkHolds(t, f.Markdown(), "usual teams", "too few epics")
}

func TestTheTwoAnswersAreInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		records := workload.Records{Issues: team(200, func(int) float64 { return float64(random.IntN(4)) })}
		records.Issues = append(records.Issues, open("Left", teams(5)))
		for _, issue := range records.Issues {
			if issue.State == workload.Open || random.IntN(8) == 0 {
				issue.Epic = "Ours"
				issue.Created = issue.Created.AddDate(0, 0, -random.IntN(200))
			} else if random.IntN(2) == 0 {
				issue.Epic = fmt.Sprint(issue.Closed.Month())
			}
		}
		f := answer(t, records, forecast.Request{Epic: "Ours"})
		more := answer(t, records, forecast.Request{Epic: "Ours", Points: 20})
		if f.IsEndless || more.Finish.P95.IsZero() {
			return
		}
		for _, dates := range [][]forecast.Date{
			{f.At, f.Finish.P50, f.Finish.P85, f.Finish.P95},
			{f.FinishIfFocused.P50, f.Finish.P50, more.Finish.P50},
			{f.FinishIfFocused.P85, f.Finish.P85},
		} {
			if !slices.IsSortedFunc(dates, func(a, b forecast.Date) int { return a.Compare(b.Time) }) {
				t.Fatalf("%v are out of order", dates)
			}
		}
	})
}

func TestARestrictedIssueCannotBeLeftOut(t *testing.T) {
	parent := open("Parent", workload.Size{})
	secret := open("Secret", teams(8))
	secret.Title = ""
	parent.ChildIDs = []string{"Secret", "Plain"}
	records := workload.Records{Issues: []*workload.Issue{parent, secret, open("Plain", teams(3))}}
	f := answer(t, records, forecast.Request{All: true, Without: []string{"Parent"}})
	if f.Remaining != 8 || !strings.Contains(f.Markdown(), "Restricted children cannot be left out") {
		t.Errorf("%v are left, with the notes %q", f.Remaining, f.Notes)
	}
}

func TestTheFirstIssuesOfAListDoNotWaitForItsStragglers(t *testing.T) {
	epic := &workload.Issue{ID: "E", Key: "E", Title: "Checkout", Level: workload.Epic, Due: day(21)}
	records := workload.Records{Issues: append(team(200, steady), epic)}
	for i := range 10 {
		child := open(fmt.Sprint(i), teams(1))
		child.ParentID = "E"
		records.Issues = append(records.Issues, child)
	}
	f := answer(t, records, forecast.Request{Epic: "E"})
	if first, last := *f.Open[0].Chance, *f.Open[9].Chance; first < 0.9 || last != *f.DueChance || last > 0.5 {
		t.Errorf("the first issue has a chance of %v, and the last of %v", first, last)
	}
}
