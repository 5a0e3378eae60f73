package eval

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"pointbot/internal/table"
)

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

// readDates reads the created column as a whole, since one 25/03/2024 settles
// what every 03/04/2024 means. A row without a date takes its neighbour's.
func readDates(rows []table.Row, order DateOrder) ([]time.Time, error) {
	if order != "" {
		dates, _, err := readDatesAs(rows, order)
		return dates, err
	}
	byDay, dayRows, dayErr := readDatesAs(rows, DayFirst)
	byMonth, monthRows, monthErr := readDatesAs(rows, MonthFirst)
	switch { // If both fail, the reading that got further names the fault.
	case dayRows > monthRows:
		return byDay, dayErr
	case dayRows < monthRows || monthErr != nil:
		return byMonth, monthErr
	}
	for i, row := range rows {
		// Only day-first countries write dates with dots.
		if cell := row.Get(table.Created); cell != "" && !dotted.MatchString(cell) && !byDay[i].Equal(byMonth[i]) {
			return nil, fmt.Errorf("line %d: the date %q is ambiguous, as it could be day-first or month-first: "+
				"say which with --dates day-first or --dates month-first, or write dates as 2024-03-31", row.Line, cell)
		}
	}
	return byDay, nil
}

// readDatesAs also returns how many rows it could read.
func readDatesAs(rows []table.Row, order DateOrder) ([]time.Time, int, error) {
	dates := make([]time.Time, len(rows))
	var first, last time.Time
	for i, row := range rows {
		if cell := row.Get(table.Created); cell != "" {
			var ok bool
			if last, ok = readDate(cell, order); !ok {
				return nil, i, fmt.Errorf("line %d: %.40q is not a date, or not in the order of the others: "+
					"write dates as 2024-03-31 or 2024-03-31 15:05", row.Line, cell)
			}
			first = cmp.Or(first, last)
		}
		dates[i] = last
	}
	for i := 0; i < len(dates) && dates[i].IsZero(); i++ {
		dates[i] = first
	}
	return dates, len(rows), nil
}

var (
	dotted  = regexp.MustCompile(`^\d\d?\. ?\d\d?\.`)
	clock   = regexp.MustCompile(`(?i)(?:t|\bat )?(\d\d?):(\d\d)(?::(\d\d)([.,]\d+)?)?[\s\pZ]*(?:([ap])\.?m\.?)?\s*(?:z|utc|gmt)?\s*(?:([+-]\d\d):?(\d\d)?)?(?:\s*\(?[a-z]{1,3}t\b\)?|\s*utc)?`)
	weekday = regexp.MustCompile(`(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*`)
	part    = regexp.MustCompile(`(?i)(\d+)(?:st|nd|rd|th)?|([a-z]{1,3})\pL*`)
)

// readDate reads a date with or without a time of day. One without a zone is
// taken as UTC.
func readDate(cell string, order DateOrder) (time.Time, bool) {
	if date, err := time.Parse(time.RFC3339, cell); err == nil {
		return date.UTC(), true
	}
	if number, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err == nil {
		return numericDate(number)
	}
	var sinceMidnight time.Duration
	if match := clock.FindStringSubmatch(cell); match != nil {
		cell, sinceMidnight = strings.Replace(cell, match[0], " ", 1), timeOfDay(match)
	}
	var parts []string
	for _, match := range part.FindAllStringSubmatch(weekday.ReplaceAllString(cell, ""), 4) {
		parts = append(parts, match[1]+match[2])
	}
	layouts := []string{"2006 1 2", "2 Jan 2006", "Jan 2 2006", "2006 Jan 2", "2 Jan 06", "Jan 2 06", "2 1 2006", "2 1 06"}
	if order == MonthFirst {
		layouts[6], layouts[7] = "1 2 2006", "1 2 06"
	}
	for _, layout := range layouts {
		if date, err := time.Parse(layout, strings.Join(parts, " ")); err == nil {
			return date.Add(sinceMidnight), true
		}
	}
	return time.Time{}, false
}

// timeOfDay turns a match of clock into the time since midnight in UTC.
func timeOfDay(match []string) time.Duration {
	number := func(group int) int {
		n, _ := strconv.Atoi(match[group]) // A part that is left out is 0.
		return n
	}
	hour, zoneMinutes := number(1), number(7)
	switch strings.ToLower(match[5]) {
	case "a":
		hour %= 12
	case "p":
		hour = hour%12 + 12
	}
	if strings.HasPrefix(match[6], "-") {
		zoneMinutes = -zoneMinutes
	}
	return time.Duration((hour-number(6))*3600+(number(2)-zoneMinutes)*60+number(3)) * time.Second
}

// numericDate reads a spreadsheet's day number, 20240331, or Unix time in
// seconds or milliseconds. For dates near our own, their ranges lie far apart.
func numericDate(number float64) (time.Time, bool) {
	switch {
	case number > 1e4 && number < 1e5:
		date, err := excelize.ExcelDateToTime(number, false)
		return date.Round(time.Second), err == nil
	case number > 1e7 && number < 1e8:
		date, err := time.Parse("20060102", strconv.Itoa(int(number)))
		return date, err == nil
	case number > 1e8 && number < 1e10:
		return time.Unix(int64(number), 0).UTC(), true
	case number > 1e11 && number < 1e13:
		return time.UnixMilli(int64(number)).UTC(), true
	}
	return time.Time{}, false
}
