package forecast_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pointbot/estimator/points"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/test/testbed"
)

var today = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)

// team finishes some points on each of the days before today.
func team(days int, points func(ago int) float64) (finished []forecast.Finished) {
	for ago := 1; ago <= days; ago++ {
		finished = append(finished, forecast.Finished{At: today.AddDate(0, 0, -ago), Points: points(ago)})
	}
	return finished
}

func steady(int) float64 { return 2 }

func TestTooLittleHistoryGivesNoDate(t *testing.T) {
	for name, finished := range map[string][]forecast.Finished{
		"none":                nil,
		"five weeks":          team(35, steady),
		"a team that stopped": team(300, func(ago int) float64 { return float64(ago / 70) }),
	} {
		var out strings.Builder
		f := forecast.Make(forecast.Question{At: today, Finished: finished, Points: 20})
		testbed.Check(t, f.Write(&out, "json"))
		if !strings.Contains(out.String(), `"p85": null`) || !strings.Contains(out.String(), "too little history") {
			t.Errorf("%s: %s", name, &out)
		}
	}
}

func TestATeamsOwnPastSetsTheRange(t *testing.T) {
	width := func(points func(int) float64) time.Duration {
		finish := forecast.Make(forecast.Question{At: today, Finished: team(700, points), Points: 56}).Finish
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
		in := func(unit float64) forecast.Forecast {
			random := rand.New(rand.NewPCG(seed, 0))
			finished := team(400, func(int) float64 { return unit * float64(random.IntN(6)) })
			return forecast.Make(forecast.Question{At: today, Points: unit * work, Finished: finished})
		}
		f, fourfold := in(1), in(4)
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
	day := func(n int) time.Time { return today.AddDate(0, 0, n) }
	guess := points.NewChances(points.Scale{}, []float64{0, 0, 0.2, 0.6, 0.2})
	q := forecast.Question{
		At:       today.In(berlin),
		Finished: team(400, steady),
		Usual:    points.Usage{2: 1, 4: 1},
		Past: []forecast.Sprint{{
			ID:   "9",
			Name: "Now",
			Due:  time.Date(2027, 1, 16, 0, 0, 0, 0, berlin),
			Issues: []forecast.Issue{
				{Title: "Done", Points: 8, Closed: day(-1)},
				{Title: "Dropped", Points: 21, Closed: day(-1), Dropped: true},
				{Title: "Sized", Points: 13},
				{Title: "Guessed", Points: 5, Guess: guess, Unseen: true},
				{Title: "Unsized"},
				{Title: "Filed later", Points: 21, Created: day(1)},
			},
		}},
	}
	for i, done := range []points.Given{31, 48, 40, 20, 60} {
		q.Past = append(q.Past, forecast.Sprint{
			ID:     fmt.Sprint(i),
			Name:   "Past",
			Ended:  day(-14 * (i + 1)),
			Issues: []forecast.Issue{{Points: done, Closed: day(-100)}, {Points: 5}, {Points: 5, Closed: day(-1)}},
		})
	}
	forecast.Order(q.Past, q.At)
	testbed.Check(t, q.Choose("", 0))
	f := forecast.Make(q)
	for got, want := range map[string]string{
		f.Headline(): "About 21 points left. Half the time by 15 January, 85% by 20 January. The due date, 15 January, has a 55% chance.",
		f.Capacity(): "You usually finish 31 to 48 in a sprint. This one holds 29.",
		f.Promise():  "Of 12 such 85% dates in the past, 12 held.",
	} {
		if !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if len(f.Open) != 3 || *f.Open[0].Chance <= *f.Open[2].Chance || *f.Open[2].Chance != *f.DueChance ||
		f.Open[1].Points != 0 {
		t.Errorf("the list is %+v", f.Open)
	}
	err = q.Choose("past", 0)
	if !errors.Is(err, forecast.ErrNoSprint) || !strings.Contains(err.Error(), "id:0") || q.Choose("id:3", 0) != nil {
		t.Errorf("of a name that five have: %v", err)
	}
}

func TestWhatASizeTakes(t *testing.T) {
	var issues []forecast.Issue
	for _, hours := range []int{3, 4, 5, 40, 0} {
		tracked := time.Duration(hours) * time.Hour
		issues = append(issues, forecast.Issue{Title: "An issue", Points: 3, Closed: today, Tracked: tracked})
	}
	want := forecast.Sizes{
		Tracked:  true,
		Typical:  []forecast.SizeTime{{Points: 3, Issues: 4, Hours: 5}},
		Furthest: []forecast.Outlier{{Title: "An issue", Points: 3, Hours: 40, Typical: 5}},
	}
	if diff := cmp.Diff(want, forecast.SizesOf(issues)); diff != "" {
		t.Error(diff)
	}
}
