package issuefile

import (
	"regexp"
	"time"

	"pointbot/internal/plumbing/moments"
	"pointbot/internal/plumbing/table"
)

// This file turns a date as a file writes it into a moment, in the time zone of the team.

// writtenDate is a date as a cell has it. The zero value is no date.
type writtenDate struct {
	// clock shows the date and the time of day as they were written. Its zone is UTC unless hasZone is true.
	clock             time.Time
	hasClock, hasZone bool
}

func (d writtenDate) isZero() bool { return d.clock.IsZero() }

// under returns the date as it is meant under a header that names a zone, which may be nil. A day without a time is the
// same day everywhere.
func (d writtenDate) under(headerZone *time.Location) writtenDate {
	if headerZone == nil || d.hasZone || !d.hasClock || d.isZero() {
		return d
	}
	return writtenDate{clock: moments.SameClockIn(d.clock, headerZone), hasClock: true, hasZone: true}
}

// moment returns the date in UTC. One that names no zone is read in the given one.
func (d writtenDate) moment(zone *time.Location) time.Time {
	if d.hasZone || d.isZero() {
		return d.clock.UTC()
	}
	return moments.SameClockIn(d.clock, zone).UTC()
}

// endOfDay returns the last second in a zone of the day that was written.
func (d writtenDate) endOfDay(zone *time.Location) time.Time {
	return moments.EndOfDay(d.clock, zone).UTC()
}

// deadline returns the last moment at which a sprint that is due at the date is on time.
func (d writtenDate) deadline(zone *time.Location) time.Time {
	if d.isWholeDay() {
		return d.endOfDay(zone)
	}
	return d.moment(zone)
}

// endOfDueDay returns the last moment at which an issue that is due at the date is on time. People choose a day for an
// issue, but Azure DevOps and ClickUp export it as some moment of that day, converted to UTC.
func (d writtenDate) endOfDueDay(zone *time.Location) time.Time {
	_, offset := d.clock.Zone()
	if offset == 0 && !d.isWholeDay() {
		return moments.EndOfDay(d.moment(zone).In(zone), zone).UTC()
	}
	return d.endOfDay(zone)
}

// isWholeDay reports whether a due date stands for a day and not for a moment. Spreadsheets and some trackers write a
// day as midnight, and Gitea writes it as its last second.
func (d writtenDate) isWholeDay() bool {
	return d.isZero() || isMidnight(d.clock) || d.clock.Format(time.TimeOnly) == "23:59:59"
}

// isMidnight reports whether a moment is midnight in UTC.
func isMidnight(at time.Time) bool {
	return !at.IsZero() && at.Equal(at.Truncate(24*time.Hour))
}

// zoneInHeader matches the zone in "Closed At (UTC)", "closed_utc" or "Created (GMT+5:30)". Its groups are the hours of
// the offset with their sign, and the minutes.
var zoneInHeader = regexp.MustCompile(`(?i)(?:^|\PL)(?:utc|gmt)(?:\s*([+-]\d\d?):?(\d\d)?)?(?:\PL|$)`)

// headerZones returns the zone of each column of dates whose header names one.
func headerZones(t *table.Table) map[table.Column]*time.Location {
	zones := map[table.Column]*time.Location{}
	for _, column := range allDateColumns {
		for _, header := range t.Headers(column) {
			if match := zoneInHeader.FindStringSubmatch(header); match != nil {
				zones[column] = zoneAt(match[1], match[2])
			}
		}
	}
	return zones
}

// dateIn reads a cell of a column of dates.
func (f *File) dateIn(column table.Column, cell string) (writtenDate, bool) {
	date, ok := parseDate(cell, f.dateOrder)
	return date.under(f.headerZones[column]), ok
}
