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
// column. Issues with no points are kept, with Points 0, and teach nothing.
//
// Without a created column every Created is zero, and the order is the time.
func ReadHistory(r io.Reader, order DateOrder) ([]estimator.Example, error) {
	file, err := issuefile.ReadHistory(r, issuefile.Options{Dates: string(order)})
	if err != nil {
		return nil, err
	}
	return file.Examples(), nil
}

// DateOrder says how to read a date such as 03/04/2024. The zero DateOrder
// lets the file's other dates decide, and refuses a file where none does.
type DateOrder string

// The orders.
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
