package main

import (
	"context"
	"errors"
	"os"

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
	if err := s.checkDatabase("report on"); err != nil {
		return err
	}
	b, err := bot.New(ctx, bot.Options{Database: string(s.Database), Policy: s.Policy(), Calls: s.Calls, Logger: s.log})
	if err != nil {
		return err
	}
	return errors.Join(b.WriteReport(ctx, os.Stdout, c.Project, c.Format), b.Close())
}
