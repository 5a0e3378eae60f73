package forecast_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pointbot/estimator/points"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// moveOf returns how the date of the milestone "Release" has moved in some days.
func moveOf(t rapid.TB, records workload.Records, days int, level forecast.Level) forecast.Move {
	earlier := answer(t, records, forecast.Request{Milestone: "Release", At: day(-days)})
	work := workload.Count(records, today)
	group, err := work.FindGroup(workload.KindMilestone, "Release")
	if err != nil {
		t.Fatal(err)
	}
	return forecast.New(work, forecast.Team{}).Move(group, earlier.Outlook, level)
}

// The release gets 5 points a week, so 16 points take it about 22 days.
func TestAMoveIsExplainedByItsCauses(t *testing.T) {
	stayOpenLastWeek := func(issue *workload.Issue) {
		if closedLastWeek(issue) {
			issue.State = workload.Open
		}
	}
	for _, test := range []struct {
		added  []*workload.Issue
		change func(*workload.Issue)
		want   string
	}{
		{
			added:  in("1", open("More", teams(16))),
			change: func(*workload.Issue) {},
			want: "23 days later than a week ago: 16 points were added (26 days), " +
				"and 5 points were finished (3 days earlier).",
		},
		{
			change: func(issue *workload.Issue) {
				if issue.Key == "R-1" {
					issue.Past.Sizes = []workload.Earlier[workload.Size]{{Value: teams(11), Until: day(-2)}}
				}
			},
			want: "18 days earlier than a week ago: its estimates fell by 10 points (17 days), and 5 points were finished (1 day).",
		},
		{
			change: stayOpenLastWeek,
			want:   "32 days later than a week ago: the pace fell (16 days), and nothing was finished (16 days).",
		},
	} {
		records := steadyRelease.records()
		for _, issue := range records.Issues {
			test.change(issue)
		}
		records.Issues = append(records.Issues, test.added...)
		if got := moveOf(t, records, 7, forecast.Likely).Text(); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestADateThatHasNotMovedHasNoCause(t *testing.T) {
	if got := moveOf(
		t,
		steadyRelease.records(),
		0,
		forecast.Sure,
	).Text(); got != "The same as before today's changes." {
		t.Errorf("got %q", got)
	}
}

func TestAMoveNeverGivesAwayTheSizeOfARestrictedIssue(t *testing.T) {
	joined := in("1", open("", teams(16)))[0]
	left := open("", teams(16))
	left.Created = day(-200)
	left.Past.SprintIDs = []workload.Earlier[string]{{Value: "1", Until: day(-2)}}
	for want, restricted := range map[string]*workload.Issue{"work was added (": joined, "work was taken out (": left} {
		records := steadyRelease.records()
		records.Issues = append(records.Issues, restricted)
		checkHolds(t, moveOf(t, records, 7, forecast.Likely).Text(), want)
	}
}

func TestCausesAddUpToTheMove(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		records := release{weeks: 20, gets: 1 + random.IntN(14), grows: random.IntN(3), left: 60}.records()
		records.Issues = slices.DeleteFunc(records.Issues, func(*workload.Issue) bool { return random.IntN(3) == 0 })
		move := moveOf(t, records, 1+random.IntN(40), forecast.Sure)
		sum := 0
		for _, cause := range move.Causes {
			sum += cause.Days
		}
		if sum != move.Days {
			t.Fatalf("the causes add up to %d days: %s", sum, move.Text())
		}
	})
}

func TestHasMovedMuch(t *testing.T) {
	for _, test := range []struct {
		from, to int
		want     bool
	}{
		{10, 16, false},
		{10, 17, true},
		{100, 124, false},
		{100, 125, true},
		{100, 75, true},
		{-3, 4, true},
	} {
		from, to := forecast.DateOf(day(test.from)), forecast.DateOf(day(test.to))
		if got := forecast.HasMovedMuch(from, to, forecast.DateOf(today)); got != test.want {
			t.Errorf("%+v gives %v", test, got)
		}
	}
}

func TestABurnUpsTotalMoves(t *testing.T) {
	planned := func(issue *workload.Issue) *workload.Issue {
		issue.Created = day(-30)
		return issue
	}
	joined := planned(open("Joined", teams(5)))
	joined.Past.SprintIDs = []workload.Earlier[string]{{Value: "", Until: day(-4)}}
	left := planned(open("Left", teams(8)))
	left.Past.SprintIDs = []workload.Earlier[string]{{Value: "1", Until: day(-3)}}
	dropped := planned(done(2, day(-2)))
	dropped.State = workload.Dropped
	resized := planned(open("Resized", teams(13)))
	resized.Past.Sizes = []workload.Earlier[workload.Size]{{Until: day(-5)}, {Value: teams(3), Until: day(-1)}}

	records := workload.Records{
		Issues:     append(in("1", planned(done(1, day(-5))), joined, dropped, resized), left),
		Milestones: []workload.Milestone{{ID: "1", Name: "Now"}},
	}
	on := func(n int, done, total float64) forecast.BurnUpDay {
		return forecast.BurnUpDay{Date: forecast.DateOf(day(n)), Points: done, Total: total}
	}
	want := []forecast.BurnUpDay{
		on(-6, 0, 14), on(-5, 1, 14), on(-4, 1, 19), on(-3, 1, 11), on(-2, 1, 9), on(-1, 1, 19), on(0, 1, 19),
	}
	if diff := cmp.Diff(want, answer(t, records, forecast.Request{}).BurnUp); diff != "" {
		t.Error(diff)
	}
}

func TestABurnUpGivesNoSilentEstimateAway(t *testing.T) {
	issues := []*workload.Issue{done(1, day(-9))}
	for i, size := range []points.Given{8, 2, 13} {
		silent := open(size.String(), workload.Size{Points: size, Source: workload.SilentBot})
		silent.Created = day(-1 - i)
		issues = append(issues, silent)
	}
	issues[0].Created = day(-30)
	for _, totals := range answer(t, workload.Records{Issues: issues}, forecast.Request{All: true}).BurnUp {
		if totals.Total != 24 {
			t.Errorf("got %+v", totals)
		}
	}
}
