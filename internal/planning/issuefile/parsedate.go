package issuefile

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"pointbot/internal/plumbing/words"
)

// These are the layouts of a date after normalizeDay has reduced it to numbers and an English month.
var (
	unambiguousLayouts = []string{"2006 1 2", "2 Jan 2006", "Jan 2 2006", "2006 Jan 2", "2 Jan 06", "Jan 2 06"}
	dayFirstLayouts    = slices.Concat(unambiguousLayouts, []string{"2 1 2006", "2 1 06"})
	monthFirstLayouts  = slices.Concat(unambiguousLayouts, []string{"1 2 2006", "1 2 06"})
)

// parseDate reads a date, with or without a time of day, in any of the languages of months.go.
func parseDate(cell, order string) (writtenDate, bool) {
	const maxDateBytes = 100
	if cell == "" || len(cell) > maxDateBytes {
		return writtenDate{}, false
	}
	if date, err := time.Parse(time.RFC3339, cell); err == nil {
		return exactDate(date), true
	}
	if number, err := parseDecimal(cell); err == nil {
		return numericDate(number)
	}

	clock, rest, hasClock := cutClock(cell)
	day, halfOfDay := normalizeDay(rest)
	layouts := dayFirstLayouts
	if order == MonthFirst {
		layouts = monthFirstLayouts
	}
	for _, layout := range layouts {
		date, err := time.ParseInLocation(layout, day, cmp.Or(clock.zone, time.UTC))
		if err != nil {
			continue
		}
		if hasClock {
			date = date.Add(clock.sinceMidnight(halfOfDay))
		}
		return writtenDate{clock: date, hasClock: hasClock, hasZone: clock.zone != nil}, true
	}
	return writtenDate{}, false
}

func exactDate(at time.Time) writtenDate {
	return writtenDate{clock: at, hasClock: true, hasZone: true}
}

// parseDecimal reads a number whose decimal mark is a point or a comma.
func parseDecimal(text string) (float64, error) {
	return strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
}

// numericDate reads a date that is written as one number. For dates near our own
// time, the four ways of doing so give numbers of very different sizes.
func numericDate(number float64) (writtenDate, bool) {
	switch {
	case number > 1e4 && number < 1e5: // A spreadsheet's day number: 45382.
		date, err := excelize.ExcelDateToTime(number, false)
		if err != nil {
			return writtenDate{}, false
		}
		return writtenDate{clock: date.Round(time.Second), hasClock: number != math.Trunc(number)}, true
	case number > 1e7 && number < 1e8: // Year, month and day: 20240331.
		date, err := time.Parse("20060102", strconv.Itoa(int(number)))
		if err != nil {
			return writtenDate{}, false
		}
		return writtenDate{clock: date}, true
	case number > 1e8 && number < 1e10: // Unix time in seconds.
		return exactDate(time.Unix(int64(number), 0).UTC()), true
	case number > 1e11 && number < 1e13: // Unix time in milliseconds.
		return exactDate(time.UnixMilli(int64(number)).UTC()), true
	default:
		return writtenDate{}, false
	}
}

// clockPattern matches a time of day with its zone, such as "T15:05:00.000+0100",
// "3:05 p. m." or "15:30:00 GMT+0100 (Central European Time)".
var clockPattern = regexp.MustCompile(`(?i)` + strings.Join([]string{
	`t?(?P<hour>\d\d?):(?P<minute>\d\d)`,
	`(?::(?P<second>\d\d)(?:[.,]\d+)?)?`,
	// AM or PM.
	`[\s\pZ]*(?:(?P<half>[ap])\.?[\s\pZ]?m\b\.?)?`,
	// The offset from UTC.
	`\s*(?P<utc>z|utc|gmt)?\s*(?:(?P<zoneHours>[+-]\d\d):?(?P<zoneMinutes>\d\d)?)?`,
	// The name of the zone. Any but UTC is ignored, since names such as "CST" stand for several zones.
	`(?P<zoneName>\s*\(.*\)|\s*[a-z]{1,3}t\b|\s*utc)?`,
}, ""))

