//go:build conformance

package learning

import (
	"encoding/csv"
	"flag"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode"

	"gonum.org/v1/gonum/stat"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/estimator/eval"
	"pointbot/estimator/points"
	"pointbot/internal/test/testbed"
)

var data = flag.String("data", "", "a folder with tawos/PROJECT.csv, and a model's answers in recorded/large.csv")

// realIssues reads a project's history as issues of the player's team, oldest first.
func realIssues(t *testing.T, project string) []store.Example {
	t.Helper()
	file, err := os.Open(filepath.Join(*data, "tawos", project+".csv"))
	testbed.Check(t, err)
	defer file.Close()
	examples, err := eval.ReadHistory(file, "")
	testbed.Check(t, err)
	issues := make([]store.Example, len(examples))
	for i, example := range examples {
		issues[i] = store.Example{
			ID:      store.Key{Tracker: "gitea", ID: example.StoryID},
			Project: "team",
			Key:     example.StoryID,
			Example: reconcile.NewExample(example.Story, example.Points, example.Created),
		}
	}
	return issues
}

// recordedAnswers returns the large model's answers, by project and then by issue.
func recordedAnswers(t *testing.T) map[string]map[string]points.Given {
	t.Helper()
	file, err := os.Open(filepath.Join(*data, "recorded", "large.csv"))
	testbed.Check(t, err)
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	testbed.Check(t, err)
	answers := map[string]map[string]points.Given{}
	for _, row := range rows[1:] {
		project := row[0]
		answer, err := strconv.ParseFloat(row[2], 64)
		testbed.Check(t, err)
		if answers[project] == nil {
			answers[project] = map[string]points.Given{}
		}
		answers[project][row[1]] = points.Given(answer)
	}
	return answers
}

// squeezed returns only the letters and digits of a text, which a prompt keeps as they are.
func squeezed(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), "")
}

// finderOf returns a function that gives the index of the issue which a prompt asks about. That is the one with the
// longest title, and then start of a description, that the prompt holds.
func finderOf(issues []store.Example) func(prompt string) int {
	titles := make([]string, len(issues))
	openings := make([]string, len(issues))
	for i, issue := range issues {
		titles[i] = squeezed(issue.Story.Title)
		description := squeezed(issue.Story.Description)
		openings[i] = description[:min(len(description), 200)]
	}
	return func(prompt string) int {
		prompt = squeezed(prompt)
		var found, longest int
		for i, title := range titles {
			if !strings.Contains(prompt, title) {
				continue
			}
			length := len(title)
			if strings.Contains(prompt, openings[i]) {
				length += len(openings[i])
			}
			if length > longest {
				found = i
				longest = length
			}
		}
		return found
	}
}

// outcome sums up the estimates of one team.
type outcome struct {
	estimates, spared int
	// errors and medianErrors add up how far the estimates and the team's median were off.
	errors, medianErrors float64
}

// add estimates an issue. Known are the issues that have been taught, and without any the estimate is not scored.
func (o *outcome) add(p *player, issue store.Example, known []store.Example) {
	estimate := p.estimate(issue)
	if len(known) == 0 {
		return
	}
	given := make([]points.Given, len(known))
	for i, example := range known {
		given[i] = example.Points
	}
	slices.Sort(given)
	median := (given[(len(given)-1)/2] + given[len(given)/2]) / 2
	o.errors += math.Abs(float64(estimate.Points - issue.Points))
	o.medianErrors += math.Abs(float64(median - issue.Points))
	o.estimates++
	if estimate.ModelPoints == 0 {
		o.spared++
	}
}

// playReplay starts with no history, and teaches each issue's points a week after it was created.
func playReplay(p *player, issues []store.Example) (played outcome) {
	known := 0
	for _, issue := range issues {
		taught := known
		for issue.Created.Sub(issues[known].Created) >= 7*24*time.Hour {
			known++
		}
		if known > taught {
			p.teach(issues[taught:known]...)
		}
		played.add(p, issue, issues[:known])
	}
	return played
}

// playImport teaches the older half of the issues, and estimates the newer.
func playImport(p *player, issues []store.Example) (played outcome) {
	half := len(issues) / 2
	p.teach(issues[:half]...)
	for _, issue := range issues[half:] {
		played.add(p, issue, issues[:half])
	}
	return played
}

// playRecorded plays each team that the large model answered for. It returns the geometric mean of the teams' errors,
// each divided by the median's.
func playRecorded(t *testing.T, play func(*player, []store.Example) outcome) float64 {
	t.Helper()
	recorded := recordedAnswers(t)
	var ratios []float64
	var estimates, spared int
	for _, project := range slices.Sorted(maps.Keys(recorded)) {
		answers := recorded[project]
		isUnanswered := func(issue store.Example) bool { return answers[issue.Key] == 0 }
		issues := slices.DeleteFunc(realIssues(t, project), isUnanswered)
		find := finderOf(issues)
		p := newPlayer(
			t,
			policy.WhenUseful,
			func(prompt string) points.Given { return answers[issues[find(prompt)].Key] },
		)
		played := play(p, issues)
		ratio := played.errors / played.medianErrors
		ratios = append(ratios, ratio)
		estimates += played.estimates
		spared += played.spared
		t.Logf("%s: %.3f, spared on %d issues", project, ratio, played.spared)
	}
	mean := stat.GeometricMean(ratios, nil)
	t.Logf("all teams: %.3f, spared on %d of %d issues", mean, spared, estimates)
	return mean
}

// The bounds are those that TestConformanceWithALargeModel, in cmd/pointbot, sets for a model that is always asked.
func TestConformanceOfALargeModelThatMayBeSpared(t *testing.T) {
	t.Parallel()
	t.Run("replay", func(t *testing.T) {
		t.Parallel()
		if ratio := playRecorded(t, playReplay); ratio > 0.805 {
			t.Errorf("the ratio is %.3f, want at most 0.805", ratio)
		}
	})
	t.Run("import", func(t *testing.T) {
		t.Parallel()
		if ratio := playRecorded(t, playImport); ratio > 0.8 {
			t.Errorf("the ratio is %.3f, want at most 0.8", ratio)
		}
	})
}

func TestConformanceOfAUselessModelThatTurnsGood(t *testing.T) {
	t.Parallel()
	// These are the teams with more than 1,000 issues.
	for _, project := range []string{"DM", "EVG", "MDL", "NEXUS", "TISTUD"} {
		t.Run(project, func(t *testing.T) {
			t.Parallel()
			issues := realIssues(t, project)[:1000]
			find := finderOf(issues)
			var turnsGood atomic.Bool
			p := newPlayer(t, policy.WhenUseful, func(prompt string) points.Given {
				if turnsGood.Load() {
					return issues[find(prompt)].Points
				}
				return randomPoints(find(prompt))
			})
			p.teach(issues[:100]...)

			const useless = 200
			calls := p.play(issues[100:][:useless]...)
			turnsGood.Store(true)
			untilBack := p.playUntilBack(issues[100+useless:])
			t.Logf("%d calls for %d issues, and back after %d more", calls, useless, untilBack)
			if calls > useless/5 {
				t.Error("want at most a fifth of the calls")
			}
		})
	}
}
