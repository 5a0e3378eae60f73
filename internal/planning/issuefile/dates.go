package issuefile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"pointbot/internal/plumbing/table"
	"pointbot/internal/plumbing/words"
)

// dateColumns are read together, since one 25/03/2024 settles what every 03/04/2024 means.
var dateColumns = []table.Column{table.Created, table.Closed, table.MilestoneStart, table.MilestoneDue}

// The orders of day and month, as --dates names them.
const (
	DayFirst   = "day-first"
	MonthFirst = "month-first"
)

// dateOrder returns the order in which more of a table's dates can be read. It
// fails if that leaves open what a date of some columns means.
func dateOrder(t *table.Table, needed []table.Column) (string, error) {
	var lead int
	var ambiguous error
	for _, row := range t.Rows {
		for _, column := range dateColumns {
			cell := row.Get(column)
			byDay, isByDay := readDate(cell, DayFirst)
			switch byMonth, isByMonth := readDate(cell, MonthFirst); {
			case isByDay && !isByMonth:
				lead++
			case isByMonth && !isByDay:
				lead--
			// Only day-first countries write dates with dots.
			case !byDay.Equal(byMonth) && ambiguous == nil && !dotted.MatchString(cell) && slices.Contains(needed, column):
				ambiguous = fmt.Errorf("%s: the date %q is ambiguous, as it could be day-first or month-first: "+
					"say which with --dates day-first or --dates month-first, or write dates as 2024-03-31", t.Place(row), cell)
			}
			if lead != 0 {
				return map[bool]string{true: DayFirst, false: MonthFirst}[lead > 0], nil
			}
		}
	}
	return DayFirst, ambiguous
}

var (
	dotted = regexp.MustCompile(`^\d\d?\. ?\d\d?\.`)
	clock  = regexp.MustCompile(`(?i)t?(\d\d?):(\d\d)(?::(\d\d)([.,]\d+)?)?[\s\pZ]*(?:([ap])\.?[\s\pZ]?m\b\.?)?\s*(?:z|utc|gmt)?\s*(?:([+-]\d\d):?(\d\d)?)?(?:\s*\(.*\)|\s*[a-z]{1,3}t\b|\s*utc)?`)
	// part is a number or a word. A number before the Chinese or Korean word for "month" names one.
	part = regexp.MustCompile(`(?i)(\d+)(?:(\s?[月월])|st|nd|rd|th|er|[年日년일])?|[\pL\pM]+`)
)

// readDate reads a date with or without a time of day. One without a zone is
// taken as UTC.
func readDate(cell, order string) (time.Time, bool) {
	const longest = 100
	if cell == "" || len(cell) > longest {
		return time.Time{}, false
	}
	if date, err := time.Parse(time.RFC3339, cell); err == nil {
		return date.UTC(), true
	}
	if number, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err == nil {
		return numericDate(number)
	}
	match := clock.FindStringSubmatch(cell)
	if match != nil {
		cell = strings.Replace(cell, match[0], " ", 1)
	}
	day, half := dayAndHalf(cell)
	layouts := []string{"2006 1 2", "2 Jan 2006", "Jan 2 2006", "2006 Jan 2", "2 Jan 06", "Jan 2 06", "2 1 2006", "2 1 06"}
	if order == MonthFirst {
		layouts[6], layouts[7] = "1 2 2006", "1 2 06"
	}
	for _, layout := range layouts {
		if date, err := time.Parse(layout, day); err == nil {
			return date.Add(timeOfDay(match, half)), true
		}
	}
	return time.Time{}, false
}

// dayAndHalf reduces a date to numbers and an English month, and finds its word
// for AM or PM. Other words, such as weekdays, are passed over. Of two months the
// first is a weekday too: Spanish has "mar" for Tuesday and for March.
func dayAndHalf(cell string) (day string, half words.Kind) {
	var parts []string
	monthAt := -1
	for _, match := range part.FindAllStringSubmatch(cell, -1) {
		month := monthNamed(match[0])
		if number, _ := strconv.Atoi(match[1]); match[2] != "" && number <= 12 {
			month = time.Month(number)
		}
		switch kind := words.KindOf(match[0]); {
		case month != 0 && monthAt == 0:
			monthAt, parts = len(parts)-1, append(parts[1:], month.String()[:3])
		case month != 0:
			monthAt, parts = len(parts), append(parts, month.String()[:3])
		case match[1] != "":
			parts = append(parts, match[1])
		case kind == words.Morning || kind == words.Afternoon:
			half = kind
		}
	}
	return strings.Join(parts, " "), half
}

// timeOfDay turns a match of clock into the time since midnight in UTC.
func timeOfDay(match []string, half words.Kind) time.Duration {
	if match == nil {
		return 0
	}
	number := func(group int) int {
		n, _ := strconv.Atoi(match[group]) // A part that is left out is 0.
		return n
	}
	hour, zoneMinutes := number(1), number(7)
	switch cmp.Or(words.KindOf(match[5]+"m"), half) {
	case words.Morning:
		hour %= 12
	case words.Afternoon:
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
