package main

import (
	"context"
	"fmt"
	"os"

	"pointbot/bot"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/planning/issuefile"
)

// estimateHistory is what the estimate command learns from.
type estimateHistory struct {
	examples []estimator.Example
	// scale is --scale, as it applies to these examples.
	scale scaleFlag
}

// readHistory reads the file of --history or, when estimating a tracker's issues, that
// project's history. With neither, the history is empty.
func (c estimateCommand) readHistory(ctx context.Context, s settings) (estimateHistory, error) {
	switch {
	case c.History != "":
		file, err := c.readHistoryFile(c.Scale.or(s.forProject(c.Project).Scale))
		if err != nil {
			return estimateHistory{}, err
		}
		return estimateHistory{examples: file.Examples(), scale: c.Scale.forFile(file)}, nil
	case c.fromTracker():
		examples, err := s.projectExamples(ctx, c.Project)
		if err != nil {
			return estimateHistory{}, err
		}
		return estimateHistory{examples: examples, scale: c.Scale}, nil
	case c.Scale.auto:
		return estimateHistory{}, usagef("--scale auto reads the scale from a history: give --history")
	default:
		return estimateHistory{scale: c.Scale}, nil
	}
}

// readHistoryFile reads the file of --history. The --column flags may be meant for the
// backlog alone, so a file that cannot be read with them is tried again without.
func (c estimateCommand) readHistoryFile(scale points.Scale) (*issuefile.File, error) {
	options := c.fileOptions(scale)
	file, firstErr := readHistoryFile(c.History, options)
	if firstErr == nil {
		return file, nil
	}
	// Standard input cannot be read twice.
	if len(c.Column) == 0 || isStdin(c.History) {
		return nil, firstErr
	}
	options.Columns = nil
	file, err := readHistoryFile(c.History, options)
	if err != nil {
		return nil, firstErr
	}
	return file, nil
}

// projectExamples returns what the bot has learned for a project, if the bot's database
// is at hand and holds any. Otherwise it reads the project's points from the tracker.
func (s settings) projectExamples(ctx context.Context, project string) ([]estimator.Example, error) {
	var learned []estimator.Example
	err := s.withStoredBot(ctx, "learn from", func(b *bot.Bot) error {
		var err error
		learned, err = b.Examples(ctx, project)
		return err
	})
	if err == nil && len(learned) > 0 {
		fmt.Fprintf(os.Stderr, "Using the %d issues that the bot has learned.\n", len(learned))
		return learned, nil
	}
	file, err := s.projectHistory(ctx, project)
	if err != nil {
		return nil, err
	}
	return file.Examples(), nil
}

// teach has the engine learn the examples that the items need, and sets each item's
// team and scale. An item whose project is in the history is estimated from that
// project alone, and any other item from the whole history.
func (h estimateHistory) teach(s settings, engine *estimator.Estimator, items []estimator.Request) {
	byTeam := h.byTeam()
	// usages has an entry for each team that the engine has learned.
	usages := map[string]points.Usage{}
	for i := range items {
		item := &items[i]
		if byTeam[item.Project] != nil {
			item.Team = item.Project
		}
		item.Scale = h.scale.or(s.forProject(item.Project).Scale)
		usage, learned := usages[item.Team]
		if !learned {
			learnAs(engine, item.Team, byTeam[item.Team])
			usage = usageOf(byTeam[item.Team])
			usages[item.Team] = usage
		}
		if h.scale.auto {
			item.Scale = usage.Scale()
		} else if !learned {
			printScaleAdvice(usage, item.Scale)
		}
	}
}

// byTeam groups the examples by team, without copying them. The team "" gets every example.
func (h estimateHistory) byTeam() map[string][]*estimator.Example {
	byTeam := map[string][]*estimator.Example{}
	for i := range h.examples {
		example := &h.examples[i]
		if example.Team != "" {
			byTeam[example.Team] = append(byTeam[example.Team], example)
		}
		byTeam[""] = append(byTeam[""], example)
	}
	return byTeam
}

// learnAs has the engine learn examples as those of a team.
func learnAs(engine *estimator.Estimator, team string, examples []*estimator.Example) {
	for _, original := range examples {
		example := *original
		example.Team = team
		engine.Learn(example)
	}
}

// usageOf counts how often each number of points occurs.
func usageOf(examples []*estimator.Example) points.Usage {
	usage := points.Usage{}
	for _, example := range examples {
		usage[example.Points]++
	}
	return usage
}

// printScaleAdvice suggests another --scale, if many of a team's points are not on this one.
func printScaleAdvice(usage points.Usage, scale points.Scale) {
	asFlag := func(better points.Scale) string { return fmt.Sprintf("--scale %q", better) }
	if advice := usage.Advice(scale, asFlag); advice != "" {
		fmt.Fprintln(os.Stderr, advice)
	}
}

// runTrials has the model estimate the latest issues of each team's history, and
// returns what that cost. How well it does on them decides how much weight its
// answers get beside the history.
func (c estimateCommand) runTrials(
	ctx context.Context,
	s settings,
	engine *estimator.Estimator,
	items []estimator.Request,
	progress *estimateProgress,
) estimator.Cost {
	byTeam := map[string][]estimator.Request{}
	for _, item := range items {
		byTeam[item.Team] = append(byTeam[item.Team], item)
	}
	var trials []estimator.Request
	for _, teamItems := range byTeam {
		count := min(s.TrialsFor(engine), len(teamItems))
		if c.Trials != nil {
			count = int(*c.Trials)
		}
		trials = append(trials, engine.Untried(teamItems[0], count)...)
	}
	if len(trials) > 0 {
		fmt.Fprintf(os.Stderr, "Trying the model on the history's latest issues first (%d); "+
			"--trials 0 leaves that out.\n", len(trials))
	}
	return engine.Try(ctx, trials, progress.show)
}
