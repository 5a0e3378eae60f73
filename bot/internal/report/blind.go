package report

import (
	"context"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/estimator/points"
)

// This file keeps blind estimates blind. Pages leave silent estimates out. A report
// gives them, and records that, so that the team's later points do not count as blind.

// givenAway is the most silent estimates that can be worked out from their total.
const givenAway = 2

func isSecret(issue store.Issue) bool { return issue.Silent && issue.Standing == reconcile.Untouched }

// screen is for issues that are about to be listed, or summed.
func (r Reporter) screen(ctx context.Context, issues []store.Issue, listed bool) error {
	var secret []store.Key
	for i := range issues {
		switch issue := &issues[i]; {
		case !isSecret(*issue):
		case r.Hiding:
			issue.Points, issue.Chances = 0, points.Chances{}
		default:
			secret = append(secret, issue.ID)
		}
	}
	if !listed && len(secret) > givenAway {
		return nil
	}
	return r.Store.NoteShown(ctx, secret...)
}
