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
	noModel points.Given
	start   = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
)

// team makes an issue a day. Its words say nothing of its points, which are the
// step that size gives.
func team(issues int, size func(i int, random *rand.Rand) int) []history.Example {
	random := rand.New(rand.NewPCG(1, 2))
	examples := make([]history.Example, issues)
	for i := range examples {
		examples[i] = history.Example{
			ID: fmt.Sprint(i),
			Story: story.Story{
				Title: fmt.Sprintf("w%d w%d w%d", random.IntN(50), random.IntN(200), random.IntN(900)),
			},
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
	return fmt.Sprint(recall.Estimate(noModel), recall.Estimate(8), ids(recall.Shots), h.Trials(points.Scale{}, 50))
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
				example.ModelPoints = rapid.SampledFrom([]points.Given{noModel, 1, 5, 21}).Draw(t, "model")
				example.Story.Description = rapid.SampledFrom([]string{"", "", "", "w1 w7"}).Draw(t, "edit")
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
		h.Learn(example)
		if i%1400 == 1399 || i == 5450 {
			state(h)
		}
	}
	if diff := cmp.Diff(state(learned(examples...)), state(h)); diff != "" {
		t.Error(diff)
	}
	h.Learn(examples[0])
	if held := h.Latest(len(examples)); len(held) != 5100 || held[len(held)-1].ID != examples[500].ID {
		t.Errorf("the history holds %d examples", len(held))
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
	runtime.GC()
	if text.Value() == nil {
		t.Fatal("the text was gone before it was forgotten")
	}
	h.Forget("secret")
	runtime.GC()
	if text.Value() != nil {
		t.Error("the history still holds the text")
	}
	runtime.KeepAlive(h)
}

func TestAnExampleComesBackWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringN(0, 3000, -1)
		want := story.Story{
			Title:              "Export",
			Description:        text.Draw(t, "description"),
			AcceptanceCriteria: text.Draw(t, "criteria"),
		}
		if got := learned(history.Example{Story: want, Points: 3}).Recall(titled("Export")).Shots[0].Story; got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestAStoryIsLeftOutOfItsOwnEstimate(t *testing.T) {
	others := team(40, smallSizes)
	own := history.Example{
		ID:      "own",
		Story:   story.Story{Title: "Rewrite the billing engine"},
		Points:  21,
		Created: others[39].Created,
	}
	query := history.Query{ID: own.ID, Story: own.Story}
	with, without := learned(append(others, own)...).Recall(query), learned(others...).Recall(query)
	for step, mass := range without.Estimate(noModel).Chances.Masses() {
		if got := with.Estimate(noModel).Chances.Masses()[step]; math.Abs(got-mass) > 0.03 {
			t.Errorf("%v points: %.3f, but %.3f had the story not been learned", points.At(step), got, mass)
		}
	}
	if slices.Contains(ids(with.Shots), own.ID) || !learned(own).Recall(query).IsZero() {
		t.Error("the story was its own example")
	}
}
