package main

import (
	"strings"
	"time"
)

// This file dates the sample team's finished sprints. The current sprint starts today.

const (
	// sprintDays is the number of working days in a sprint.
	sprintDays = 10
	// planningDays is how many working days before its start a sprint's issues are filed.
	planningDays = 2
)

type pastSprint struct {
	due    time.Time
	issues []pastIssue
}

// pastSprints returns the finished sprints, oldest first.
func pastSprints(c calendar) []pastSprint {
	tables := strings.Split(finishedIssues, "\n\n")
	var sprints []pastSprint
	for i, table := range tables {
		start := (i - len(tables)) * sprintDays
		// The team runs out of work up to two days early.
		busyDays := sprintDays - i%3
		sprints = append(sprints, pastSprint{
			due:    c.day(start + sprintDays - 1),
			issues: finishInTurn(samples(table), c, start, busyDays),
		})
	}
	return sprints
}

// finishInTurn gives each of a sprint's issues a part of the busy days that matches its points.
func finishInTurn(issues []sample, c calendar, start, busyDays int) []pastIssue {
	total := 0
	for _, issue := range issues {
		total += issue.points
	}
	var finished []pastIssue
	done := 0
	for _, issue := range issues {
		done += issue.points
		day := start + done*(busyDays-1)/total
		finished = append(finished, pastIssue{sample: issue, added: c.day(start - planningDays), done: c.day(day)})
	}
	return finished
}
