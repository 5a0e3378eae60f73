package report

import (
	"cmp"
	"context"
	"math"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
)

// Standing counts the estimates that the team dealt with in one way: it sized the issue without seeing the estimate
// (blind), accepted the estimate, corrected it, or left it untouched.
type Standing struct {
	Name   reconcile.Standing `json:"standing"`
	Issues int                `json:"issues"`
	// MAE is the mean absolute error of those estimates, in points. It is nil if there are no points of the team's to
	// compare them with.
	MAE *float64 `json:"mae"`
}

func (r Reporter) standings(ctx context.Context, project store.Key) ([]Standing, error) {
	tallies, err := r.Store.Tallies(ctx, project)
	if err != nil {
		return nil, err
	}
	return []Standing{
		standingOf(reconcile.Blind, tallies),
		standingOf(reconcile.Accepted, tallies),
		standingOf(reconcile.Corrected, tallies),
		standingOf(reconcile.Untouched, tallies),
	}, nil
}

// standingOf sums up the tallies of one standing.
func standingOf(name reconcile.Standing, tallies []store.Tally) Standing {
	standing := Standing{Name: name}
	totalError := 0.0
	for _, tally := range tallies {
		if tally.Standing != name {
			continue
		}
		// An estimate is scored against a room's blind vote if there was one, and otherwise against the final points.
		actual := cmp.Or(tally.Vote, tally.Team)
		standing.Issues += tally.Issues
		totalError += float64(tally.Issues) * math.Abs(float64(tally.Estimate-actual))
	}
	if standing.Issues > 0 && name != reconcile.Untouched {
		standing.MAE = new(totalError / float64(standing.Issues))
	}
	return standing
}
