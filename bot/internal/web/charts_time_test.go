package web

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pointbot/bot/internal/store"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// day returns the date that is some days after 1 March 2027, which is today in these tests.
func day(days int) forecast.Date {
	return forecast.Date{Time: time.Date(2027, time.March, 1+days, 0, 0, 0, 0, time.UTC)}
}

func outlookOn(at, likely, sure int) store.DailyOutlook {
	finish := forecast.Finish{P50: day(likely), P85: day(sure)}
	return store.DailyOutlook{Outlook: forecast.Outlook{At: day(at), Finish: finish}}
}

// growing returns the forecast of a group that had 10 points twenty days ago, and has had 20 for ten days. 5 are done.
func growing(finish forecast.Finish, due forecast.Date) forecast.Forecast {
	return forecast.Forecast{
		Outlook: forecast.Outlook{
			At: day(0), Unit: workload.Points, Done: 5, Remaining: 15, Total: 20, Finish: finish, Due: due,
		},
		BurnUp: []forecast.BurnUpDay{
			{Date: day(-20), Total: 10},
			{Date: day(-10), Total: 20},
			{Date: day(0), Points: 5, Total: 20},
		},
	}
}

func TestABurnUpsTotalMoves(t *testing.T) {
	chart := newBurnUpChart(growing(forecast.Finish{P50: day(10), P85: day(20)}, day(12)))
	got := []string{chart.Total, chart.Done, chart.Range, chart.Summary, chart.Outside}
	want := []string{
		"0,50 25,50 25,0 100,0 ",
		"0,100 50,100 50,75 50,75 ",
		"50,75 75,0 100,0 ",
		"Done: 5 of 20 points. On 9 February the total was 10. Likely by 11 March, and 85% sure by 21 March. " +
			"Due on 13 March.",
		"",
	}
	if !slices.Equal(got, want) || chart.Due.X != 80 {
		t.Errorf("got %q and the due date at %v, want %q and 80", got, chart.Due.X, want)
	}
}

func TestABurnUpNamesTheDatesThatAreYearsAway(t *testing.T) {
	chart := newBurnUpChart(growing(forecast.Finish{P50: day(730), P85: day(1095)}, day(2000)))
	const outside = "Outside the chart: due on 21 August 2032, likely by 28 February 2029, 85% sure by 28 February 2030."
	// After one of the two years until the likely date, half of what is left is done.
	if chart.Outside != outside || chart.Due != nil || chart.Likely != "5.2,75 100,37.5 " {
		t.Errorf("got %+v", chart)
	}
}

func TestTheDateChartHasGapsAndMarksWhatWasWorkedOutAfterwards(t *testing.T) {
	days := []store.DailyOutlook{
		outlookOn(-20, 10, 20),
		outlookOn(-15, 10, 3000),
		{Outlook: forecast.Outlook{At: day(-10), IsEndless: true}},
		outlookOn(0, 20, 30),
	}
	days[0].IsAfterwards = true
	days[1].IsAfterwards = true
	days[3].Due = day(4000)
	chart := newDateChart(days)
	if len(chart.Runs) != 2 || chart.Runs[0].EndX != 25 || !strings.HasPrefix(chart.Runs[1].Likely, "100,") {
		t.Errorf("the runs are %+v, want one before the gap and one after it", chart.Runs)
	}
	if !slices.Equal(chart.Afterwards, []shade{{X: 0, Width: 30}}) || len(chart.Due) > 0 {
		t.Errorf("the shade is %v, and the due date's line %q", chart.Afterwards, chart.Due)
	}
	for _, note := range []string{"worked out afterwards", "A gap", "upper edge", "due on 11 February 2038"} {
		if !strings.Contains(strings.Join(chart.Notes, " "), note) {
			t.Errorf("the notes %q lack %q", chart.Notes, note)
		}
	}
	table := []dateRow{
		{Day: "1 March", Likely: "21 March", Sure: "31 March"},
		{Day: "19 February", Likely: "no date", Sure: "no date"},
		{Day: "9 February", Likely: "11 March", Sure: "21 March", IsAfterwards: true},
	}
	if !slices.Equal(chart.Table, table) {
		t.Errorf("the table is %v, want %v", chart.Table, table)
	}
	if newDateChart(days[3:]) != nil {
		t.Error("one day makes a chart")
	}
}

