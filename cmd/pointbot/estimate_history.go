package main

import (
	"context"
	"fmt"
	"os"

	"pointbot/bot"
	"pointbot/estimator"
	"pointbot/estimator/points"
)

// learn teaches the history file, and gives each item its team and scale. An item
// whose project is in that file is estimated from that project alone, and any
// other from the whole file.
func (c estimateCommand) learn(ctx context.Context, s settings, engine *estimator.Estimator, items []estimator.Request) error {
	examples, err := c.examples(ctx, s)
	if err != nil {
		return err
	}
	byTeam := map[string][]estimator.Example{}
	for _, example := range examples {
		if example.Team != "" {
			byTeam[example.Team] = append(byTeam[example.Team], example)
		}
		example.Team = ""
		byTeam[""] = append(byTeam[""], example)
	}
	usages := map[string]points.Usage{}
	for i := range items {
		item := &items[i]
		if byTeam[item.Project] != nil {
			item.Team = item.Project
		}
		item.Scale = c.Scale.or(s.forProject(item.Project).Scale)
		usage, learned := usages[item.Team]
		if !learned {
			engine.Learn(byTeam[item.Team]...)
			usage = usageOf(byTeam[item.Team])
			usages[item.Team] = usage
		}
		if c.Scale.auto {
			item.Scale = usage.Scale()
		} else if advice := usage.Advice(item.Scale, func(better points.Scale) string { return fmt.Sprintf("--scale %q", better) }); !learned && advice != "" {
			fmt.Fprintln(os.Stderr, advice)
		}
	}
	return nil
}

// examples are those of the history file, or else the project's: what the bot has
// learned where its database is here, and otherwise the points on the tracker.
func (c *estimateCommand) examples(ctx context.Context, s settings) (examples []estimator.Example, _ error) {
	set := s.forProject(c.Project).Scale
	switch {
	case c.History != "":
		options := c.options(c.Scale.or(set))
		// --column may be meant for the backlog alone.
		file, err := readHistoryFile(c.History, options)
		if options.Columns = nil; err != nil && len(c.Column) > 0 && !isStdin(c.History) {
			if plain, failure := readHistoryFile(c.History, options); failure == nil {
				file, err = plain, nil
			}
		}
		if err != nil {
			return nil, err
		}
		if scale, auto := c.Scale.of(file, set); c.Scale.auto && !auto {
			c.Scale = scaleFlag{scale: scale, given: true}
		}
		return file.Examples(), nil
	case c.Project != "" && c.File+c.Title == "":
		err := s.withStoredBot(ctx, "learn from", func(b *bot.Bot) (err error) {
			examples, err = b.Examples(ctx, c.Project)
			return err
		})
		if err == nil && len(examples) > 0 {
			fmt.Fprintf(os.Stderr, "Using the %d issues that the bot has learned.\n", len(examples))
			return examples, nil
		}
		file, err := s.projectHistory(ctx, c.Project)
		if err != nil {
			return nil, err
		}
		return file.Examples(), nil
	case c.Scale.auto:
		return nil, usagef("--scale auto reads the scale from a history: give --history")
	}
	return nil, nil
}

func usageOf(examples []estimator.Example) points.Usage {
	usage := points.Usage{}
	for _, example := range examples {
		usage[example.Points]++
	}
	return usage
}

// try has the model answer each team's latest issues, so that it can earn its weight.
func (c estimateCommand) try(ctx context.Context, s settings, engine *estimator.Estimator, items []estimator.Request, meter *estimateProgress) estimator.Cost {
	byTeam := map[string][]estimator.Request{}
	for _, item := range items {
		byTeam[item.Team] = append(byTeam[item.Team], item)
	}
	var trials []estimator.Request
	for _, items := range byTeam {
		count := min(s.TrialsFor(engine), len(items))
		if c.Trials != nil {
			count = int(*c.Trials)
		}
		trials = append(trials, engine.Untried(items[0], count)...)
	}
	if len(trials) > 0 {
		fmt.Fprintf(os.Stderr, "Trying the model on the history's latest issues first (%d); --trials 0 leaves that out.\n", len(trials))
	}
	return engine.Try(ctx, trials, meter.show)
}
