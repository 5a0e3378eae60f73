package report

import (
	"cmp"
	"context"
	"math"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
)

// Standing counts the estimates that the team answered in one way.
type Standing struct {
	Name   reconcile.Standing `json:"standing"`
	Issues int                `json:"issues"`
	// MAE is nil where there are no team's points to compare with.
	MAE *float64 `json:"mae"`
}

func (r Reporter) standings(ctx context.Context, project store.Key) ([]Standing, error) {
	tallies, err := r.Store.Tallies(ctx, project)
	standings := []Standing{{Name: reconcile.Blind}, {Name: reconcile.Accepted}, {Name: reconcile.Corrected}, {Name: reconcile.Untouched}}
	for i := range standings {
		standing, off := &standings[i], 0.0
		for _, tally := range tallies {
			if tally.Standing == standing.Name {
				standing.Issues += tally.Issues
				off += float64(tally.Issues) * math.Abs(float64(tally.Estimate-cmp.Or(tally.Vote, tally.Team)))
			}
		}
		if standing.Issues > 0 && standing.Name != reconcile.Untouched {
			standing.MAE = new(off / float64(standing.Issues))
		}
	}
	return standings, err
}
