package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"pointbot/bot"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

type forecastCommand struct {
	Source    string  `arg:"" name:"project-or-file" help:"A project or a team in the bot's database, or a history file; - for standard input."`
	Milestone string  `placeholder:"NAME" help:"The milestone or sprint (default: the current one)."`
	Project   string  `placeholder:"NAME" help:"In a file with several projects or teams, the one to forecast."`
	Points    float64 `placeholder:"N" help:"Ask about N points of work, or about that many more than the milestone holds."`
	At        day     `placeholder:"DATE" help:"Forecast from the start of this day, such as 2027-01-04, with the issues as they were then."`
	Format    string  `enum:"markdown,json" default:"markdown" help:"The output: markdown or json."`
	historyFlags
}

func (forecastCommand) Help() string {
	return `Says when the work will be done, how often such dates have held, and what the team usually finishes.
A file needs no tracker and no database.

Example:

	pointbot forecast acme/shop --milestone "Sprint 12"
	pointbot forecast core --at 2027-01-04
	pointbot forecast history.csv --points 120`
}

// day is a date on the command line. It stays text until its time zone is known.
type day struct{ text string }

func (d *day) UnmarshalText(text []byte) error {
	if _, err := time.Parse(time.DateOnly, string(text)); err != nil {
		return fmt.Errorf("%q is not a date such as 2027-01-04", text)
	}
	d.text = string(text)
	return nil
}

// in returns the day's start in a time zone, or the zero time if no day was given.
func (d day) in(zone *time.Location) time.Time {
	start, _ := time.ParseInLocation(time.DateOnly, d.text, zone) // UnmarshalText has refused all but an empty text.
	return start
}

func (c forecastCommand) Run(ctx context.Context, s settings) error {
	if c.Points < 0 || math.IsNaN(c.Points) || math.IsInf(c.Points, 0) {
		return usagef("--points must be a number above 0")
	}
	if !namesProject(c.Source) {
		return c.fromFile(s)
	}
	if c.Project != "" {
		return usagef("--project is for a file; name a project or a team as in: pointbot forecast %s", c.Project)
	}
	return s.withStoredBot(ctx, "forecast from", func(b *bot.Bot) error {
		return b.WriteForecast(ctx, os.Stdout, c.Source, bot.ForecastOptions{
			Milestone: c.Milestone,
			Points:    c.Points,
			At:        c.At.in(time.Local),
			Format:    c.Format,
		})
	})
}

// fromFile forecasts from a history file. It counts days in UTC, so that the file gives
// the same answer everywhere.
func (c forecastCommand) fromFile(s settings) error {
	options := c.fileOptions(s.forProject("").Scale)
	options.Closing = true
	options.PointsOptional = true
	file, err := readHistoryFile(c.Source, options)
	if err != nil {
		return err
	}
	records := file.Records(func(project string) workload.DroppedWords { return s.forProject(project).Dropped })
	if !slices.ContainsFunc(records.Issues, func(issue *workload.Issue) bool { return issue.State != workload.Open }) {
		return fmt.Errorf("%s: no issue has a closing date or a closed status: "+
			"add such a column, or name it with --column closed=NAME or --column status=NAME", c.Source)
	}
	request := forecast.Request{Milestone: c.Milestone, Points: c.Points, At: c.At.in(time.UTC)}
	teamOf := func(string) forecast.Team { return forecast.Team{} }
	answer, err := forecast.FromFile(records, c.Project, request, teamOf, time.Now().UTC())
	if err != nil {
		return err
	}
	return answer.Write(os.Stdout, c.Format)
}
