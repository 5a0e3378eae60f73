package main

import "time"

// calendar counts the sample team's working days, which are Monday to Friday.
type calendar struct {
	// first is noon of today, or of next Monday at a weekend.
	first time.Time
}

func newCalendar(now time.Time) calendar {
	const noon = 12
	yesterday := time.Date(now.Year(), now.Month(), now.Day()-1, noon, 0, 0, 0, now.Location())
	return calendar{first: addWorkingDays(yesterday, 1)}
}

// day returns noon of a working day. Day -1 is the last one before today.
func (c calendar) day(number int) time.Time { return addWorkingDays(c.first, number) }

func addWorkingDays(day time.Time, days int) time.Time {
	step := 1
	if days < 0 {
		step = -1
	}
	for days != 0 {
		day = day.AddDate(0, 0, step)
		if !isWeekend(day) {
			days -= step
		}
	}
	return day
}

func isWeekend(day time.Time) bool {
	return day.Weekday() == time.Saturday || day.Weekday() == time.Sunday
}