// clock is a time of day as it was written.
type clock struct {
	hour, minute, second int
	// half is words.Morning or words.Afternoon if "AM" or "PM" followed the time.
	half words.Kind
	// zone is nil if none was written.
	zone *time.Location
}

// cutClock finds the time of day in a cell, and returns it and the rest of the cell.
func cutClock(cell string) (c clock, rest string, found bool) {
	match := clockPattern.FindStringSubmatch(cell)
	if match == nil {
		return clock{}, cell, false
	}
	group := func(name string) string { return match[clockPattern.SubexpIndex(name)] }
	number := func(name string) int {
		n, _ := strconv.Atoi(group(name)) // A part that is left out is 0.
		return n
	}
	c = clock{
		hour:   number("hour"),
		minute: number("minute"),
		second: number("second"),
		half:   words.KindOf(group("half") + "m"),
	}
	zoneName := strings.ToUpper(strings.Trim(group("zoneName"), " ()"))
	if group("utc") != "" || group("zoneHours") != "" || zoneName == "UTC" || zoneName == "GMT" {
		c.zone = zoneAt(group("zoneHours"), group("zoneMinutes"))
	}
	return c, strings.Replace(cell, match[0], " ", 1), true
}

// zoneAt returns the zone with an offset from UTC, such as "-03" and "30". A part that is left out is 0.
func zoneAt(hours, minutes string) *time.Location {
	h, _ := strconv.Atoi(hours)
	m, _ := strconv.Atoi(minutes)
	if strings.HasPrefix(hours, "-") {
		m = -m
	}
	return time.FixedZone("", 3600*h+60*m)
}

// sinceMidnight returns how long after midnight the time is. halfOfDay is
// the cell's word for AM or PM in another language, if it has one.
func (c clock) sinceMidnight(halfOfDay words.Kind) time.Duration {
	if c.half != "" {
		halfOfDay = c.half
	}
	hour := c.hour
	switch halfOfDay {
	case words.Morning:
		hour %= 12
	case words.Afternoon:
		hour = hour%12 + 12
	}
	return time.Duration(3600*hour+60*c.minute+c.second) * time.Second
}

// datePart matches a word, or a number with a suffix as in "19th" or "2025年".
// Group 1 is the number. Group 2 is set if the suffix is Chinese or Korean for "month".
var datePart = regexp.MustCompile(`(?i)(\d+)(?:(\s?[月월])|st|nd|rd|th|er|[年日년일])?|[\pL\pM]+`)

// normalizeDay reduces a date to numbers and an English month: "mié., 19 de marzo
// de 2025" becomes "19 Mar 2025". It also returns the kind of any word for AM or
// PM. Other words, such as weekdays, are dropped.
func normalizeDay(text string) (day string, halfOfDay words.Kind) {
	var parts []string
	monthIndex := -1
	for _, match := range datePart.FindAllStringSubmatch(text, -1) {
		month := monthOf(match)
		number := match[1]
		kind := words.KindOf(match[0])
		switch {
		case month != 0:
			// If the date started with a month and has another, the first was a
			// weekday. In Spanish, "mar" is both Tuesday and March.
			if monthIndex == 0 {
				parts = parts[1:]
			}
			monthIndex = len(parts)
			parts = append(parts, month.String()[:len("Jan")])
		case number != "":
			parts = append(parts, number)
		case kind == words.Morning || kind == words.Afternoon:
			halfOfDay = kind
		}
	}
	return strings.Join(parts, " "), halfOfDay
}

// monthOf returns the month that a match of datePart names, or 0.
func monthOf(match []string) time.Month {
	hasMonthSuffix := match[2] != ""
	number, err := strconv.Atoi(match[1])
	if hasMonthSuffix && err == nil && number <= int(time.December) {
		return time.Month(number)
	}
	return monthNamed(match[0])
}
