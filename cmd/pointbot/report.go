package main

import (
	"context"
	"os"

	"pointbot/bot"
)

type reportCommand struct {
	Project string `arg:"" optional:"" help:"${project_forms}, or a team of POINTBOT_TEAMS (default: all projects)."`
	Format  string `enum:"markdown,json,csv" default:"markdown" help:"The output: markdown, json or csv."`
}

func (reportCommand) Help() string {
	return `Prints the dashboard's figures. It needs only the database, and works beside a running bot.

Example:

	pointbot report acme/shop
	pointbot report --format csv > points.csv`
}

func (c reportCommand) Run(ctx context.Context, s settings) error {
	return s.withStoredBot(ctx, "report on", func(b *bot.Bot) error {
		return b.WriteReport(ctx, os.Stdout, c.Project, c.Format)
	})
}
