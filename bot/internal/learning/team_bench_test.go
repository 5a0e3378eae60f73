package learning

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/estimator/points"
)

// generatedExamples returns examples whose words are as unevenly common as a real team's.
func generatedExamples(count, bodyWords int) []store.Example {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := rand.NewZipf(random, 1.2, 8, 200_000)
	text := func(words int) string {
		all := make([]string, words)
		for i := range all {
			all[i] = fmt.Sprint(vocabulary.Uint64(), "wrd")
		}
		return strings.Join(all, " ")
	}
	examples := make([]store.Example, count)
	for i := range examples {
		examples[i] = newExample(projects.Project{}, fmt.Sprint(i), i, start.AddDate(0, 0, i))
		examples[i].Story.Title = text(8)
		examples[i].Story.Description = text(bodyWords)
	}
	return examples
}

func heap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkTeamSize compares the heap that a team takes with the size that the cache counts for it.
func BenchmarkTeamSize(b *testing.B) {
	for _, examples := range []int{30, 300, 3000} {
		for _, words := range []int{0, 90, 400} {
			b.Run(fmt.Sprintf("%d examples of %d words", examples, words), func(b *testing.B) {
				for b.Loop() {
					before := heap()
					loaded := newTeam(nil, generatedExamples(examples, words))
					loaded.history.Track(points.Scale{})
					taken := heap() - before
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(taken/1e6, "MB")
					b.ReportMetric(taken/float64(loaded.size()), "x-counted")
					runtime.KeepAlive(loaded)
				}
			})
		}
	}
}
