package forecast

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"pointbot/internal/plumbing/table"
)

// Write writes the forecast as JSON if the format is "json", and otherwise as Markdown.
func (f Forecast) Write(w io.Writer, format string) error {
	if format == "json" {
		return table.WriteJSON(w, f)
	}
	_, err := io.WriteString(w, f.Markdown())
	return err
}

// Markdown returns the forecast's sentences, followed by tables of the open issues and of the velocity.
func (f Forecast) Markdown() string {
	blocks := []string{
		table.Plain(f.Headline()),
		strings.TrimSpace(f.Capacity() + " " + f.Promise()),
		strings.Join(f.Notes, " "),
		f.openIssuesTable(),
		f.Velocity.sprintsTable(),
		f.Velocity.weeksTable(),
	}
	blocks = slices.DeleteFunc(blocks, func(block string) bool { return block == "" })
	return strings.Join(blocks, "\n\n") + "\n"
}

func (f Forecast) openIssuesTable() string {
	rows := [][]string{{"Open issue", "Points", "Done by the due date"}}
	for _, issue := range f.Open {
		if issue.Chance != nil {
			rows = append(rows, []string{issue.Key + " " + issue.Title, issue.Size(), Chance(issue.Chance)})
		}
	}
	return tableUnlessEmpty(rows)
}

func (v Velocity) sprintsTable() string {
	rows := [][]string{{"Sprint", "Points finished"}}
	for _, sprint := range v.Sprints {
		rows = append(rows, []string{sprint.Name, fmt.Sprint(sprint.Points)})
	}
	return tableUnlessEmpty(rows)
}

func (v Velocity) weeksTable() string {
	rows := [][]string{{"Week from", "Points finished"}}
	for _, week := range v.Weeks {
		rows = append(rows, []string{week.Date.String(), fmt.Sprint(week.Points)})
	}
	return tableUnlessEmpty(rows)
}

// tableUnlessEmpty returns a Markdown table, or "" if the header is the only row.
func tableUnlessEmpty(rows [][]string) string {
	if len(rows) == 1 {
		return ""
	}
	return strings.TrimSpace(table.Markdown(rows))
}
