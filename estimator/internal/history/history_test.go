package history_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"
	"weak"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pointbot/estimator/internal/history"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

var (
	noModel points.Points
	start   = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
)

// team makes an issue a day. Its words say nothing of its points, which are the
// step that size gives.
func team(issues int, size func(i int, random *rand.Rand) int) []history.Example {
	random := rand.New(rand.NewPCG(1, 2))
	examples := make([]history.Example, issues)
	for i := range examples {
		examples[i] = history.Example{
			ID:      fmt.Sprint(i),
			Story:   story.Story{Title: fmt.Sprintf("w%d w%d w%d", random.IntN(50), random.IntN(200), random.IntN(900))},
			Points:  points.Given(points.At(size(i, random)).Int()),
			Created: start.AddDate(0, 0, i),
		}
	}
	return examples
}

func smallSizes(_ int, random *rand.Rand) int { return random.IntN(3) + random.IntN(2) }

func learned(examples ...history.Example) *history.History {
	h := &history.History{}
	for _, example := range examples {
		h.Learn(example)
	}
	return h
}

func titled(title string) history.Query { return history.Query{Story: story.Story{Title: title}} }

func ids(examples []history.Example) (all []string) {
	for _, example := range examples {
		all = append(all, example.ID)
	}
	return all
}

// state is all that can be seen of a history.
func state(h *history.History) string {
	recall := h.Recall(titled("w1 w2 w3"))
	if recall.IsZero() {
		return "empty"
	}
	return fmt.Sprint(recall.Estimate(noModel), recall.Estimate(points.At(4)), ids(recall.Shots), h.Trials(50))
}

func TestOnlyTheExamplesMatterNotHowTheyCame(t *testing.T) {
	pool := team(60, smallSizes)
	rapid.Check(t, func(t *rapid.T) {
		h, kept := &history.History{}, map[string]history.Example{}
		for range rapid.IntRange(0, 80).Draw(t, "changes") {
			example := rapid.SampledFrom(pool).Draw(t, "example")
			switch rapid.IntRange(0, 5).Draw(t, "change") {
			case 0:
				h.Forget(example.ID)
				delete(kept, example.ID)
			case 1:
				state(h)
			default:
				example.Points = rapid.SampledFrom([]points.Given{0, 0.5, 2, 4, 40}).Draw(t, "points")
				example.ModelPoints = points.At(rapid.IntRange(0, 6).Draw(t, "model"))
				h.Learn(example)
				kept[example.ID] = example
			}
		}
		fresh := &history.History{}
		for _, example := range kept {
			fresh.Learn(example)
		}
		if diff := cmp.Diff(state(fresh), state(h)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestALongHistoryIsTheSameLearnedAtOnceOrOverTime(t *testing.T) {
	examples := team(5600, smallSizes)
	h := &history.History{}
	for i, example := range examples {
		if h.Learn(example); i%1400 == 1399 || i == 5450 {
			state(h)
		}
	}
	for _, example := range examples[5400:] {
		h.Forget(example.ID)
	}
	if diff := cmp.Diff(state(learned(examples[:5400]...)), state(h)); diff != "" {
		t.Error(diff)
	}
}

func TestConcurrentUse(t *testing.T) {
	examples, h := team(120, smallSizes), &history.History{}
	var workers sync.WaitGroup
	for part := range slices.Chunk(examples, 30) {
		workers.Go(func() {
			for _, example := range part {
				h.Learn(example)
				state(h)
			}
		})
	}
	workers.Wait()
	if diff := cmp.Diff(state(learned(examples...)), state(h)); diff != "" {
		t.Error(diff)
	}
}

func TestForgetLetsGoOfTheText(t *testing.T) {
	h := learned(team(10, smallSizes)...)
	text := func() weak.Pointer[byte] {
		secret := strings.Repeat("secret ", 100)
		h.Learn(history.Example{ID: "secret", Story: story.Story{Title: secret}, Points: 8})
		return weak.Make(unsafe.StringData(secret))
	}()
	state(h)
	if runtime.GC(); text.Value() == nil {
		t.Fatal("the text was gone before it was forgotten")
	}
	h.Forget("secret")
	if runtime.GC(); text.Value() != nil {
		t.Error("the history still holds the text")
	}
	runtime.KeepAlive(h)
}

func TestAStoryIsLeftOutOfItsOwnEstimate(t *testing.T) {
	others := team(40, smallSizes)
	own := history.Example{ID: "own", Story: story.Story{Title: "Rewrite the billing engine"}, Points: 21, Created: others[39].Created}
	query := history.Query{ID: own.ID, Story: own.Story}
	with, without := learned(append(others, own)...).Recall(query), learned(others...).Recall(query)
	for step, mass := range without.Estimate(noModel).Distribution {
		if got := with.Estimate(noModel).Distribution[step]; math.Abs(got-mass) > 0.03 {
			t.Errorf("%v points: %.3f, but %.3f had the story not been learned", points.At(step), got, mass)
		}
	}
	if slices.Contains(ids(with.Shots), own.ID) || !learned(own).Recall(query).IsZero() {
		t.Error("the story was its own example")
	}
}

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
