package estimator_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/test/testbed"
)

func TestVerdicts(t *testing.T) {
	verdicts := []struct {
		votes          [3]int
		points, effort int
		disputed       bool
	}{
		{[3]int{3, 5, 13}, 5, 5, true},
		{[3]int{3, 5, 5}, 5, 5, false},
		{[3]int{3, 0, 8}, 5, 3, true},
		{[3]int{5, 3, 0}, 3, 3, true},
		{[3]int{8, 8, 0}, 8, 8, true},
		{[3]int{0, 0, 13}, 13, 13, true},
		{[3]int{0, 0, 0}, 5, 0, true},
		{[3]int{3, 2, 1}, 2, 2, true},
		{[3]int{21, 13, 21}, 21, 21, false},
		{[3]int{1, 0, 21}, 13, 21, true},
	}
	engine, _ := scripted(t, scoring(func(model, title string) int {
		var number int
		_, _ = fmt.Sscanf(title, "Report %d", &number)
		return verdicts[number-1].votes[strings.Index("abc", model)]
	}), estimator.Options{Judges: []string{"a", "b", "c"}})
	for i, got := range engine.EstimateAll(t.Context(), numbered(len(verdicts)), nil) {
		want := verdicts[i]
		rightPoints := got.Points.Int() == want.points && got.Factors.Effort.Int() == want.effort
		rightDispute := got.Disputed() == want.disputed && (got.Confidence == points.Low) == want.disputed
		rightFallback := got.Fallback == (want.effort == 0)
		rightJudges := fmt.Sprint(got.Judges) == fmt.Sprint(want.votes) && got.Model == "a,b,c"
		if !rightPoints || !rightDispute || !rightFallback || !rightJudges {
			t.Errorf("%v gives %+v", want.votes, got)
		}
	}
}

func TestFiveItemsMakeOnePassAndSixThreeAtOnce(t *testing.T) {
	engine, server := scripted(t, scoring(func(string, string) int { return 3 }), estimator.Options{})
	got := engine.EstimateAll(t.Context(), numbered(5), nil)
	if len(server.Requests()) != 1 || got[4].Judges != nil || got[4].Points.Int() != 3 {
		t.Fatalf("%d requests gave %+v", len(server.Requests()), got)
	}
	release := server.Hold()
	finished := make(chan []estimator.Result)
	var progress []int
	go func() {
		finished <- engine.EstimateAll(t.Context(), numbered(6), func(done, _ int) { progress = append(progress, done) })
	}()
	server.AwaitRequests(4) // No judge has answered yet.
	release()
	if got := <-finished; fmt.Sprint(got[5].Judges, progress) != "[3 3 3] [0 2 4 6]" {
		t.Errorf("got %+v, with the progress %v", got[5], progress)
	}
	wordings, orders := map[string]bool{}, map[string]bool{}
	for _, request := range server.Requests()[1:] {
		wordings[request.Messages[0].Content], orders[fmt.Sprint(titlesIn(request))] = true, true
		if len(titlesIn(request)) != 6 || len(request.Messages) != 2 {
			t.Errorf("a judge saw %+v", request.Messages)
		}
	}
	if len(wordings) != 3 || len(orders) != 3 {
		t.Errorf("the judges had %d wordings and %d orders", len(wordings), len(orders))
	}
}

func TestLongListIsScoredInPartsThatShareItems(t *testing.T) {
	size := func(title string) int { return points.At(len(title) % 3).Int() }
	engine, server := scripted(
		t,
		scoring(func(_, title string) int { return size(title) }),
		estimator.Options{Judges: []string{"a", "b", "c"}},
	)
	requests := numbered(120)
	requests[7].Story.Description = strings.Repeat("A long story. ", 10_000)
	for i, got := range engine.EstimateAll(t.Context(), requests, nil) {
		if got.Title != requests[i].Story.Title || got.Points.Int() != size(got.Title) || got.Disputed() {
			t.Errorf("item %d: %+v", i, got)
		}
	}
	shared := titlesIn(server.Requests()[0])
	for _, request := range server.Requests() {
		shown := titlesIn(request)
		shared = slices.DeleteFunc(shared, func(title string) bool { return !slices.Contains(shown, title) })
		if need := len(promptOf(request))/4 + int(request.Options["num_predict"].(float64)); need > 4096 {
			t.Errorf("a part needs %d tokens", need)
		}
	}
	if len(shared) != 3 || len(server.Requests()) <= 3 {
		t.Errorf("%d parts share %q", len(server.Requests()), shared)
	}
}

func TestHistoryDoesNotHideADispute(t *testing.T) {
	engine, _ := scripted(t, scoring(func(model, title string) int {
		if title == "Report 1" && model == "c" {
			return 21
		}
		return 3
	}), estimator.Options{Judges: []string{"a", "b", "c"}})
	for i := range 200 {
		engine.Learn(
			estimator.Example{StoryID: fmt.Sprint("old", i), Story: titled(fmt.Sprint("Report ", i)).Story, Points: 3},
		)
	}
	got := engine.EstimateAll(t.Context(), numbered(6), nil)
	if got[0].Confidence != points.Low || got[0].Distribution.IsZero() || got[1].Confidence != points.High {
		t.Errorf("disputed: %+v\nagreed: %+v", got[0], got[1])
	}
}

func TestSplit(t *testing.T) {
	proposal := `{"items": [{"title": "Rebuild checkout"}, {"title": "New cart page", "description": "With totals"}, {"title": "New payment page"}]}`
	engine, server := scripted(t, func(request api.ChatRequest) testbed.Reply {
		if strings.Contains(promptOf(request), "Split the story") {
			return testbed.Reply{Content: proposal}
		}
		return scoring(func(string, string) int { return 5 })(request)
	}, estimator.Options{})
	got, err := engine.Split(t.Context(), titled("Rebuild checkout"))
	if err != nil || len(got) != 2 || got[0].Title != "New cart page" || got[1].Points.Int() != 5 ||
		len(server.Requests()) != 2 {
		t.Fatalf("got %+v, %v", got, err)
	}
	server.SetScript(testbed.Always("It is fine as it is."))
	_, declined := engine.Split(t.Context(), titled("Rebuild checkout"))
	server.Down()
	_, down := engine.Split(t.Context(), titled("Rebuild checkout"))
	_, none := mustNew(t, estimator.Options{Model: estimator.NoModel}).Split(t.Context(), titled("Rebuild checkout"))
	for err, passing := range map[error]bool{declined: false, down: true, none: false} {
		if failure, ok := errors.AsType[estimator.Failure](err); !ok || failure.Passing != passing {
			t.Errorf("%v is a failure: %t, passing: %t", err, ok, failure.Passing)
		}
	}
}
