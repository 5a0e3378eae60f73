package estimator_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/test/testbed"
)

func TestEveryStrategyKeepsToTheTeamsScale(t *testing.T) {
	t.Parallel()
	scale, err := points.ParseScale("S:0.5 M:4 L:40")
	testbed.Check(t, err)
	for _, strategy := range []estimator.Strategy{estimator.ZeroShot, estimator.FewShot, estimator.Team, estimator.ChainOfThought, estimator.Rubric} {
		engine, server := scripted(t, testbed.Always(`{"points": 4}`), estimator.Options{Strategy: strategy})
		request := titled("Export orders as CSV")
		request.Scale = scale
		estimate := engine.Size(t.Context(), request)
		asked := server.Requests()[0]
		if estimate.Points != 4 || estimate.Size != "M" || estimate.Confidence != points.Medium || estimate.TooLarge() {
			t.Errorf("%s gave %+v", strategy, estimate)
		}
		if !strings.Contains(string(asked.Format), `{"type":"number","enum":[0.5,4,40]}`) ||
			!strings.Contains(promptOf(asked), "40 (L)") ||
			strings.Contains(promptOf(asked), "21") {
			t.Errorf("%s asked %s\n%s", strategy, asked.Format, promptOf(asked))
		}
	}
}

func TestAResultKeepsAnotherScalesNumbers(t *testing.T) {
	t.Parallel()
	engine, request := mustNew(t, estimator.Options{Model: estimator.NoModel}), titled("Export orders as CSV")
	request.Scale, _ = points.ParseScale("0.5 6 12")
	if placeholder := engine.Size(t.Context(), request); !placeholder.Fallback || placeholder.Points != 6 {
		t.Errorf("the placeholder is %+v", placeholder)
	}
	for n := range 5 {
		engine.Learn(estimator.Example{StoryID: fmt.Sprint(n), Story: request.Story, Points: 0.5})
	}
	result := engine.Estimate(t.Context(), request)
	text, err := json.Marshal(estimator.NewBatch(result, result, result).Sheet())
	if err != nil || result.Points.Int() != 1 || !strings.Contains(string(text), `"predicted_sp":0.5`) ||
		!strings.Contains(string(text), `"total":1.5`) {
		t.Errorf("%v became %s, %v", result.Points, text, err)
	}
}

func TestATitlesPrefixDoesNotHideVagueness(t *testing.T) {
	for title, vague := range map[string]bool{
		"Shop: improve performance": true, "[UI] Fix bugs": true, "[Shop][iOS] make it better": true, "Checkout flow: fix it": true,
		"Shop: export orders as CSV": false, "[Export orders]": false,
	} {
		if got := estimator.Question(titled(title).Story) != ""; got != vague {
			t.Errorf("%q is vague: %v", title, got)
		}
	}
}
