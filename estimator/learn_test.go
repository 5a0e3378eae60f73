package estimator_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/internal/test/testbed"
)

func TestATeamsOwnPointsOverruleTheModel(t *testing.T) {
	server := testbed.NewFakeOllama(t, testbed.Always(`{"points": 2}`))
	engine, err := estimator.New(estimator.Options{Model: "m", OllamaHost: server.URL})
	testbed.Check(t, err)
	for i, name := range []string{"billing", "orders", "users"} {
		engine.Learn(
			estimator.Example{
				Team:    "shop",
				StoryID: name,
				Story:   story.Story{Title: "Migrate the " + name + " database"},
				Points:  14,
				Private: i == 0,
			},
			estimator.Example{Team: "shop", Story: story.Story{Title: fmt.Sprint("Correct typo ", i)}, Points: 1},
		)
	}
	request := estimator.Request{
		Team:   "shop",
		Public: true,
		Story:  story.Story{Title: "Migrate the catalogue database"},
	}
	result := engine.Estimate(t.Context(), request)
	if result.Points.Int() != 13 || result.ModelPoints.Int() != 2 || len(result.Similar) != 2 ||
		result.Similar[0].Points != 14 {
		t.Errorf("got %+v", result)
	}
	prompt := fmt.Sprint(server.Requests()[0].Messages)
	if !strings.Contains(prompt, "orders database") || strings.Contains(prompt, "billing database") {
		t.Errorf("the prompt should show the public examples only:\n%s", prompt)
	}

	for _, id := range []string{"billing", "orders", "users"} {
		engine.Forget("shop", id)
	}
	if result := engine.Estimate(t.Context(), request); result.Points.Int() > 2 || result.Similar != nil {
		t.Errorf("after forgetting: got %+v", result)
	}
	request.Team = "other"
	if result := engine.Estimate(t.Context(), request); result.Points.Int() != 2 || result.Confidence != points.Medium {
		t.Errorf("another team: got %+v", result)
	}
}

func TestRecordScoresEachExampleFromEarlierOnes(t *testing.T) {
	engine, err := estimator.New(estimator.Options{Model: estimator.NoModel})
	testbed.Check(t, err)
	for i, given := range []points.Given{3, 3, 3, 3, 40} {
		engine.Learn(estimator.Example{Team: "shop", Story: story.Story{Title: fmt.Sprint("issue", i)}, Points: given})
	}
	got := engine.Record("shop")
	if got.Issues != 4 || math.Abs(got.MAE-37.0/4) > 1e-9 || got.MAE != got.MedianMAE ||
		math.Abs(got.Exact-0.75) > 1e-9 ||
		got.High.Issues != 0 {
		t.Errorf("got %+v", got)
	}
	if diff := cmp.Diff(estimator.Record{}, engine.Record("other")); diff != "" {
		t.Error(diff)
	}
}

func TestTotalRange(t *testing.T) {
	sure := estimator.Result{Distribution: points.Distribution{3: 1}}
	unsure := estimator.Result{Distribution: points.Distribution{2: 0.5, 4: 0.5}}
	for _, c := range []struct {
		name    string
		results []estimator.Result
		want    [2]int
	}{
		{"nothing", nil, [2]int{0, 0}},
		{"certain", []estimator.Result{sure, sure}, [2]int{10, 10}},
		// Independent errors would give 518 to 582.
		{"errors move together", slices.Repeat([]estimator.Result{unsure}, 100), [2]int{469, 636}},
		{"points alone", []estimator.Result{{Points: points.Snap(5)}}, [2]int{2, 11}},
	} {
		if low, high := estimator.TotalRange(c.results...); [2]int{low, high} != c.want {
			t.Errorf("%s: got %d to %d, want %v", c.name, low, high, c.want)
		}
	}
}

func TestARequestsOwnHistoryTakesThePlaceOfItsTeams(t *testing.T) {
	engine := mustNew(t, estimator.Options{Model: estimator.NoModel})
	request := titled("Migrate the orders database")
	request.Team = "shop"
	engine.Learn(estimator.Example{Team: "shop", Story: request.Story, Points: 1})
	request.History = &estimator.History{}
	request.History.Learn(estimator.Example{StoryID: "orders", Story: request.Story, Points: 13})

	if got := engine.Size(t.Context(), request); len(got.Similar) != 1 || got.Similar[0].Points != 13 {
		t.Errorf("got %+v, want an estimate from the request's history", got)
	}
	request.History.Forget("orders")
	if got := engine.Size(t.Context(), request); !got.Fallback {
		t.Errorf("got %+v from an empty history, want a placeholder", got)
	}
}
