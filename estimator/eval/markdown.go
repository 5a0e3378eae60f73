package eval

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"pointbot/estimator"
	"pointbot/internal/plumbing/table"
)

// WriteMarkdown writes the verdict and the figures behind it, in tables that
// are also readable in a terminal.
func (c Comparison) WriteMarkdown(w io.Writer) error {
	blocks := []string{c[0].Summary.conclusion(), c.scores(), c.confidence(), c.costs()}
	if projects := c[0].Summary.Projects; projects != nil {
		blocks = append(blocks, projectTable(projects))
	}
	for _, note := range c.notes() {
		blocks = append(blocks, table.Plain(note)+"\n")
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}

func (s Summary) conclusion() string {
	return fmt.Sprintf("**Verdict: %s.** Over %d issues the estimates were off by %.2f points on average, and the team's median by %.2f.\n",
		s.Verdict, s.Issues, s.MAE, s.MedianMAE)
}

// name says what was replayed.
func (s Summary) name() string {
	switch {
	case s.Model != estimator.NoModel && s.History:
		return fmt.Sprintf("%s, %s, with history", s.Model, s.Strategy)
	case s.Model != estimator.NoModel:
		return fmt.Sprintf("%s, %s, alone", s.Model, s.Strategy)
	case s.History:
		return "History alone"
	}
	return "No model, no history"
}

func (c Comparison) scores() string {
	rows := [][]string{{"Estimate", "MAE", "Exact", c.near(), "MAE minus the median's (95%)"}}
	add := func(name string, score Score, difference string) {
		rows = append(rows, []string{name, fmt.Sprintf("%.2f", score.MAE), percent(score.Exact), percent(score.WithinOneStep), difference})
	}
	for _, report := range c {
		s := report.Summary
		add(s.name(), Score{s.MAE, s.Exact, s.WithinOneStep}, s.difference())
		if s.History && s.ModelAlone != (Score{}) {
			add("… the model's own answers", s.ModelAlone, "")
		}
	}
	baselines := c[0].Summary.Baselines
	add("Always the median", baselines.Median, "")
	add("Always the mean", baselines.Mean, "")
	add("Always "+c[0].Summary.Scale.Name(c[0].Summary.Scale.Placeholder()), baselines.Constant, "")
	return table.Markdown(rows)
}

// near is the heading of the share of estimates that were near the team's points.
func (c Comparison) near() string {
	words := c[0].Summary.Scale.NearWords()
	return strings.ToUpper(words[:1]) + words[1:]
}

func (o Outcome) difference() string {
	return fmt.Sprintf("%+.2f (%+.2f to %+.2f)", o.MAE-o.MedianMAE, o.Interval[0], o.Interval[1])
}

func (c Comparison) confidence() string {
	rows := [][]string{{c.near() + ", by confidence", "High", "Medium", "Low"}}
	for _, report := range c {
		s := report.Summary
		row := []string{s.name()}
		for _, level := range []estimator.Hits{s.High, s.Medium, s.Low} {
			cell := "none"
			if level.Issues > 0 {
				cell = fmt.Sprintf("%s of %d", percent(float64(level.WithinOneStep)/float64(level.Issues)), level.Issues)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return table.Markdown(rows)
}

func (c Comparison) costs() string {
	rows := [][]string{{"Cost", "Seconds", "gCO2", "Failures", "Model digest", "Prompt hash"}}
	for _, report := range c {
		s := report.Summary
		rows = append(rows, []string{
			s.name(), fmt.Sprintf("%.2f", s.Seconds), fmt.Sprintf("%.4f %s", s.Grams, s.GramsMethod), percent(s.FailureRate),
			fmt.Sprintf("%.12s", cmp.Or(strings.TrimPrefix(s.Digest, "sha256:"), "none")), cmp.Or(s.PromptHash, "none"),
		})
	}
	return table.Markdown(rows)
}

func projectTable(projects []Project) string {
	rows := [][]string{{"Project", "Issues", "MAE", "The median's", "Difference (95%)", "Verdict"}}
	for _, p := range projects {
		rows = append(rows, []string{
			fmt.Sprintf("%.60s", cmp.Or(p.Name, "(none)")), strconv.Itoa(p.Issues),
			fmt.Sprintf("%.2f", p.MAE), fmt.Sprintf("%.2f", p.MedianMAE), p.difference(), string(p.Verdict),
		})
	}
	return table.Markdown(rows)
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
