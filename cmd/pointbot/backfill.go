package main

import (
	"context"
	"fmt"
	"time"

	"pointbot/bot"
	"pointbot/bot/policy"
)

type backfillCommand struct {
	Project  string `arg:"" help:"${project_forms}, or a pattern such as acme/*."`
	Yes      bool   `help:"Carry the plan out."`
	Comments bool   `xor:"undo" help:"Post the bot's comment too, which notifies each issue's watchers."`
	Undo     bool   `xor:"undo" help:"Remove the bot's labels, field values and comments from the project, and nothing of a person's."`
}

func (backfillCommand) Help() string {
	return `Shows the plan, and writes only with --yes. A run that was stopped goes on where it was.

Example:

	pointbot backfill acme/shop
	pointbot backfill acme/shop --yes
	pointbot backfill acme/shop --undo --yes`
}

func (c backfillCommand) Run(ctx context.Context, s settings) error {
	return s.withTrackerBot(ctx, func(b *bot.Bot) error {
		names, err := b.Expand(ctx, c.Project)
		for _, name := range names {
			if c.Project = name; err == nil {
				err = c.backfill(ctx, b)
			}
		}
		return err
	})
}

func (c backfillCommand) backfill(ctx context.Context, b *bot.Bot) error {
	if c.Undo {
		return c.undo(ctx, b)
	}
	plan, err := b.PlanBackfill(ctx, c.Project)
	if err != nil {
		return err
	}
	if plan.Issues == 0 {
		fmt.Printf("%s has no open issue without points.\n", c.Project)
		return nil
	}
	fmt.Printf("%s has %d open issues without points. %s\n", c.Project, plan.Issues, c.writes(plan.Mode))
	if !c.Yes {
		printCost(b.BackfillCost(ctx, plan))
		fmt.Println(nothingWritten)
		return nil
	}
	done, err := b.Backfill(ctx, plan, bot.BackfillOptions{Comments: c.Comments, Progress: progressBar("Estimating")})
	fmt.Printf("Estimated %d issues for %.2g gCO2.\n", done.Estimated, done.Grams)
	if err == nil && done.Failed > 0 {
		err = fmt.Errorf("%d issues got no estimate; pointbot report gives the causes", done.Failed)
	}
	return err
}

const nothingWritten = "Nothing was written. Run it again with --yes to go ahead."

func printCost(took time.Duration, grams float64, err error) {
	if err != nil {
		fmt.Printf("The time and the gCO2 are unknown, because the trial estimate failed: %v.\n", err)
		return
	}
	fmt.Printf("Going by one trial, estimating them takes about %s and %.2g gCO2.\n", max(took.Round(time.Second), time.Second), grams)
}

func (c backfillCommand) writes(mode policy.Mode) string {
	switch {
	case mode == policy.Shadow || mode == policy.Suggest && !c.Comments:
		return fmt.Sprintf("In %s mode the estimates are only stored and scored.", mode)
	case mode == policy.Suggest:
		return "In suggest mode each gets a comment, and no labels."
	case c.Comments:
		return "Each gets labels, its points field if it has one, and a comment."
	default:
		return "Each gets labels and its points field if it has one, but no comment."
	}
}

func (c backfillCommand) undo(ctx context.Context, b *bot.Bot) error {
	if !c.Yes {
		fmt.Printf("This removes the bot's labels, field values and comments from every issue of %s.\n%s\n", c.Project, nothingWritten)
		return nil
	}
	changed, err := b.Undo(ctx, c.Project, progressBar("Undoing"))
	fmt.Printf("Removed what the bot wrote from %d issues.\n", changed)
	return err
}
