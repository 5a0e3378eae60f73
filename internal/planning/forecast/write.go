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

// Markdown returns a heading that names the sprint, the forecast's sentences, and tables of the sprint's issues and of
// the velocity.
func (f Forecast) Markdown() string {
	heading := "## Forecast"
	if f.Kind != "" {
		heading += " for " + table.Plain(f.Title())
	}
	blocks := []string{
		heading,
		table.Plain(f.Headline()),
		f.trendText(),
		f.unchangedText(),
		f.Focus(),
		Sentences(f.Capacity(), f.Promise()),
		table.Plain(strings.Join(f.Notes, " ")),
		f.listTable(),
		f.sprintsTable(),
		f.weeksTable(),
	}
	blocks = slices.DeleteFunc(blocks, func(block string) bool { return block == "" })
	return strings.Join(blocks, "\n\n") + "\n"
}

func (f Forecast) trendText() string {
	if f.Trend == nil {
		return ""
	}
	return f.Trend.Text()
}

// unchangedText gives the answer that a what-if is to be compared with. It returns "" for any other question.
func (f Forecast) unchangedText() string {
	if f.unchanged == nil {
		return ""
	}
	return Sentences("Without your changes: "+f.amount(f.unchanged.Remaining)+" left.", f.unchanged.Dates())
}

// listTable has the sprint's issues and their total. If the open ones have a chance of being done in time, it has a
// column for that.
func (f Forecast) listTable() string {
	if len(f.List) == 0 {
		return ""
	}
	chances := map[string]string{}
	for _, issue := range f.Open {
		chances[issue.Key] = Chance(issue.Chance)
	}
	rows := [][]string{{"Issue", "State", f.Unit.Heading(), "Done by the due date"}}
	for _, row := range f.List {
		name := strings.TrimSpace(row.Key + " " + row.Title)
		rows = append(rows, []string{name, row.StateAndRemark(), row.Adds.String(), chances[row.Key]})
	}
	rows = append(
		rows,
		[]string{"Total", fmt.Sprintf("%v done, %v left", f.Done, f.Remaining), fmt.Sprint(f.Total), ""},
	)
	if f.DueChance == nil {
		for i, row := range rows {
			rows[i] = row[:len(row)-1]
		}
	}
	return tableUnlessEmpty(rows)
}

func (f Forecast) sprintsTable() string {
	rows := [][]string{{"Sprint", f.Unit.Heading() + " finished"}}
	for _, sprint := range f.Velocity.Sprints {
		rows = append(rows, []string{sprint.Name, fmt.Sprint(sprint.Points)})
	}
	return tableUnlessEmpty(rows)
}

func (f Forecast) weeksTable() string {
	rows := [][]string{{"Week from", f.Unit.Heading() + " finished"}}
	for _, week := range f.Velocity.Weeks {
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
