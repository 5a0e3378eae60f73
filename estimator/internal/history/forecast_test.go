package history_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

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
		if got := h.Recall(titled(old.Story.Title + " again, in w7")).Estimate(noModel).Points; got > 2 {
			t.Errorf("%q got %v on the old scale", old.Story.Title, got)
		}
	}
}

func TestTextThatSaysNothingCostsLittle(t *testing.T) {
	var ours, medians float64
	for _, trial := range learned(team(600, smallSizes)...).Trials(points.Scale{}, 600) {
		ours += math.Abs(float64(trial.Points) - float64(trial.Actual))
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
	trials := learned(anchored...).Trials(points.Scale{}, 10)
	if slices.ContainsFunc(trials, func(trial history.Trial) bool { return !trial.Anchored }) {
		t.Errorf("anchored examples count in the record: %v", trials)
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
			example.ModelPoints = points.At(c.model(example.Points.Snap().Step(), random)).Given()
			if recall := h.Recall(history.Query{Story: example.Story}); i >= 30 {
				blend += math.Abs(float64(recall.Estimate(example.ModelPoints).Points) - float64(example.Points))
				alone += math.Abs(float64(recall.Estimate(noModel).Points) - float64(example.Points))
			}
			h.Learn(example)
		}
		if blend > c.most*alone {
			t.Errorf("a model that is %s: the blend is off by %v, the history by %v", c.name, blend, alone)
		}
	}
}

func TestAnUntriedModelMovesOnlyAShortHistory(t *testing.T) {
	for issues, want := range map[int]points.Given{1: 5, 30: 2, 300: 2} {
		h := learned(team(issues, func(int, *rand.Rand) int { return 1 })...)
		if got := h.Recall(titled("something new")).Estimate(13).Points; got != want {
			t.Errorf("after %d issues of 2 points, the model's 13 became %v, want %v", issues, got, want)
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
		for _, mass := range h.Recall(history.Query{Story: s}).Estimate(5).Chances.Masses() {
			sum += math.Abs(mass)
		}
		if !(math.Abs(sum-1) < 1e-9) {
			t.Errorf("the masses sum to %v", sum)
		}
	})
}

func TestAnswersAreOnAnyScaleAndGrowWithIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfNDistinct(rapid.IntRange(1, 400), 2, points.MaxSteps, rapid.ID).Draw(t, "quarters")
		slices.Sort(values)
		steps := rapid.SliceOfN(rapid.IntRange(0, len(values)-1), 2, 40).Draw(t, "steps")
		answers := map[points.Given]points.Given{}
		for _, factor := range []points.Given{1, 10} {
			var numbers []points.Given
			for _, quarters := range values {
				numbers = append(numbers, factor*points.Given(quarters)/4)
			}
			scale, err := points.NewScale(numbers, nil)
			if err != nil {
				t.Fatal(err)
			}
			examples := team(len(steps), smallSizes)
			for i, step := range steps {
				examples[i].Points = scale.At(step)
			}
			recall := learned(examples...).Recall(history.Query{Story: examples[0].Story, Scale: scale})
			answers[factor] = recall.Estimate(noModel).Points
			withModel := recall.Estimate(scale.At(1)).Points
			if !scale.Has(answers[factor]) || !scale.Has(withModel) {
				t.Fatalf("an answer is off the scale %v", scale)
			}
		}
		if answers[10] != 10*answers[1] {
			t.Fatalf("the answers are %v", answers)
		}
	})
}
