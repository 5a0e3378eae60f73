package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// fromFile forecasts from a history file.
func (c forecastCommand) fromFile(s settings, request forecast.Request) error {
	options := c.fileOptions(s.forProject("").Scale)
	options.Closing = true
	options.PointsOptional = true
	options.Zone = func(onlyProject string) *time.Location { return c.fileZone(s, onlyProject) }
	file, err := readHistoryFile(c.Source, options)
	if err != nil {
		return err
	}
	records := file.Records(func(project string) workload.DroppedWords { return s.forProject(project).Dropped })
	if !slices.ContainsFunc(records.Issues, func(issue *workload.Issue) bool { return issue.State != workload.Open }) {
		return fmt.Errorf("%s: no issue has a closing date or a closed status: "+
			"add such a column, or name it with --column closed=NAME or --column status=NAME", c.Source)
	}
	request.Epic = file.EpicNamed(request.Epic)
	request.At = c.At.in(file.Zone)
	teamOf := func(project string) forecast.Team {
		return forecast.Team{Scale: options.Scale, DaysOff: s.forProject(project).DaysOff}
	}
	answer, err := forecast.FromFile(records, c.Project, request, teamOf, time.Now().In(file.Zone))
	if err != nil {
		return err
	}
	return answer.Write(os.Stdout, c.Format)
}

// fileZone returns the time zone in which a file's days are counted. onlyProject is empty unless the file has exactly
// one. If no zone is set it is UTC, and not the machine's, so that a file gives the same answer everywhere.
func (c forecastCommand) fileZone(s settings, onlyProject string) *time.Location {
	return s.TimeZones.Of(cmp.Or(c.Project, onlyProject), time.UTC)
}
