package forecast

import (
	"slices"
	"time"

	"pointbot/estimator/points"
	"pointbot/internal/planning/workload"
)

// BurnUpDay holds a group's totals at the end of a day.
type BurnUpDay struct {
	Date Date `json:"date"`
	// Points is the work that was done, and Total all the work that the group held.
	Points float64 `json:"points"`
	Total  float64 `json:"total"`
}

// burnUp returns a group's totals for its first day, for each day on which they changed, and for the day of the
// forecast.
func burnUp(group *workload.Group, changes []workload.Change, today Date) []BurnUpDay {
	first := burnUpStart(group, today)

	// A change before the first day, or on an unknown one, is drawn on the first day. So are all silent estimates,
	// because a step of their own would give each away.
	byDay := make([]workload.Change, today.DaysSince(first)+1)
	for _, change := range changes {
		day := 0
		if change.At.After(first.Time) && !change.IsSilent {
			day = min(DateOf(change.At.In(today.Location())).DaysSince(first), len(byDay)-1)
		}
		byDay[day].Done += change.Done
		byDay[day].Total += change.Total
	}

	var days []BurnUpDay
	var done, total points.Given
	for day, change := range byDay {
		done = (done + change.Done).Rounded()
		total = (total + change.Total).Rounded()
		isEnd := day == 0 || day == len(byDay)-1
		if isEnd || change.Done != 0 || change.Total != 0 {
			days = append(days, BurnUpDay{Date: first.AddDays(day), Points: float64(done), Total: float64(total)})
		}
	}
	return days
}

// burnUpStart returns the day before the first work was finished, or the day on which the sprint started if that is
// earlier. It is never more than Lookback ago.
func burnUpStart(group *workload.Group, today Date) Date {
	starts := []time.Time{today.Time}
	if group.Sprint != nil && !group.Sprint.Start.IsZero() {
		starts = append(starts, group.Sprint.Start)
	}
	if firstDone := group.Issues.FirstDone(); !firstDone.IsZero() {
		starts = append(starts, firstDone.AddDate(0, 0, -1))
	}
	start := slices.MinFunc(starts, time.Time.Compare)
	if today.Sub(start) > Lookback {
		start = today.Add(-Lookback)
	}
	return DateOf(start.In(today.Location()))
}
