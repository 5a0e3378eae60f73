package outlooks

import (
	"context"
	"slices"

	"pointbot/bot/internal/store"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

const (
	// pastWeeks is for how many weeks back an outlook is worked out afterwards.
	pastWeeks = 8
	week      = 7
	// nearDays is how far from a day a stored outlook may be, and still stand for it.
	nearDays = 3
)

// fillInPast works out one outlook for each of the last weeks in which the subject has none, so that a team sees a
// trend on its first day. It does so for the groups that are open now.
func (l look) fillInPast(ctx context.Context, records workload.Records, open []store.GroupOutlook) error {
	today := forecast.DateOf(l.now)
	for weeks := 1; weeks <= pastWeeks; weeks++ {
		day := today.AddDays(-weeks * week)
		if !slices.ContainsFunc(open, func(o store.GroupOutlook) bool { return hadIssueBefore(o.Group, day) }) {
			return nil
		}
		isCovered, err := l.Store.HasOutlookBetween(
			ctx,
			l.subject.Subject,
			day.AddDays(-nearDays),
			day.AddDays(nearDays),
		)
		if err != nil {
			return err
		}
		if isCovered {
			continue
		}
		if err := l.Store.PutOutlooks(ctx, l.subject.Subject, l.forecastAfterwards(records, open, day)...); err != nil {
			return err
		}
	}
	return nil
}

func (l look) forecastAfterwards(
	records workload.Records, open []store.GroupOutlook, day forecast.Date,
) []store.GroupOutlook {
	isOpen := make(map[store.GroupKey]bool, len(open))
	for _, outlook := range open {
		isOpen[store.GroupKeyOf(outlook.Group)] = true
	}
	forecaster := l.forecasterAt(records, day.Time)
	var outlooks []store.GroupOutlook
	for _, group := range forecaster.Work().OpenGroups() {
		if isOpen[store.GroupKeyOf(group)] {
			then := store.DailyOutlook{Outlook: forecaster.Outlook(group), IsAfterwards: true}
			outlooks = append(outlooks, store.GroupOutlook{Group: group, DailyOutlook: then})
		}
	}
	return outlooks
}

func hadIssueBefore(group *workload.Group, day forecast.Date) bool {
	return slices.ContainsFunc(group.Issues, func(entry *workload.Entry) bool { return entry.Created.Before(day.Time) })
}
