package report

import (
	"context"
	"slices"

	"pointbot/bot/internal/store"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// trendDays is how far back a trend looks.
const trendDays = 7

// trends compares today's dates with those of the stored outlooks. The zero value knows of no earlier date.
type trends struct {
	store      *store.Store
	storedAs   store.Subject
	forecaster *forecast.Forecaster
	// weekAgo has each group's outlook of a week ago, or its first if it is younger.
	weekAgo map[store.GroupKey]store.DailyOutlook
}

// readTrends returns the zero trends if the stored outlooks are about other work than the forecaster's. They count no
// silent estimate, so one would look like work that was added.
func (r Reporter) readTrends(ctx context.Context, subject Subject, forecaster *forecast.Forecaster) (trends, error) {
	work := forecaster.Work()
	if !r.HideSilent && slices.ContainsFunc(work.Entries, countsSilentEstimate) {
		return trends{}, nil
	}
	storedAs, err := r.storedAs(ctx, subject)
	if err != nil || storedAs == nil {
		return trends{}, err
	}
	weekAgo, err := r.Store.OutlooksOn(ctx, *storedAs, forecast.DateOf(work.At).AddDays(-trendDays))
	if err != nil {
		return trends{}, err
	}
	return trends{store: r.Store, storedAs: *storedAs, forecaster: forecaster, weekAgo: weekAgo}, nil
}

// inAWeek returns how a group's likely date has moved in the last week, or nil if that is not known.
func (t trends) inAWeek(group openGroup) *forecast.Move {
	earlier, isKnown := t.weekAgo[store.GroupKeyOf(group.Group)]
	if !isKnown || !earlier.At.Before(group.outlook.At.Time) {
		return nil
	}
	return t.since(group.Group, earlier.Outlook)
}

// lastMove returns how a group's likely date has moved since the last day on which it was another, or nil if there is
// no such day.
func (t trends) lastMove(ctx context.Context, group openGroup) (*forecast.Move, error) {
	days, err := t.store.Outlooks(ctx, t.storedAs, group.Kind, group.ID)
	if err != nil {
		return nil, err
	}
	for _, day := range slices.Backward(days) {
		if !day.Finish.P50.Equal(group.outlook.Finish.P50.Time) {
			return t.since(group.Group, day.Outlook), nil
		}
	}
	return nil, nil
}

// since returns nil if the group had no date then, or has none now.
func (t trends) since(group *workload.Group, earlier forecast.Outlook) *forecast.Move {
	move := t.forecaster.Move(group, earlier, forecast.Likely)
	if move.Since.IsZero() {
		return nil
	}
	if move.Causes == nil {
		move.Causes = []forecast.Cause{} // The JSON has an empty list, and not null.
	}
	return &move
}
