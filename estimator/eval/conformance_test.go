//go:build conformance

package eval_test

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pointbot/estimator"
	"pointbot/estimator/eval"
	"pointbot/estimator/points"
	"pointbot/internal/test/testbed"
)

var data = flag.String("data", "", "a folder whose tawos/ holds one history file for each project, oldest issue first")

// realProjects reads each project's history.
func realProjects(t *testing.T) (projects [][]estimator.Example) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(*data, "tawos", "*.csv"))
	if len(paths) == 0 {
		t.Fatalf("no tawos/*.csv under -data=%q", *data)
	}
	for _, path := range paths {
		file, err := os.Open(path)
		testbed.Check(t, err)
		issues, err := eval.ReadHistory(file, "")
		testbed.Check(t, err)
		testbed.Check(t, file.Close())
		projects = append(projects, issues)
	}
	return projects
}

// newestFifth is where the test part starts in the split of Tawosi et al.
func newestFifth(issues int) int { return 60*issues/100 - 1 + 20*issues/100 }

func ratio(items []eval.Item) float64 {
	var record estimator.Record
	for _, item := range items {
		record.Add(item.Points, item.Confidence, item.Median, item.Actual)
	}
	return record.MAE / record.MedianMAE
}

// split estimates the newest fifth from the rest, learning nothing on the way.
func split(t *testing.T, issues []estimator.Example) (items []eval.Item) {
	t.Helper()
	engine, err := estimator.New(estimator.Options{Model: estimator.NoModel})
	testbed.Check(t, err)
	cut := newestFifth(len(issues))
	engine.Learn(issues[:cut]...)
	var known []points.Given
	for _, issue := range issues[:cut] {
		known = append(known, issue.Points)
	}
	slices.Sort(known)
	for _, issue := range issues[cut:] {
		result := engine.Estimate(t.Context(), estimator.Request{Team: issue.Team, Story: issue.Story})
		median := (known[(cut-1)/2] + known[cut/2]) / 2
		items = append(items, eval.Item{Result: result, Actual: issue.Points, Median: median})
	}
	return items
}

func TestConformanceOfAccuracy(t *testing.T) {
	projects := realProjects(t)
	var replays [][]eval.Item
	for _, issues := range projects {
		replays = append(replays, replay(t, issues, eval.Options{}).Items)
	}

	t.Run("the error is below the median's, and confidence is honest", func(t *testing.T) {
		var logs [3]float64
		var records [2]estimator.Record
		for i, items := range replays {
			fifths := [2][]eval.Item{items[newestFifth(len(items)):], split(t, projects[i])}
			ratios := [3]float64{ratio(items[len(items)/4:]), ratio(fifths[0]), ratio(fifths[1])}
			t.Logf("%-10s %5d issues: three quarters, replay, split %.2f", items[0].Project, len(items), ratios)
			for j := range ratios {
				logs[j] += math.Log(ratios[j]) / float64(len(replays))
			}
			for j := range fifths {
				for _, item := range fifths[j] {
					records[j].Add(item.Points, item.Confidence, item.Median, item.Actual)
				}
			}
		}
		t.Logf("geometric means %.3f %.3f %.3f", math.Exp(logs[0]), math.Exp(logs[1]), math.Exp(logs[2]))
		if math.Exp(logs[1]) > 0.81 || math.Exp(logs[2]) > 0.82 {
			t.Error("want at most 0.81 in replay and 0.82 in split")
		}
		for _, record := range records {
			t.Logf("%+v", record)
			checkHonest(t, record)
			if 2*record.High.Issues < record.Issues {
				t.Error("want at least half of the estimates high")
			}
		}
	})

	t.Run("a sprint's total is in its 80% range", func(t *testing.T) {
		for _, size := range []int{5, 10, 20, 40} {
			var mean float64
			var each []float64
			for _, items := range replays {
				each = append(each, coverage(items[len(items)/4:], size))
				mean += each[len(each)-1] / float64(len(replays))
			}
			t.Logf("%d issues a sprint: %.3f, by project %.2f", size, mean, each)
			if mean < 0.75 || mean > 0.87 {
				t.Errorf("the range holds %.2f of the totals of %d issues", mean, size)
			}
		}
	})
}

// coverage takes every run of size issues as a sprint.
func coverage(items []eval.Item, size int) (share float64) {
	sprints := len(items) - size + 1
	for start := range sprints {
		var results []estimator.Result
		var total float64
		for _, item := range items[start : start+size] {
			results = append(results, item.Result)
			total += float64(item.Actual)
		}
		if low, high := estimator.TotalRange(results...); float64(low) <= total && total <= float64(high) {
			share += 1 / float64(sprints)
		}
	}
	return share
}

func TestConformanceWithARandomModel(t *testing.T) {
	issues := slices.Concat(realProjects(t)...)
	options := eval.Options{Sample: 3000}
	history := replay(t, issues, options).Summary
	options.Estimator = estimator.Options{Model: "random", OllamaHost: testbed.NewFakeOllama(t, randomModel).URL}
	blend := replay(t, issues, options).Summary
	t.Logf("MAE: model %.3f, history %.3f, blend %.3f", blend.ModelAlone.MAE, history.MAE, blend.MAE)
	if blend.MAE > 1.02*history.MAE {
		t.Error("the blend is more than 2% worse than the history")
	}
}
