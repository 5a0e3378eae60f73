package forecast

import (
	"encoding/json"
	"time"

	"pointbot/internal/plumbing/moments"
)

// Date is a calendar day, held as its first moment. The zero Date means "no date".
type Date struct{ time.Time }

// DateOf returns the day of a moment, in that moment's time zone.
func DateOf(at time.Time) Date {
	return Date{moments.SameClockIn(moments.DayOf(at), at.Location())}
}

// LastDay returns the last day on which there is time to work before a deadline.
// For a deadline at midnight, that is the day which ends then.
func LastDay(due time.Time, zone *time.Location) Date {
	if due.IsZero() {
		return Date{}
	}
	return DateOf(due.Add(-time.Nanosecond).In(zone))
}

// AddDays returns a later day, or an earlier one for a negative number.
func (d Date) AddDays(days int) Date {
	return Date{moments.SameClockIn(moments.DayOf(d.Time).AddDate(0, 0, days), d.Location())}
}

// DaysSince returns the number of calendar days from an earlier day to this one.
func (d Date) DaysSince(earlier Date) int {
	return int(moments.DayOf(d.Time).Sub(moments.DayOf(earlier.Time)) / (24 * time.Hour))
}

// String returns the date as 2027-01-08, or "" for the zero Date.
func (d Date) String() string {
	if d.IsZero() {
		return ""
	}
	return d.Format(time.DateOnly)
}

// MarshalJSON writes the date as "2027-01-08", or null for the zero Date.
func (d Date) MarshalJSON() ([]byte, error) {
	if d.IsZero() {
		return []byte("null"), nil
	}
	return json.Marshal(d.String())
}
