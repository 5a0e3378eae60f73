package backlog_test

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pointbot/estimator"
	"pointbot/estimator/backlog"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/internal/test/testbed"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func row(text string, size float64) backlog.Row {
	title, description, _ := strings.Cut(text, "|")
	return backlog.Row{Story: story.Story{Title: title, Description: description}, Points: points.Snap(size)}
}

func TestInconsistencies(t *testing.T) {
	const orders, invoices = "Export orders as CSV", "Export the invoices to CSV"
	for _, c := range []struct {
		name string
		a, b backlog.Row
		want int
	}{
		{"3 and 13", row(orders, 3), row(invoices, 13), 1},
		{"3 and 8, the larger first", row(orders, 8), row(invoices, 3), 1},
		{"word forms", row("Caching of prices", 2), row("Cache the price", 8), 1},
		{"two steps, but 4 points", row(orders, 1), row(invoices, 5), 0},
		{"8 points, but one step", row(orders, 13), row(invoices, 21), 0},
		{"other work", row(orders, 3), row("Import supplier prices", 13), 0},
		{"a reason for more", row(orders, 3), row(invoices+"|They live in a legacy system.", 13), 0},
		{"a reason for less", row(orders+"|The query already exists.", 3), row(invoices, 13), 0},
		{"the same reason twice", row(orders+"|For the audit.", 3), row(invoices+"|For the audit.", 13), 1},
		{"much longer", row(orders, 3), row(invoices+"|"+strings.Repeat("And more. ", 20), 13), 0},
		{"another surface", row("Add order search button", 2), row("Add order search endpoint", 8), 0},
		{"no points", backlog.Row{Story: story.Story{Title: orders}}, row(invoices, 13), 0},
	} {
		if pairs, total := backlog.Inconsistencies([]backlog.Row{c.a, c.b}); total != c.want || len(pairs) != c.want {
			t.Errorf("%s: %d pairs: %v", c.name, total, pairs)
		}
	}
}

func summarize(results ...estimator.Result) estimator.Batch {
	requests := make([]estimator.Request, len(results))
	for i, result := range results {
		requests[i].Story.Title = result.Title
	}
	return backlog.Summarize(requests, results)
}

func TestTenStrongestAreShownAndTheRestCounted(t *testing.T) {
	for small, want := range map[int]string{12: "And 3 more possible inconsistencies.", 300: "And at least 190 more possible inconsistencies."} {
		results := []estimator.Result{
			{Title: "Export orders as CSV", Points: points.Snap(8)},
			{Title: "Export orders as CSV", Points: points.Snap(1)},
		}
		for i := range small {
			title := fmt.Sprint("Export orders as CSV ", i)
			results = append(results, estimator.Result{Title: title, Points: points.Snap(3)})
		}
		notes := summarize(results...).Notes
		if len(notes) != 11 || notes[10] != want || !strings.Contains(notes[0], "(1 pts)") {
			t.Errorf("got %q", notes)
		}
	}
}

func TestOutputs(t *testing.T) {
	p := points.Snap
	judged := func(title string, size float64, judges ...points.Points) estimator.Result {
		return estimator.Result{
			Title:       title,
			Points:      p(size),
			Confidence:  points.Medium,
			Judges:      judges,
			Seconds:     1.5,
			Grams:       0.004,
			GramsMethod: "modelled",
			Model:       "m",
			Strategy:    estimator.Rubric,
			Factors:     estimator.Factors{Complexity: p(2), Effort: p(size), Risk: p(1)},
		}
	}
	down := estimator.Failure{Cause: "the model server could not be reached"}
	vague := judged("Improve performance", 8, p(8), p(8), p(8))
	vague.Question = "What should be faster, and by how much?"
	batch := summarize(
		judged("Export orders as CSV", 3, p(3), p(3), p(5)),
		judged("Export invoices as CSV", 13, p(5), p(13), p(13)),
		judged("=SUM(A1) | <b>*user_id*</b>\x1b[2J", 5, p(3), points.Points{}, p(8)),
		judged("导出订单", 2, p(2), p(2), p(2)),
		vague,
		estimator.Result{Title: "Add tags", Points: p(5), Fallback: true, Failure: down},
		estimator.Result{Title: "Fix login", Points: p(2), Failure: down},
	)
	for name, write := range map[string]func(io.Writer) error{
		"table.md":   func(w io.Writer) error { return backlog.WriteMarkdown(w, batch, false) },
		"factors.md": func(w io.Writer) error { return backlog.WriteMarkdown(w, batch, true) },
		"table.csv":  func(w io.Writer) error { return backlog.WriteCSV(w, batch) },
		"table.json": func(w io.Writer) error { return backlog.WriteJSON(w, batch) },
	} {
		var got strings.Builder
		testbed.Check(t, write(&got))
		path := filepath.Join("testdata", name+".golden")
		if *update {
			testbed.Check(t, os.WriteFile(path, []byte(got.String()), 0o644))
		}
		want, err := os.ReadFile(path)
		testbed.Check(t, err)
		if diff := cmp.Diff(string(want), got.String()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// BenchmarkTenTimesTheItems reads, estimates, checks and writes 1,000 and then
// 10,000 items, from a history of 10,000. The ratio of their times is "x-1000".
func BenchmarkTenTimesTheItems(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := rand.NewZipf(random, 1.1, 4, 5000)
	words := func(count int) string {
		var text strings.Builder
		for range count {
			fmt.Fprintf(&text, "word%d ", vocabulary.Uint64())
		}
		return text.String()
	}
	engine, err := estimator.New(estimator.Options{Model: estimator.NoModel})
	testbed.Check(b, err)
	for i := range 10_000 {
		known := story.Story{Title: words(6), Description: words(40)}
		engine.Learn(
			estimator.Example{StoryID: fmt.Sprint(i), Story: known, Points: points.Given(1 + len(known.Title)%13)},
		)
	}
	plan := func(count int) time.Duration {
		var text strings.Builder
		for range count {
			fmt.Fprintf(&text, "- %s\n  %s\n", words(6), words(40))
		}
		began := time.Now()
		list, err := backlog.Read(strings.NewReader(text.String()), "")
		testbed.Check(b, err)
		plan, err := backlog.Planner{Estimator: engine}.Run(b.Context(), list.Items)
		testbed.Check(b, err)
		testbed.Check(b, backlog.WriteMarkdown(io.Discard, plan.Batch, false))
		return time.Since(began)
	}
	plan(1) // The history is built at the first estimate, and would flatter the ratio.
	var small, large time.Duration
	for b.Loop() {
		small += plan(1000)
		large += plan(10_000)
	}
	b.ReportMetric(float64(large)/float64(small), "x-1000")
	b.ReportMetric(large.Seconds()/float64(b.N), "s/10000")
}
