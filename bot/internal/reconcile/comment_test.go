package reconcile_test

import (
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

var update = flag.Bool("update", false, "rewrite the golden file")

func TestComments(t *testing.T) {
	full := reconcile.Estimate{
		Result: estimator.Result{
			Points: points.Snap(13), Confidence: points.High, Grams: 0.00613, GramsMethod: "modelled", Model: "qwen3:4b-instruct", Strategy: estimator.Rubric,
			Reasoning: "Three services change.", Factors: estimator.Factors{Complexity: points.Snap(8), Effort: points.Snap(13), Risk: points.Snap(5)},
			Distribution: points.Distribution{0, 0, 0, 0.05, 0.25, 0.6, 0.1},
		},
		Record: reconcile.Record{Issues: 80, Error: 1.24, MedianError: 1.71, WithinStep: 0.9},
	}
	down := estimator.Failure{Cause: "the model server could not be reached", Passing: true}
	show := func(b *board, estimate reconcile.Estimate) {
		b.state.Estimates.New = &estimate
		b.state.Adopt(b.setting, b.clock)
		b.tend()
	}
	var got strings.Builder
	for _, c := range []struct {
		name  string
		story func(*board)
	}{
		{"an estimate", func(b *board) { show(b, full) }},
		{"suggested", func(b *board) { b.setting.Mode = policy.Suggest; show(b, full) }},
		{"beside the team's, with help", func(b *board) {
			show(b, full)
			b.order("/estimate 1", b.tick())
			b.order("/estimate help", b.tick())
		}},
		{"split", func(b *board) {
			split := full
			split.Parts = []reconcile.Part{{Title: "Copy the rows", Points: points.Snap(5)}, {Title: "Switch the readers"}}
			show(b, split)
		}},
		{"a placeholder", func(b *board) { b.adopt(estimator.Result{Points: points.Snap(5), Fallback: true, Failure: down}) }},
		{"vague, from history alone, explained", func(b *board) {
			b.state.Display.Explained = true
			b.adopt(estimator.Result{
				Points: points.Snap(2), Confidence: points.Low, Grams: 0.0000004, GramsMethod: "modelled", Failure: down, Question: "What should be faster?",
			})
		}},
	} {
		b := newBoard(t)
		c.story(b)
		comment := b.state.Comment(b.issue, []reconcile.Citation{{Key: "SHOP-4", URL: "https://jira.example.com/browse/SHOP-4", Title: "Shard the orders", Points: 13}})
		fmt.Fprintf(&got, "== %s\n%s", c.name, prose("", comment.Body...))
		got.WriteString(prose("folded: ", comment.Folded...) + prose("footer: ", trackers.Block{Spans: comment.Footer}) + "\n")
	}
	const golden = "testdata/comments.txt"
	if *update {
		if err := os.WriteFile(golden, []byte(got.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if diff := cmp.Diff(string(want), got.String()); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
}

func prose(prefix string, blocks ...trackers.Block) string {
	var out strings.Builder
	for _, block := range blocks {
		if out.WriteString(prefix); block.Item {
			out.WriteString("- ")
		}
		for _, span := range block.Spans {
			if out.WriteString(span.Text); span.URL != "" {
				out.WriteString("<" + span.URL + ">")
			}
		}
		out.WriteString("\n")
	}
	return out.String()
}

func TestTheFirstReleasesMarkerIsStillRead(t *testing.T) {
	const marker = `{"revision":1,"ledger":{"read":"2001-09-09T01:46:41Z","read_then":1,"own":[{"slot":"points","value":"3"}]},"revealed":true,
		"shown":{"predicted_sp":3,"confidence":"low","emissions_gco2":0.0001,"emissions_method":"modelled","model":"m","strategy":"cot","fingerprint":"e5c4"}}`
	b := newBoard(t)
	b.add(self, label(3))
	b.issue.Notes = []trackers.Note{{ID: "7", Author: self, Marker: base64.RawURLEncoding.EncodeToString([]byte(marker))}}
	b.look()
	if _, chosen := b.state.Ledger.Choice(b.issue); chosen || b.state.NeedsEstimate("e5c4", b.clock) || b.state.CommentDue(b.issue, b.setting) {
		t.Fatalf("the recovered state is %+v", b.state)
	}
}
