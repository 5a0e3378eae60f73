package issuefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/plumbing/table"
)

// Options say what a file does not.
type Options struct {
	Columns table.Mapping
	// Dates is DayFirst, MonthFirst, or empty to let the file's dates decide.
	Dates string
	// Scale gives the points of sizes such as "M".
	Scale points.Scale
	// Closing says that the dates of closing are needed, so that a bad one is an error.
	Closing bool
}

// ReadHistory reads issues with their points and dates, in the file's order.
func ReadHistory(r io.Reader, options Options) (*File, error) {
	t, err := table.Read(r, options.Columns)
	if err != nil {
		return nil, err
	}
	f := storiesOf(t)
	if len(f.Issues) == 0 {
		return nil, errors.New("the file holds no issues")
	}
	if err := cmp.Or(f.readDates(options), f.readPoints(options.Scale)); err != nil {
		return nil, err
	}
	f.numberIssues()
	for i := range f.Issues {
		issue := &f.Issues[i]
		sprints := strings.Split(issue.row.Get(table.Milestone), "\n")
		issue.Milestone.Name = sprints[len(sprints)-1]
		switch security := strings.ToLower(issue.row.Get(table.Security)); {
		case !slices.Contains([]string{"", "false", "no", "none", "0"}, security):
			f.disregard(issue, "with a security level")
		case issue.Unsized:
			f.disregard(issue, "that are epics or sub-tasks")
		case !issue.Points.Teaches():
			f.disregard(issue, "without points")
		}
		issue.row = table.Row{}
	}
	f.warnOfHugeNumbers()
	return f, nil
}

func (f *File) disregard(issue *Issue, reason string) {
	issue.Points = 0
	f.idle[reason]++
}

// numberIssues gives each issue an id of its own, since an example replaces another with the same id.
func (f *File) numberIssues() {
	taken := map[[2]string]bool{}
	for i := range f.Issues {
		issue := &f.Issues[i]
		if issue.ID == "" || taken[[2]string{issue.Project, issue.ID}] {
			issue.ID = "row-" + strconv.Itoa(i+1)
		}
		taken[[2]string{issue.Project, issue.ID}] = true
	}
}

// readDates gives an issue without a date of creation its neighbour's.
func (f *File) readDates(options Options) (err error) {
	needed, order := dateColumns[:1], options.Dates
	if options.Closing {
		needed = dateColumns
	}
	if order == "" {
		if order, err = dateOrder(f.table, needed); err != nil {
			return err
		}
	}
	var first, last time.Time
	for i := range f.Issues {
		issue := &f.Issues[i]
		for n, date := range []*time.Time{&issue.Created, &issue.Closed, &issue.Milestone.Start, &issue.Milestone.Due} {
			var ok bool
			cell := issue.row.Get(dateColumns[n])
			if *date, ok = readDate(cell, order); !ok && cell != "" && slices.Contains(needed, dateColumns[n]) {
				return fmt.Errorf("%s: %.40q is not a date, or not in the order of the others: "+
					"write dates as 2024-03-31 or 2024-03-31 15:05", f.table.Place(issue.row), cell)
			}
		}
		issue.Created = cmp.Or(issue.Created, last)
		first, last = cmp.Or(first, issue.Created), issue.Created
	}
	for i := 0; i < len(f.Issues) && f.Issues[i].Created.IsZero(); i++ {
		f.Issues[i].Created = first
	}
	return nil
}

// Examples returns the issues as the estimator takes them. An example's Team is its project.
func (f *File) Examples() []estimator.Example {
	examples := make([]estimator.Example, len(f.Issues))
	for i, issue := range f.Issues {
		examples[i] = estimator.Example{StoryID: issue.ID, Team: issue.Project, Story: issue.Story, Points: issue.Points, Created: issue.Created}
	}
	return examples
}

// Write writes a history file, which ReadHistory takes back unchanged.
func Write(w io.Writer, issues []Issue) error {
	unless := func(none bool, cell string) string {
		if none {
			return ""
		}
		return cell
	}
	date := func(at time.Time) string { return unless(at.IsZero(), at.UTC().Format(time.RFC3339)) }
	rows := [][]string{{
		"story_id", "project", "created", "closed", "title", "description", "acceptance_criteria", "story_points",
		"type", "resolution", "milestone", "milestone_start", "milestone_due",
	}}
	for _, i := range issues {
		rows = append(rows, []string{
			i.ID, i.Project, date(i.Created), date(i.Closed), i.Story.Title, strings.TrimSpace(i.Story.Description), strings.TrimSpace(i.Story.AcceptanceCriteria),
			unless(i.Points == 0, i.Points.String()), unless(!i.Unsized, "epic"), unless(!i.Dropped, "not planned"),
			i.Milestone.Name, date(i.Milestone.Start), date(lastSecond(i.Milestone.Due)),
		})
	}
	return table.WriteCSV(w, rows)
}

// lastSecond keeps a deadline at midnight from being read as the whole of the next day.
func lastSecond(due time.Time) time.Time {
	if !due.IsZero() && due.Equal(due.Truncate(24*time.Hour)) {
		return due.Add(-time.Second)
	}
	return due
}
