package eval_test

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/ollama/ollama/api"

	"pointbot/estimator"
	"pointbot/estimator/eval"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/internal/test/testbed"
)

const day = 24 * time.Hour

// shop is a team that opens an issue a day, and gives each kind its own points,
// now and then a step more.
func shop(issues int) (history []estimator.Example) {
	random := rand.New(rand.NewPCG(1, 2))
	kinds := []string{
		"Correct the spelling on",
		"Validate the postcode in",
		"Export a report of",
		"Migrate the database behind",
	}
	for i := range issues {
		kind := random.IntN(len(kinds))
		history = append(history, estimator.Example{
			StoryID: fmt.Sprint("SHOP-", i+1), Team: "SHOP",
			Story:   story.Story{Title: fmt.Sprintf("%s page%d", kinds[kind], i)},
			Points:  points.Given(points.At(kind*3/2 + random.IntN(4)/3).Int()),
			Created: time.Date(2024, 1, 1+i, 9, 0, 0, 0, time.UTC),
		})
	}
	return history
}

// replay runs with the default lag, and without a model unless one is named.
func replay(t *testing.T, issues []estimator.Example, options eval.Options) eval.Report {
	t.Helper()
	options.Lag = eval.DefaultLag
	if options.Estimator.Model == "" {
		options.Estimator.Model = estimator.NoModel
	}
	report, err := eval.Replay(t.Context(), issues, options)
	testbed.Check(t, err)
	return report
}

func randomModel(request api.ChatRequest) testbed.Reply {
	hash := crc32.ChecksumIEEE([]byte(request.Messages[len(request.Messages)-1].Content))
	return testbed.Reply{Content: fmt.Sprintf(`{"points": %s}`, points.At(int(hash%points.Steps)))}
}

func checkHonest(t *testing.T, r estimator.Record) {
	t.Helper()
	if 10*r.High.WithinOneStep < 9*r.High.Issues || 4*r.Medium.WithinOneStep < 3*r.Medium.Issues {
		t.Errorf("high was right in %+v and medium in %+v", r.High, r.Medium)
	}
}

func answers(items []eval.Item) (all []string) {
	for _, item := range items {
		all = append(all, fmt.Sprint(item.StoryID, item.Points, item.Confidence, item.Distribution))
	}
	return all
}

func hasNote(report eval.Report, part string) bool {
	return slices.ContainsFunc(report.Notes, func(note string) bool { return strings.Contains(note, part) })
}

func TestVerdict(t *testing.T) {
	constant, alternating := shop(100), shop(100)
	for i := range constant {
		constant[i].Points, alternating[i].Points = 3, points.Given(1+i%2)
	}
	always21 := estimator.Options{
		Model:      "m",
		OllamaHost: testbed.NewFakeOllama(t, testbed.Always(`{"points": 21}`)).URL,
	}
	for _, c := range []struct {
		name    string
		issues  []estimator.Example
		options eval.Options
		want    eval.Verdict
	}{
		{"the text tells the points", shop(150), eval.Options{}, eval.Better},
		{"few issues", shop(29), eval.Options{}, eval.NotEnough},
		{"the median is always right", constant, eval.Options{}, eval.NoBetter},
		{"a bad model alone", alternating, eval.Options{Estimator: always21, NoHistory: true}, eval.Worse},
	} {
		summary := replay(t, c.issues, c.options).Summary
		difference := summary.MAE - summary.MedianMAE
		if summary.Verdict != c.want || difference < summary.Interval[0] || difference > summary.Interval[1] {
			t.Errorf("%s: got %q for %.2f in %.2f, want %q",
				c.name, summary.Verdict, difference, summary.Interval, c.want)
		}
		checkHonest(t, estimator.Record{High: summary.High})
	}
}

func TestOnlyIssuesAWeekOlderTeach(t *testing.T) {
	issues, altered := shop(80), shop(80)
	for i := 50; i < 80; i++ {
		altered[i].Points = 21
	}
	one, other := answers(replay(t, issues, eval.Options{}).Items), answers(replay(t, altered, eval.Options{}).Items)
	if diff := cmp.Diff(one[:57], other[:57]); diff != "" {
		t.Errorf("an estimate used points that it could not have known:\n%s", diff)
	}
	if one[57] == other[57] {
		t.Error("an issue exactly seven days older did not teach")
	}
}

