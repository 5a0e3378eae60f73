package estimator_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/internal/test/testbed"
)

// BenchmarkTeamAgainstFewShot asks a real Ollama, after a first call has filled its cache.
func BenchmarkTeamAgainstFewShot(b *testing.B) {
	engine, err := estimator.New(estimator.Options{
		Model:      testbed.TestModel,
		OllamaHost: testbed.SharedOllama(b).URL,
		Window:     8192,
		Timeout:    10 * time.Minute,
	})
	testbed.Check(b, err)
	things := strings.Fields(
		"orders refunds coupons invoices members reviews baskets prices parcels returns suppliers vouchers",
	)
	tasks := strings.Fields("Export Filter Archive Import Search Translate Merge Print")
	var stories []story.Story
	for i := range len(things) * len(tasks) {
		thing := things[(i+i/len(tasks))%len(things)]
		stories = append(stories, story.Story{
			Title: tasks[i%len(tasks)] + " the " + thing,
			Description: strings.Repeat(
				"Support asks for this, since the list of "+thing+" has grown long and is used daily. ",
				1+i%8,
			),
		})
	}
	const asked = 8
	for i, taught := range stories[asked+1:] {
		engine.Learn(estimator.Example{StoryID: fmt.Sprint(i), Story: taught, Points: points.Scale{}.At(i % 5)})
	}
	var seconds [2]float64
	for b.Loop() {
		for i, strategy := range []estimator.Strategy{estimator.FewShot, estimator.Team} {
			for n, next := range stories[:asked+1] {
				estimate := engine.Size(b.Context(), estimator.Request{Story: next, Strategy: strategy})
				if estimate.Failure.Passing {
					b.Fatal(estimate.Failure)
				}
				if n > 0 {
					seconds[i] += estimate.Seconds
				}
			}
		}
	}
	b.ReportMetric(seconds[0]/float64(asked*b.N), "s/few-shot")
	b.ReportMetric(seconds[1]/seconds[0], "x-few-shot")
}
