package issuefile

import (
	"io"
	"strings"
	"time"

	"pointbot/internal/plumbing/table"
)

// historyHeader names the cells that historyRow returns.
var historyHeader = []string{
	"story_id",
	"project",
	"created",
	"closed",
	"title",
	"description",
	"acceptance_criteria",
	"story_points",
	"type",
	"resolution",
	"milestone",
	"milestone_start",
	"milestone_due",
}

// Write writes issues as a CSV file, from which ReadHistory reads the same issues back.
func Write(w io.Writer, issues []Issue) error {
	rows := [][]string{historyHeader}
	for _, issue := range issues {
		rows = append(rows, historyRow(issue))
	}
	return table.WriteCSV(w, rows)
}

func historyRow(issue Issue) []string {
	var points, issueType, resolution string
	if issue.Points != 0 {
		points = issue.Points.String()
	}
	if issue.Unsized {
		issueType = "epic"
	}
	if issue.Dropped {
		resolution = "not planned"
	}
	return []string{
		issue.ID,
		issue.Project,
		dateCell(issue.Created),
		dateCell(issue.Closed),
		issue.Story.Title,
		strings.TrimSpace(issue.Story.Description),
		strings.TrimSpace(issue.Story.AcceptanceCriteria),
		points,
		issueType,
		resolution,
		issue.Milestone.Name,
		dateCell(issue.Milestone.Start),
		dateCell(beforeMidnight(issue.Milestone.Due)),
	}
}

func dateCell(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}

// beforeMidnight moves a deadline at midnight UTC one second earlier. A forecast
// reads midnight as a date without a time, and would allow the whole day after it.
func beforeMidnight(due time.Time) time.Time {
	if !due.IsZero() && due.Equal(due.Truncate(24*time.Hour)) {
		return due.Add(-time.Second)
	}
	return due
}
