package work

import (
	"context"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/schedule"
	"pointbot/estimator"
)

// importWait is the longest that estimates wait for the import of a project's history. It counts from when the bot
// first stored the project.
const importWait = 20 * time.Second

// estimatorPort implements visit.Estimator.
type estimatorPort struct {
	*subject
	Parts
}

// IsImporting is false for a visit that is itself part of the import, which would otherwise wait for itself.
func (p estimatorPort) IsImporting(ctx context.Context) (bool, error) {
	isPartOfImport := p.claim.Entry.Lane == schedule.HistoryLane
	if isPartOfImport || p.Store.Now().Sub(p.project.Met) > importWait {
		return false, nil
	}
	return p.Store.Importing(ctx, p.project.Key())
}

func (p estimatorPort) SparesModel(ctx context.Context) (bool, error) {
	return p.History.SparesModel(ctx, p.project, p.claim.Issue)
}

func (p estimatorPort) RecentCalls(ctx context.Context, account string) (reconcile.RecentCalls, error) {
	return p.Store.RecentCalls(ctx, p.claim.Issue, account)
}

func (p estimatorPort) Keep(ctx context.Context, made estimator.Estimate, kept reconcile.Kept) error {
	if err := p.claim.Keep(ctx, kept); err != nil {
		return err
	}
	if made.ModelPoints == 0 {
		return nil
	}
	return p.Store.KeepAnswer(ctx, p.claim.Issue, made, kept.HasPoints)
}
