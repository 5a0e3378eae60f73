package issuefile

import (
	"io"
	"strings"
	"time"

	"pointbot/internal/planning/workload"
	"pointbot/internal/plumbing/table"
	"pointbot/internal/plumbing/words"
)

// historyHeader names the cells that historyRow returns. Scripts may count the columns, so add new ones at the end.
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
	"milestone_state",
	"milestone_closed",
	"status",
	"status_category",
	"updated",
	"type_name",
	"labels",
	"parent_ids",
	"child_ids",
	"unlearned_points",
	"confidential",
	"url",
	"due",
}

// Write writes issues as a CSV file, from which ReadHistory reads the same records back.
func Write(w io.Writer, issues []Issue) error {
	rows := [][]string{historyHeader}
	for _, issue := range issues {
		rows = append(rows, historyRow(issue))
	}
	return table.WriteCSV(w, rows)
}

func historyRow(issue Issue) []string {
	state := issue.Status.State(nil)
	size := sizeCellsOf(issue)
	return []string{
		issue.ID,
		issue.Project,
		dateCell(issue.Created),
		dateCell(issue.Closed),
		issue.Story.Title,
		strings.TrimSpace(issue.Story.Description),
		strings.TrimSpace(issue.Story.AcceptanceCriteria),
		size.learned,
		levelCell(issue),
		resolutionCell(issue.Status.Resolution, state),
		issue.Milestone.Name,
		dateCell(issue.Milestone.Start),
		deadlineCell(issue.Milestone.Due),
		wordIf(issue.Milestone.Closed, "closed"),
		dateCell(issue.Milestone.ClosedAt),
		issue.Status.Name,
		state.String(),
		dateCell(issue.Updated),
		issue.Type,
		strings.Join(issue.Status.Labels, "\n"),
		strings.Join(issue.Parents, "\n"),
		strings.Join(issue.Children, "\n"),
		size.unlearned,
		wordIf(issue.Restricted, "yes"),
		issue.URL,
		dayCell(issue.Due),
	}
}

// sizeCells are the two columns of points, of which a row fills at most one.
type sizeCells struct{ learned, unlearned string }

func sizeCellsOf(issue Issue) sizeCells {
	size := issue.Size
	switch {
	case issue.Points != 0:
		return sizeCells{learned: issue.Points.String()}
	case size.Source == workload.Team && size.Points == 0:
		return sizeCells{learned: "0"}
	case size.Source == workload.Team:
		return sizeCells{unlearned: size.Points.String()}
	default:
		return sizeCells{}
	}
}

func levelCell(issue Issue) string {
	switch issue.Level {
	case workload.SubTask:
		return string(words.SubTask)
	case workload.Epic:
		return string(words.Epic)
	default:
		return ""
	}
}

// resolutionCell makes sure that the resolution alone shows dropped work, whatever else dropped it.
func resolutionCell(resolution string, state workload.State) string {
	if state == workload.Dropped && words.KindOf(resolution) != words.Dropped {
		return "not planned"
	}
	return resolution
}

func wordIf(condition bool, word string) string {
	if condition {
		return word
	}
	return ""
}

func dateCell(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}

// dayCell writes the calendar day that a time shows in its own zone.
func dayCell(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Format(time.DateOnly)
}

// deadlineCell writes a deadline in its own zone, so that the end of a day is read back as the end of the same day in
// any zone. It moves one at midnight UTC a second earlier, because ReadHistory takes that for a date without a time,
// and would allow the whole day after it.
func deadlineCell(due time.Time) string {
	if due.IsZero() {
		return ""
	}
	if isMidnight(due) {
		due = due.Add(-time.Second)
	}
	return due.Format(time.RFC3339)
}
