package store

import (
	"time"

	"pointbot/bot/internal/stored"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
	"pointbot/internal/plumbing/moments"
)

// outlookRow holds the figures of a row of the table "outlooks".
type outlookRow struct {
	stored.Outlook
	afterwards bool
}

const outlookColumns = `
	day, afterwards, unit, remaining, done, total, p50, p85, p95, due, due_chance, pace, share, growth, endless`

// targets and values are in the order of outlookColumns.
func (r *outlookRow) targets() []any {
	return []any{
		&r.Day, &r.afterwards, &r.Unit, &r.Remaining, &r.Done, &r.Total, &r.P50, &r.P85, &r.P95, &r.Due, &r.DueChance,
		&r.Pace, &r.Share, &r.Growth, &r.Endless,
	}
}

func (r *outlookRow) values() []any {
	return []any{
		r.Day, r.afterwards, r.Unit, r.Remaining, r.Done, r.Total, r.P50, r.P85, r.P95, r.Due, r.DueChance,
		r.Pace, r.Share, r.Growth, r.Endless,
	}
}

func (r *outlookRow) load(zone *time.Location) DailyOutlook {
	return DailyOutlook{Outlook: loadOutlook(r.Outlook, zone), IsAfterwards: r.afterwards}
}

func storedOutlook(o forecast.Outlook) stored.Outlook {
	return stored.Outlook{
		Day:       o.At.String(),
		Unit:      string(o.Unit),
		Remaining: o.Remaining,
		Done:      o.Done,
		Total:     o.Total,
		P50:       o.Finish.P50.String(),
		P85:       o.Finish.P85.String(),
		P95:       o.Finish.P95.String(),
		Due:       o.Due.String(),
		DueChance: o.DueChance,
		Pace:      o.Pace,
		Share:     o.Share,
		Growth:    o.Growth,
		Endless:   o.IsEndless,
	}
}

func loadOutlook(o stored.Outlook, zone *time.Location) forecast.Outlook {
	return forecast.Outlook{
		At:        loadDay(o.Day, zone),
		Unit:      workload.Unit(o.Unit),
		Remaining: o.Remaining,
		Done:      o.Done,
		Total:     o.Total,
		Finish:    forecast.Finish{P50: loadDay(o.P50, zone), P85: loadDay(o.P85, zone), P95: loadDay(o.P95, zone)},
		Due:       loadDay(o.Due, zone),
		DueChance: o.DueChance,
		Pace:      o.Pace,
		Share:     o.Share,
		Growth:    o.Growth,
		IsEndless: o.Endless,
	}
}

// loadDay returns the zero Date for any text that is not a day.
func loadDay(day string, zone *time.Location) forecast.Date {
	midnight, err := time.Parse(time.DateOnly, day)
	if err != nil {
		return forecast.Date{}
	}
	return forecast.DateOf(moments.SameClockIn(midnight, zone))
}
