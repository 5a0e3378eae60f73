package history_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"pointbot/estimator/internal/history"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

// corpus makes issues of about a hundred words, as unevenly common as a real team's.
func corpus(issues int) []history.Example {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := rand.NewZipf(random, 1.2, 8, 200_000)
	text := func(words int) string {
		all := make([]string, words)
		for i := range all {
			all[i] = fmt.Sprintf("%dwrd", vocabulary.Uint64())
		}
		return strings.Join(all, " ")
	}
	examples := make([]history.Example, issues)
	for i := range examples {
		examples[i] = history.Example{
			ID: fmt.Sprint(i), Story: story.Story{Title: text(8), Description: text(random.IntN(180))},
			Points: points.Given(points.At(random.IntN(6)).Int()), Created: start.Add(time.Duration(i) * time.Hour),
		}
	}
	return examples
}

func heap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkHistory shows how the costs grow. compare_sklearn.py sets an estimate
// beside scikit-learn's.
func BenchmarkHistory(b *testing.B) {
	const queries = 200
	for _, issues := range []int{1000, 10_000, 100_000} {
		examples := corpus(issues + queries)
		empty := heap()
		var h *history.History
		b.Run(fmt.Sprint("load/", issues), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				own := corpus(issues) // Text that the history shared with examples would not be counted.
				b.StartTimer()
				h = learned(own...)
				h.Trials(points.Scale{}, 1)
			}
			b.ReportMetric((heap()-empty)/1e6, "MB-with-text")
		})
		if h == nil {
			h = learned(examples[:issues]...)
		}
		b.Run(fmt.Sprint("estimate/", issues), func(b *testing.B) {
			h.Trials(points.Scale{}, 1)
			for i := 0; b.Loop(); i++ {
				h.Recall(history.Query{Story: examples[issues+i%queries].Story}).Estimate(noModel)
			}
		})
		b.Run(fmt.Sprint("estimate-on-20-values/", issues), func(b *testing.B) {
			scale, _ := points.ParseScale("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20")
			h.Trials(scale, 1)
			for i := 0; b.Loop(); i++ {
				h.Recall(history.Query{Story: examples[issues+i%queries].Story, Scale: scale}).Estimate(noModel)
			}
		})
		b.Run(fmt.Sprint("reword-the-oldest-issue-held/", issues), func(b *testing.B) {
			held := h.Latest(history.Held)
			reworded := held[len(held)-1]
			for b.Loop() {
				reworded.Story.Title += "s"
				h.Learn(reworded)
				h.Trials(points.Scale{}, 1)
			}
		})
	}
}
