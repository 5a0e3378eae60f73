package moments

import "time"

// DayOf returns the calendar day that a time shows in its own zone, as midnight UTC. The zero time stays zero.
func DayOf(at time.Time) time.Time {
	if at.IsZero() {
		return time.Time{}
	}
	return time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, time.UTC)
}

// EndOfDay returns the last second in a zone of the calendar day that a time shows in its own zone. The zero time stays
// zero.
func EndOfDay(day time.Time, zone *time.Location) time.Time {
	if day.IsZero() {
		return time.Time{}
	}
	return SameClockIn(DayOf(day).Add(24*time.Hour-time.Second), zone)
}

// SameClockIn returns the moment at which a zone's clocks show the date and the time of day that clock shows. If they
// skip that time for daylight saving, the result is still on that date.
func SameClockIn(clock time.Time, zone *time.Location) time.Time {
	year, month, day := clock.Date()
	at := time.Date(year, month, day, clock.Hour(), clock.Minute(), clock.Second(), clock.Nanosecond(), zone)
	offsetStart, offsetEnd := at.ZoneBounds()
	switch DayOf(at).Compare(DayOf(clock)) {
	case -1:
		return offsetEnd
	case 1:
		return offsetStart.Add(-time.Second)
	default:
		return at
	}
}
