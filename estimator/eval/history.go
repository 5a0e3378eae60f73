package eval

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"pointbot/estimator"
	"pointbot/internal/planning/issuefile"
)

// ReadHistory reads a CSV, TSV, xlsx, JSON or Markdown file of issues with their
// points, and returns them in the file's order. An example's Team is its project
// column. Issues without points are kept, with Points 0, and the estimator does
// not learn from them.
//
// If the file has no column of creation dates, every Created is zero, and Replay
// takes the file's order as the order in time.
func ReadHistory(r io.Reader, order DateOrder) ([]estimator.Example, error) {
	file, err := issuefile.ReadHistory(r, issuefile.Options{Dates: string(order)})
	if err != nil {
		return nil, err
	}
	return file.Examples(), nil
}

// DateOrder says how to read a date such as 03/04/2024. The zero DateOrder
// takes the order from a date in the file that is valid in only one, such as
// 25/03/2024. If there is none, an ambiguous date is an error.
type DateOrder string

// These are the two orders.
const (
	DayFirst   DateOrder = "day-first"
	MonthFirst DateOrder = "month-first"
)

// UnmarshalText reads an order's name.
func (o *DateOrder) UnmarshalText(text []byte) error {
	order := DateOrder(strings.ToLower(string(text)))
	if !slices.Contains([]DateOrder{"", DayFirst, MonthFirst}, order) {
		return fmt.Errorf("%q is not an order of dates: use day-first or month-first", text)
	}
	*o = order
	return nil
}
