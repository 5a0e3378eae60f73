package moments_test

import (
	"testing"
	"time"

	"pointbot/internal/plumbing/moments"
)

func TestADayStartsAndEndsOnItsOwnDateInEveryZone(t *testing.T) {
	// Santiago, Havana and Beirut skip midnight in spring, and Nuuk skips the hour before it.
	for _, name := range []string{
		"UTC", "Pacific/Kiritimati", "Pacific/Pago_Pago", "Asia/Kathmandu", "America/New_York",
		"America/Santiago", "America/Havana", "Asia/Beirut", "America/Nuuk",
	} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		for day := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() == 2026; day = day.AddDate(0, 0, 1) {
			start := moments.SameClockIn(day, zone)
			end := moments.EndOfDay(day, zone)
			isOnTheDay := moments.DayOf(start).Equal(day) && moments.DayOf(end).Equal(day)
			if !isOnTheDay || end.Sub(start) < 22*time.Hour || end.Location() != zone {
				t.Errorf("in %s, %s runs from %v to %v", name, day.Format(time.DateOnly), start, end)
			}
		}
	}
}

func TestTheZeroTimeHasNoDay(t *testing.T) {
	if !moments.DayOf(time.Time{}).IsZero() || !moments.EndOfDay(time.Time{}, time.UTC).IsZero() {
		t.Error("the zero time got a day")
	}
}
