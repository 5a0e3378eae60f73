package forecast

import (
	"encoding/json"
	"math"
	"time"
)

// Date is a calendar day, held as the midnight that starts it. The zero Date means "no date".
type Date struct{ time.Time }

// DateOf returns the day of a moment, in that moment's time zone.
func DateOf(at time.Time) Date {
	year, month, day := at.Date()
	return Date{time.Date(year, month, day, 0, 0, 0, 0, at.Location())}
}

// LastDay returns the last day on which there is time to work before a deadline.
// For a deadline at midnight, that is the day which ends then.
func LastDay(due time.Time, zone *time.Location) Date {
	if due.IsZero() {
		return Date{}
	}
	return DateOf(due.Add(-time.Nanosecond).In(zone))
}

func (d Date) AddDays(days int) Date {
	return Date{d.AddDate(0, 0, days)}
}

// DaysSince rounds its result, because a day on which the clocks change does not have 24 hours.
func (d Date) DaysSince(earlier Date) int {
	return int(math.Round(d.Sub(earlier.Time).Hours() / 24))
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