func TestTheDateChartsAxisIsTheSameWhereTheClocksSkipMidnight(t *testing.T) {
	// Paraguay skipped the midnight that starts 1 October 2023.
	asuncion, err := time.LoadLocation("America/Asuncion")
	if err != nil {
		t.Fatal(err)
	}
	ticksIn := func(zone *time.Location, daysAhead int) []tick {
		today := forecast.DateOf(time.Date(2023, time.September, 20, 12, 0, 0, 0, zone))
		finish := forecast.Finish{P50: today.AddDays(5), P85: today.AddDays(daysAhead)}
		return newDateChart([]store.DailyOutlook{
			{Outlook: forecast.Outlook{At: today.AddDays(-1), Finish: finish}},
			{Outlook: forecast.Outlook{At: today, Finish: finish}},
		}).Ticks
	}
	for daysAhead := 6; daysAhead < 200; daysAhead++ {
		got, want := ticksIn(asuncion, daysAhead), ticksIn(time.UTC, daysAhead)
		if !slices.Equal(got, want) {
			t.Fatalf("with a date %d days ahead, the ticks are %v, want %v", daysAhead, got, want)
		}
	}
}

// drawOutlook returns an outlook whose dates may be near, years away or missing.
func drawOutlook(t *rapid.T, at int) forecast.Outlook {
	days := rapid.OneOf(rapid.IntRange(0, 30), rapid.IntRange(0, 1800))
	likely := at + days.Draw(t, "likely")
	finishes := []forecast.Finish{{P50: day(likely), P85: day(likely + days.Draw(t, "sure"))}, {P50: day(likely)}, {}}
	dues := []forecast.Date{{}, day(days.Draw(t, "due")), day(-days.Draw(t, "overdue"))}
	return forecast.Outlook{
		At:     day(at),
		Finish: rapid.SampledFrom(finishes).Draw(t, "finish"),
		Due:    rapid.SampledFrom(dues).Draw(t, "due date"),
	}
}

func wantInsideChart(t *rapid.T, lines ...string) {
	for _, line := range lines {
		for number := range strings.FieldsSeq(strings.ReplaceAll(line, ",", " ")) {
			position, err := strconv.ParseFloat(number, 64)
			if isInside := position >= 0 && position <= 100; err != nil || !isInside {
				t.Fatalf("the line %q leaves the chart", line)
			}
		}
	}
}

func TestTheChartsHoldAnyDates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		today := drawOutlook(t, 0)
		answer := growing(today.Finish, today.Due)
		answer.BurnUp = answer.BurnUp[rapid.IntRange(0, 2).Draw(t, "first day"):]
		burnUp := newBurnUpChart(answer)
		wantInsideChart(t, burnUp.Done, burnUp.Total, burnUp.Range)

		days := []store.DailyOutlook{{Outlook: today}}
		for _, step := range rapid.SliceOfN(rapid.IntRange(1, 200), 1, 5).Draw(t, "steps") {
			at := days[0].At.DaysSince(day(0)) - step
			days = slices.Insert(days, 0, store.DailyOutlook{Outlook: drawOutlook(t, at)})
		}
		chart := newDateChart(days)
		if (chart != nil) != slices.ContainsFunc(days, hasDates) {
			t.Fatalf("the chart is %+v", chart)
		}
		if chart == nil {
			return
		}
		wantInsideChart(t, chart.Due...)
		for _, run := range chart.Runs {
			wantInsideChart(t, run.Range)
		}
		if len(chart.Ticks) < 2 || len(chart.Ticks) > axisSteps+2 {
			t.Fatalf("the axis has the ticks %v", chart.Ticks)
		}
	})
}

func TestTheDateChartSpeaksOfAGapOnlyIfItsLinesStop(t *testing.T) {
	undated := func(at int) store.DailyOutlook { return store.DailyOutlook{Outlook: forecast.Outlook{At: day(at)}} }
	for name, c := range map[string]struct {
		days []store.DailyOutlook
		want bool
	}{
		"no date at first": {[]store.DailyOutlook{undated(-14), outlookOn(-7, 10, 20), outlookOn(0, 10, 20)}, false},
		"no date today":    {[]store.DailyOutlook{outlookOn(-14, 10, 20), outlookOn(-7, 10, 20), undated(0)}, true},
	} {
		notes := newDateChart(c.days).Notes
		if got := strings.Contains(strings.Join(notes, " "), "A gap"); got != c.want {
			t.Errorf("%s: the notes are %q", name, notes)
		}
	}
}
