package history_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"pointbot/estimator/internal/history"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

func TestAChangeOfScaleIsFollowedWithinWeeks(t *testing.T) {
	examples := team(340, func(i int, random *rand.Rand) int {
		if i < 300 {
			return 4 + random.IntN(3)
		}
		return random.IntN(2)
	})
	h := learned(examples...)
	for _, old := range examples[:10] {
		if got := h.Recall(titled(old.Story.Title + " again, in w7")).Estimate(noModel).Points; got.Int() > 2 {
			t.Errorf("%q got %v on the old scale", old.Story.Title, got)
		}
	}
}

func TestTextThatSaysNothingCostsLittle(t *testing.T) {
	var ours, medians float64
	for _, trial := range learned(team(600, smallSizes)...).Trials(600) {
		ours += math.Abs(float64(trial.Points.Int()) - float64(trial.Actual))
		medians += math.Abs(float64(trial.Median - trial.Actual))
	}
	if medians == 0 || ours > 1.08*medians {
		t.Errorf("off by %v points, and the median by %v", ours, medians)
	}
}

func TestHighConfidenceHasToBeEarned(t *testing.T) {
	steady := func(int, *rand.Rand) int { return 2 }
	anchored := team(100, steady)
	for i := range anchored {
		anchored[i].Anchored = true
	}
	for _, c := range []struct {
		name     string
		examples []history.Example
		want     points.Confidence
	}{
		{"a steady team", team(40, steady), points.High},
		{"too little record", team(15, steady), points.Medium},
		{"points set after seeing the estimate", anchored, points.Medium},
		{"one issue in six far off", team(300, func(i int, _ *rand.Rand) int { return 6 * (i % 6 / 5) }), points.Medium},
		{"no pattern", team(300, func(_ int, random *rand.Rand) int { return random.IntN(7) }), points.Low},
	} {
		if got := learned(c.examples...).Recall(titled("something new")).Estimate(noModel).Confidence; got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
	if trials := learned(anchored...).Trials(10); len(trials) != 0 {
		t.Errorf("anchored examples are in the record: %v", trials)
	}
}

func TestTheModelGetsTheWeightThatItEarns(t *testing.T) {
	for _, c := range []struct {
		name string
		// model answers a step; most is the blend's error as a share of the history's.
		model func(actual int, random *rand.Rand) int
		most  float64
	}{
		{"random", func(_ int, random *rand.Rand) int { return random.IntN(7) }, 1.02},
		{"always 13", func(int, *rand.Rand) int { return 5 }, 1.02},
		{"right", func(actual int, _ *rand.Rand) int { return actual }, 0.02},
		{"two steps too high", func(actual int, _ *rand.Rand) int { return actual + 2 }, 0.8},
	} {
		random, h := rand.New(rand.NewPCG(3, 4)), &history.History{}
		var blend, alone float64
		for i, example := range team(400, smallSizes) {
			example.ModelPoints = points.At(c.model(example.Points.Snap().Step(), random))
			if recall := h.Recall(history.Query{Story: example.Story}); i >= 30 {
				blend += math.Abs(float64(recall.Estimate(example.ModelPoints).Points.Int()) - float64(example.Points))
				alone += math.Abs(float64(recall.Estimate(noModel).Points.Int()) - float64(example.Points))
			}
			h.Learn(example)
		}
		if blend > c.most*alone {
			t.Errorf("a model that is %s: the blend is off by %v, the history by %v", c.name, blend, alone)
		}
	}
}

func TestAnUntriedModelLeadsOnlyAShortHistory(t *testing.T) {
	for issues, want := range map[int]int{1: 13, 2: 13, 30: 2, 300: 2} {
		h := learned(team(issues, func(int, *rand.Rand) int { return 1 })...)
		if got := h.Recall(titled("something new")).Estimate(points.Snap(13)).Points; got.Int() != want {
			t.Errorf("after %d issues of 2 points, the model's 13 became %v, want %d", issues, got, want)
		}
	}
}

func FuzzAnyTextGetsADistribution(f *testing.F) {
	f.Add("Export orders", "注文をCSVで出力する", 3.0)
	f.Add("", "\xff\u0301ー", math.MaxFloat64)
	f.Fuzz(func(t *testing.T, title, description string, given float64) {
		s := story.Story{Title: title, Description: description}
		h := learned(append(team(5, smallSizes), history.Example{Story: s, Points: points.Given(given)})...)
		var sum float64
		for _, mass := range h.Recall(history.Query{Story: s}).Estimate(points.At(3)).Distribution {
			sum += math.Abs(mass)
		}
		if !(math.Abs(sum-1) < 1e-9) {
			t.Errorf("the masses sum to %v", sum)
		}
	})
}
