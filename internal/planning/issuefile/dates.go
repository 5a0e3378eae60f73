package issuefile

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"pointbot/internal/plumbing/table"
)

// These are the orders of day and month, as --dates names them.
const (
	DayFirst   = "day-first"
	MonthFirst = "month-first"
)

// dateColumns share one order of day and month, so a 25/03/2024 in any of them
// settles what every 03/04/2024 means.
var dateColumns = []table.Column{table.Created, table.Closed, table.MilestoneStart, table.MilestoneDue}

// readDates sets the dates of all issues.
func (f *File) readDates(options Options) error {
	required := []table.Column{table.Created}
	if options.Closing {
		required = dateColumns
	}
	order := options.Dates
	if order == "" {
		detected, err := detectDateOrder(f.table, required)
		if err != nil {
			return err
		}
		order = detected
	}
	for i := range f.Issues {
		issue := &f.Issues[i]
		for _, column := range dateColumns {
			cell := issue.row.Get(column)
			date, ok := parseDate(cell, order)
			if !ok && cell != "" && slices.Contains(required, column) {
				return fmt.Errorf("%s: %.40q is not a date, or not in the order of the others: "+
					"write dates as 2024-03-31 or 2024-03-31 15:05", f.table.Place(*issue.row), cell)
			}
			issue.setDate(column, date)
		}
	}
	f.fillCreationDates()
	return nil
}

func (i *Issue) setDate(column table.Column, date time.Time) {
	switch column {
	case table.Created:
		i.Created = date
	case table.Closed:
		i.Closed = date
	case table.MilestoneStart:
		i.Milestone.Start = date
	case table.MilestoneDue:
		i.Milestone.Due = date
	}
}

// fillCreationDates gives each issue without a date of creation that of the issue
// above it. Issues at the top of the file get the first date that follows.
func (f *File) fillCreationDates() {
	first := slices.IndexFunc(f.Issues, func(issue Issue) bool { return !issue.Created.IsZero() })
	if first < 0 {
		return
	}
	previous := f.Issues[first].Created
	for i := range f.Issues {
		issue := &f.Issues[i]
		if issue.Created.IsZero() {
			issue.Created = previous
		}
		previous = issue.Created
	}
}

// dottedDate matches the start of "3.4.2024". Only countries that put the day first write dates with dots.
var dottedDate = regexp.MustCompile(`^\d\d?\. ?\d\d?\.`)

// detectDateOrder returns the order of the first date that is valid in only one
// order. If there is no such date, it fails if a date in a required column is ambiguous.
func detectDateOrder(t *table.Table, required []table.Column) (string, error) {
	var firstAmbiguity error
	for _, row := range t.Rows {
		for _, column := range dateColumns {
			cell := row.Get(column)
			dayFirst, validDayFirst := parseDate(cell, DayFirst)
			monthFirst, validMonthFirst := parseDate(cell, MonthFirst)
			if validDayFirst && !validMonthFirst {
				return DayFirst, nil
			}
			if validMonthFirst && !validDayFirst {
				return MonthFirst, nil
			}
			ambiguous := !dayFirst.Equal(monthFirst) && !dottedDate.MatchString(cell)
			if ambiguous && firstAmbiguity == nil && slices.Contains(required, column) {
				firstAmbiguity = ambiguousDateError(t.Place(row), cell)
			}
		}
	}
	if firstAmbiguity != nil {
		return "", firstAmbiguity
	}
	return DayFirst, nil
}

func ambiguousDateError(place, cell string) error {
	return fmt.Errorf("%s: the date %q is ambiguous, as it could be day-first or month-first: "+
		"say which with --dates day-first or --dates month-first, or write dates as 2024-03-31", place, cell)
}
