package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"pointbot/bot"
)

type reportCommand struct {
	Project string `arg:"" optional:"" help:"owner/repo on Gitea, the key on Jira (default: all projects)."`
	Format  string `enum:"markdown,json,csv" default:"markdown" help:"The output: markdown, json or csv."`
}

func (reportCommand) Help() string {
	return `Prints the dashboard's figures. It needs only the database, and works beside a running bot.

Example:

	pointbot report acme/shop
	pointbot report --format csv > points.csv`
}

func (c reportCommand) Run(ctx context.Context, s settings) error {
	database := string(s.Database)
	// Opening a mistyped path would make an empty database, and report on that.
	if _, err := os.Stat(database); err != nil && !strings.Contains(database, "://") {
		return fmt.Errorf("there is no database to report on (%w): run this in the bot's folder, or set POINTBOT_DATABASE", err)
	}
	b, err := bot.New(ctx, bot.Options{Database: database, Policy: s.Policy(), Calls: s.Calls, Logger: s.log})
	if err != nil {
		return err
	}
	return errors.Join(b.WriteReport(ctx, os.Stdout, c.Project, c.Format), b.Close())
}
