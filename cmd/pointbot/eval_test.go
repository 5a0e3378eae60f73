package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pointbot/estimator/eval"
	"pointbot/internal/test/testbed"
)

// withHistory installs pointbot beside a history.csv of twelve issues, one a
// day, whose dates could be day-first or month-first.
func withHistory(t *testing.T, env ...string) *testbed.Pointbot {
	t.Helper()
	bot := testbed.NewPointbot(t, env...)
	content := []byte("Issue key;Summary;Description;Created;Story Points\n")
	for day := 1; day <= 12; day++ {
		content = fmt.Appendf(content, "SHOP-%d;=Export report %[1]d;As CSV;%02[1]d/03/2024;%d\n", day, 2+day%2)
	}
	testbed.Check(t, os.WriteFile(filepath.Join(bot.Dir, "history.csv"), content, 0o600))
	return bot
}

func TestEvalAndDatasetCommands(t *testing.T) {
	bot := withHistory(t, "POINTBOT_MODEL=none")
	const replay = "eval history.csv --dates day-first "
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"eval history.csv", exitFailed, "--dates day-first"},
		{"eval absent.csv", exitFailed, "absent.csv"},
		{replay + "--plot plot.svg", 0, "fallback of 5 points, with nothing to estimate from: 7 of 12"},
		{replay + "--lag 2", 0, "2 of 12"},
		{replay + "--lag 72h", 0, "3 of 12"},
		{replay + "--format csv", 0, "SHOP-1,,2024-03-01T00:00:00Z,'=Export report 1,3,5,low,true"},
		{replay + "--lag soon", exitUsage, "not a number of days"},
		{replay + "--no-history", exitUsage, "nothing to estimate from"},
		{replay + "--plot history.csv", exitUsage, "must end in .svg"},
		{replay + "--strategy guess", exitUsage, "not a strategy"},
		{"eval history.csv --dates british", exitUsage, "day-first or month-first"},
		{"dataset verify", exitFailed, "checksums.txt is missing"},
		{"dataset jira-sr history.csv", exitFailed, `no "priority" column`},
		{"dataset tawos history.csv", 0, "Wrote 12 rows"},
		{"dataset verify", 0, "PASS tawos_subset_seed42.csv"},
	} {
		got := bot.Run(t, strings.Fields(c.args)...)
		if got.Status != c.status || !strings.Contains(got.Stdout+got.Stderr, c.want) {
			t.Errorf("%s: got %+v, want status %d and %q", c.args, got, c.status, c.want)
		}
	}
	if plot, err := os.ReadFile(filepath.Join(bot.Dir, "plot.svg")); !strings.HasPrefix(string(plot), "<svg") {
		t.Errorf("the plot: %.20q, %v", plot, err)
	}
	testbed.Check(t, os.WriteFile(filepath.Join(bot.Dir, "data/processed/tawos_subset_seed42.csv"), nil, 0o600))
	got := bot.Run(t, "dataset", "verify")
	if got.Status != exitFailed || !strings.HasPrefix(got.Stdout, "FAIL tawos_subset_seed42.csv") {
		t.Errorf("a changed subset: got %+v", got)
	}
}

func TestEvalComparesStrategiesOfARealModel(t *testing.T) {
	bot := withHistory(t, "OLLAMA_HOST="+testbed.SharedOllama(t).URL)
	got := bot.Run(t, "eval", "history.csv", "--dates=day-first", "--model", testbed.TestModel,
		"--strategy=zero-shot,few-shot-3", "--sample=1", "--format=json")
	var report struct {
		Items      []eval.Item
		Comparison []eval.Summary
	}
	err := json.Unmarshal([]byte(got.Stdout), &report)
	if err != nil || len(report.Items) != 1 || len(report.Comparison) != 3 {
		t.Fatalf("%v: %+v", err, got)
	}
	zero, few, history := report.Comparison[0], report.Comparison[1], report.Comparison[2]
	if zero.Digest == "" || zero.Grams <= 0 || zero.FailureRate != 0 || zero.PromptHash == few.PromptHash ||
		history.Model != "none" {
		t.Errorf("got %+v", report.Comparison)
	}
}
