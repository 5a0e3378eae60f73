package eval_test

import (
	"bytes"
	"encoding/xml"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pointbot/estimator"
	"pointbot/estimator/eval"
	"pointbot/internal/test/testbed"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestMarkdown(t *testing.T) {
	other := shop(12)
	for i := range other {
		other[i].Team = "a|b <i>\x1b"
	}
	issues := slices.Concat(shop(90), other)
	model := estimator.Options{Model: "m", OllamaHost: testbed.NewFakeOllama(t, testbed.Always(`{"points": 3}`)).URL}
	comparison := eval.Comparison{replay(t, issues, eval.Options{Estimator: model}), replay(t, issues, eval.Options{})}
	for i := range comparison { // These differ from run to run, or with the prompts.
		s := &comparison[i].Summary
		s.Seconds, s.Grams, s.GramsMethod, s.PromptHash = 1.5, 0.002, "modelled", ""
	}
	var got bytes.Buffer
	testbed.Check(t, comparison.WriteMarkdown(&got))
	if *update {
		testbed.Check(t, os.WriteFile("testdata/comparison.md", got.Bytes(), 0o600))
	}
	want, err := os.ReadFile("testdata/comparison.md")
	testbed.Check(t, err)
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Error(diff)
	}
}

func TestThePlotIsWellFormed(t *testing.T) {
	for issues, periods := range map[int]int{0: 0, 1: 1, 100: 5} {
		summary := replay(t, shop(issues), eval.Options{}).Summary
		summary.Model = "<script>&"
		var written bytes.Buffer
		testbed.Check(t, summary.WriteSVG(&written))
		var drawing struct {
			Title string `xml:"title"`
			Lines []struct {
				Points string `xml:"points,attr"`
			} `xml:"g>polyline"`
		}
		testbed.Check(t, xml.Unmarshal(written.Bytes(), &drawing))
		if !strings.HasPrefix(drawing.Title, "<script>&") || len(drawing.Lines) != 2 ||
			len(strings.Fields(drawing.Lines[0].Points)) != periods {
			t.Errorf("%d issues: %+v", issues, drawing)
		}
	}
}