func TestProjectsAreReplayedApartAndInTimeOrder(t *testing.T) {
	other := shop(40)
	for i := range other {
		other[i].Team, other[i].Points = "OTHER", 21
	}
	mixed := slices.Concat(other, shop(60))
	slices.Reverse(mixed)
	report := replay(t, mixed, eval.Options{})
	got := answers(report.Items[:60])
	slices.Reverse(got)
	if diff := cmp.Diff(answers(replay(t, shop(60), eval.Options{}).Items), got); diff != "" {
		t.Error(diff)
	}
	projects := report.Summary.Projects
	if len(projects) != 2 || projects[0].Issues != 60 || projects[1].Name != "OTHER" {
		t.Errorf("projects: %+v", projects)
	}
}

func TestScoresUseTheTeamsOwnValues(t *testing.T) {
	issues := shop(4)
	for i, given := range []points.Given{40, 0, 0.5, 4} {
		issues[i].Points, issues[i].Created = given, time.Time{}
	}
	model := estimator.Options{Model: "m", OllamaHost: testbed.NewFakeOllama(t, testbed.Always(`{"points": 3}`)).URL}
	report := replay(t, issues, eval.Options{Estimator: model, NoHistory: true})
	s := report.Summary
	got := []float64{
		float64(len(report.Items)),
		float64(s.Issues),
		s.MAE,
		s.Exact,
		s.Baselines.Median.MAE,
		s.Baselines.Constant.MAE,
		float64(s.Confusion[6][2]),
	}
	want := []float64{4, 3, (37 + 2.5 + 1) / 3, 1.0 / 3, (35 + 39.5 + 16.25) / 3, (35 + 4.5 + 1) / 3, 1}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) ||
		!hasNote(report, "1 of 4 issues have no points") {
		t.Errorf("got %v, want %v; notes %q", got, want, report.Notes)
	}
}

func TestAFileSortedByPointsIsNotReplayed(t *testing.T) {
	issues := shop(40)
	slices.SortFunc(issues, func(a, b estimator.Example) int { return int(b.Points - a.Points) })
	if report := replay(t, issues, eval.Options{}); !report.Summary.History {
		t.Error("dates should put a sorted file back in order")
	}
	for i := range issues {
		issues[i].Created = time.Time{}
	}
	report := replay(t, issues, eval.Options{})
	if report.Summary.Fallbacks != 40 || !hasNote(report, "sorted by points") {
		t.Errorf("%d fallbacks, notes %q", report.Summary.Fallbacks, report.Notes)
	}
}

func TestASampleResumesFromTheCache(t *testing.T) {
	server := testbed.NewFakeOllama(t, randomModel)
	options := eval.Options{
		Sample:    12,
		Lag:       eval.DefaultLag,
		Estimator: estimator.Options{Model: "m", OllamaHost: server.URL, CacheDir: t.TempDir()},
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	interrupted := options
	interrupted.Progress = func(done, _ int) {
		if done == 5 {
			stop()
		}
	}
	if _, err := eval.Replay(ctx, shop(100), interrupted); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want it cancelled", err)
	}
	report := replay(t, shop(100), options)
	if calls := len(server.Requests()); calls != 12 || report.Summary.PromptHash == "" {
		t.Errorf("%d calls for 12 issues, summary %+v", calls, report.Summary)
	}
	sameIssue := func(a, b eval.Item) bool { return a.StoryID == b.StoryID }
	alone := replay(t, shop(100), eval.Options{Sample: 12})
	if !slices.EqualFunc(report.Items, alone.Items, sameIssue) {
		t.Error("two runs took different samples")
	}
}

func TestFailuresAreCountedAndNamed(t *testing.T) {
	server := testbed.NewFakeOllama(t, testbed.Always("I cannot say."))
	report := replay(t, shop(20), eval.Options{Estimator: estimator.Options{Model: "m", OllamaHost: server.URL}})
	if s := report.Summary; s.FailureRate != 1 || s.Fallbacks != 7 || !hasNote(report, "held no estimate") {
		t.Errorf("failure rate %v, %d fallbacks, notes %q", s.FailureRate, s.Fallbacks, report.Notes)
	}
}

func TestIssuesCreatedInBulkGetAHint(t *testing.T) {
	issues := shop(40)
	for i := range issues {
		issues[i].Created = issues[0].Created.Add(time.Duration(i) * day / 100)
	}
	report := replay(t, issues, eval.Options{})
	if !hasNote(report, "--lag 0") || report.Summary.Verdict != eval.NotEnough {
		t.Errorf("notes %q", report.Notes)
	}
}
