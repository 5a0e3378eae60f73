package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"pointbot/estimator"
	"pointbot/estimator/eval"
	"pointbot/estimator/points"
	"pointbot/internal/planning/issuefile"
)

type evalCommand struct {
	File      string               `arg:"" name:"file-or-project" help:"A project, or a file with titles and points: CSV, TSV, xlsx, JSON or Markdown; - for standard input."`
	Model     []string             `placeholder:"NAME" help:"The model, or several to compare: none, openai/NAME, anthropic/NAME or an Ollama model (default: POINTBOT_MODEL)."`
	Strategy  []estimator.Strategy `placeholder:"NAME" help:"The strategy, or several to compare: zero-shot, few-shot-3 (default), team, cot or rubric."`
	Scale     scaleFlag            `placeholder:"SCALE" help:"The team's scale, as \"1 2 4 8\" or t-shirt, or auto to read it from the points (POINTBOT_SCALE)."`
	Format    string               `enum:"markdown,json,csv" default:"markdown" help:"The output: markdown, json or csv."`
	Lag       lag                  `default:"7d" help:"How much older an issue must be to teach another: days, as 7 or 7d, or a time, as 36h."`
	Sample    uint                 `placeholder:"N" help:"Estimate only N issues, the same in every run. The others still teach."`
	NoHistory bool                 `help:"Score the model alone."`
	historyFlags
	Cache string `placeholder:"DIR" help:"Keep the model's replies here, so that a run that was stopped resumes."`
	Plot  string `placeholder:"FILE.svg" help:"Draw the error over time and the confusion matrix."`
}

func (evalCommand) Help() string {
	return `Estimates each issue from the earlier ones of its project, as the bot would have. It writes nothing and needs no database.

Example:

	GITEA_URL=https://git.example.com GITEA_TOKEN=... pointbot eval acme/shop --model none
	pointbot eval jira-export.csv --model none --plot accuracy.svg
	pointbot eval jira-export.csv --model qwen3:4b-instruct --strategy few-shot-3,cot --sample 100 --cache replies`
}

// lag is a duration that may also be given in days.
type lag time.Duration

func (l *lag) UnmarshalText(text []byte) error {
	const mostDays = 36500
	duration, err := time.ParseDuration(string(text))
	if days, notDays := strconv.ParseFloat(strings.TrimSuffix(string(text), "d"), 64); notDays == nil && days <= mostDays {
		duration, err = time.Duration(days*24*float64(time.Hour)), nil
	}
	if err != nil || duration < 0 {
		return fmt.Errorf("%q is not a number of days, as 7, or a time, as 36h", text)
	}
	*l = lag(duration)
	return nil
}

func (c evalCommand) Run(ctx context.Context, s settings) error {
	runs, err := c.runs(s)
	if err != nil {
		return err
	}
	set := s.forProject(c.File).Scale
	file, err := c.history(ctx, s, c.Scale.or(set))
	if err != nil {
		return err
	}
	issues := file.Examples()
	scale, auto := c.Scale.of(file, set)
	if !slices.ContainsFunc(issues, func(issue estimator.Example) bool { return issue.Points.Teaches() }) {
		return fmt.Errorf("%s: no issue has story points, so there is nothing to score", c.File)
	}
	var comparison eval.Comparison
	for _, run := range runs {
		report, err := eval.Replay(ctx, issues, eval.Options{
			Estimator: run, Lag: time.Duration(c.Lag), Sample: int(c.Sample), NoHistory: c.NoHistory,
			Scale: scale, AutoScale: auto,
			Progress: replayProgress(newEstimateProgress(os.Stderr), run.Model),
		})
		if err != nil {
			return err
		}
		comparison = append(comparison, report)
	}
	return c.write(comparison)
}

// history leaves out a project's issues that have no points, which could not be scored.
func (c evalCommand) history(ctx context.Context, s settings, scale points.Scale) (*issuefile.File, error) {
	if !namesProject(c.File) {
		return readHistoryFile(c.File, c.options(scale))
	}
	file, err := s.projectHistory(ctx, c.File)
	if err == nil {
		file.Issues = slices.DeleteFunc(file.Issues, func(issue issuefile.Issue) bool { return issue.Points == 0 })
	}
	return file, err
}

// runs returns the options of each replay: every model with every strategy,
// and the history alone to compare them with. It finds wrong usage before the
// first of them has taken hours.
func (c evalCommand) runs(s settings) (runs []estimator.Options, err error) {
	if c.Plot != "" && !strings.EqualFold(filepath.Ext(c.Plot), ".svg") {
		return nil, usagef("--plot draws SVG, so its file must end in .svg, not %q", c.Plot)
	}
	models, strategies := slices.Clone(c.Model), c.Strategy
	if len(models) == 0 {
		models = []string{s.Model}
	}
	if len(strategies) == 0 {
		strategies = []estimator.Strategy{cmp.Or(s.Strategy, estimator.FewShot)}
	}
	isNone := func(model string) bool { return strings.EqualFold(strings.TrimSpace(model), estimator.NoModel) }
	switch hasNone := slices.ContainsFunc(models, isNone); {
	case hasNone && c.NoHistory:
		return nil, usagef("with --no-history and no model there is nothing to estimate from: name one with --model")
	case !hasNone && !c.NoHistory:
		models = append(models, estimator.NoModel)
	}
	for _, model := range models {
		for _, strategy := range strategies {
			run := s.Estimator(s.log)
			run.Model, run.Strategy, run.CacheDir, run.Judges, run.Parser = model, strategy, c.Cache, nil, ""
			if _, err := estimator.New(run); err != nil {
				return nil, err
			}
			if runs = append(runs, run); isNone(model) {
				break
			}
		}
	}
	return runs, nil
}

func (c evalCommand) write(comparison eval.Comparison) error {
	write := comparison.WriteMarkdown
	switch c.Format {
	case "json":
		write = comparison.WriteJSON
	case "csv":
		write = comparison.WriteCSV
		for _, note := range comparison[0].Notes {
			fmt.Fprintln(os.Stderr, note)
		}
	}
	if err := write(os.Stdout); err != nil || c.Plot == "" {
		return err
	}
	var drawing bytes.Buffer
	if err := comparison[0].Summary.WriteSVG(&drawing); err != nil {
		return err
	}
	return os.WriteFile(c.Plot, drawing.Bytes(), 0o600)
}

// replayProgress shows a bar at a terminal, and elsewhere a line now and then.
func replayProgress(bar *estimateProgress, model string) func(done, total int) {
	shown := time.Now()
	return func(done, total int) {
		if bar.show(done, total); time.Since(shown) > 10*time.Second && !isTerminal(bar.out) {
			fmt.Fprintf(bar, "%s: %d of %d issues\n", model, done, total)
			shown = time.Now()
		}
	}
}
