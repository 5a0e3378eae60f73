//go:build conformance

package main

import (
	"flag"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"pointbot/internal/test/testbed"
)

var data = flag.String("data", "",
	"a folder with exports/, gitlab/, tawos/ and recorded/, beside a folder tools/ with their scoring scripts")

// runScript runs a script on the binary, and logs and returns what it prints. The test fails if the script does.
func runScript(t *testing.T, script string, args ...string) string {
	t.Helper()
	binary := testbed.NewPointbot(t).Command(t.Context()).Path
	path := filepath.Join(*data, "..", "tools", script)
	out, err := exec.Command("python3", append([]string{path, binary}, args...)...).CombinedOutput()
	t.Logf("%s %v\n%s", script, args, out)
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

// score runs a script on the binary, and returns the figures of its last line.
func score(t *testing.T, script string, args ...string) map[string]float64 {
	t.Helper()
	out := runScript(t, script, args...)
	figures := map[string]float64{}
	for _, match := range regexp.MustCompile(`(\w+)=([\d.]+)`).FindAllStringSubmatch(out, -1) {
		figure, err := strconv.ParseFloat(match[2], 64)
		testbed.Check(t, err)
		figures[match[1]] = figure
	}
	return figures
}

func wantBetween(t *testing.T, figures map[string]float64, name string, low, high float64) {
	t.Helper()
	if got, given := figures[name]; !given || got < low || got > high {
		t.Errorf("%s is %v, want %v to %v", name, got, low, high)
	}
}

func TestConformanceOfForecasts(t *testing.T) {
	t.Parallel()
	figures := score(t, "score_forecast.py")
	wantBetween(t, figures, "p50", 0.42, 0.58)
	wantBetween(t, figures, "p85", 0.8, 0.9)
	wantBetween(t, figures, "p95", 0.9, 1)
	wantBetween(t, figures, "ratio", 0, 0.74)
}

func TestConformanceOfForecastsForEpics(t *testing.T) {
	t.Parallel()
	figures := score(t, "score_groups.py", "epic")
	wantBetween(t, figures, "p50", 0.42, 0.62)
	wantBetween(t, figures, "p85", 0.8, 0.92)
	wantBetween(t, figures, "ratio", 0, 0.42)
}

func TestConformanceOfForecastsForMilestones(t *testing.T) {
	t.Parallel()
	figures := score(t, "score_groups.py", "milestone")
	wantBetween(t, figures, "p50", 0.42, 0.65)
	wantBetween(t, figures, "p85", 0.8, 0.92)
	wantBetween(t, figures, "ratio", 0, 0.7)
}

// The script fails unless every export gets the right answer.
func TestConformanceOfExports(t *testing.T) {
	t.Parallel()
	runScript(t, "check_exports.py", filepath.Join(*data, "exports", "index.json"))
}

// The aim in replay is 0.78, which docs/reference/accuracy.md reports as missed. This holds what is reached.
func TestConformanceWithALargeModel(t *testing.T) {
	t.Parallel()
	figures := score(t, "score_model.py", filepath.Join(*data, "recorded", "large.csv"))
	wantBetween(t, figures, "replay", 0, 0.805)
	wantBetween(t, figures, "import", 0, 0.8)
}

func TestConformanceWithASmallModel(t *testing.T) {
	t.Parallel()
	figures := score(t, "score_model.py", filepath.Join(*data, "recorded", "small.csv"))
	wantBetween(t, figures, "replay", 0, 1.02*figures["replay_history"])
	wantBetween(t, figures, "import", 0, 1.02*figures["import_history"])
}
