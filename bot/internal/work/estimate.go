package work

import (
	"context"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
)

// importWait is the longest that estimates wait for the import of a project's history. It counts from when the bot
// first stored the project.
const importWait = 20 * time.Second

// estimatorPort implements visit.Estimator.
type estimatorPort struct {
	*subject
	Parts
	worker *Worker
}

// IsImporting is false for a visit that is itself part of the import, which would otherwise wait for itself.
func (p estimatorPort) IsImporting(ctx context.Context) (bool, error) {
	isPartOfImport := p.claim.Entry.Lane == schedule.HistoryLane
	if isPartOfImport || p.Store.Now().Sub(p.project.Met) > importWait {
		return false, nil
	}
	return p.Store.Importing(ctx, p.project.Key())
}

func (p estimatorPort) RecentCalls(ctx context.Context, account string) (reconcile.RecentCalls, error) {
	return p.Store.RecentCalls(ctx, p.claim.Issue, account)
}

func (p estimatorPort) Estimate(
	ctx context.Context,
	call reconcile.Call,
) (estimator.Estimate, reconcile.Record, error) {
	estimate, err := p.size(ctx, call)
	if err != nil {
		return estimator.Estimate{}, reconcile.Record{}, err
	}
	if err := p.storeEstimate(ctx, call, estimate); err != nil {
		return estimator.Estimate{}, reconcile.Record{}, err
	}
	record, err := p.History.Record(ctx, p.project)
	if err != nil {
		return estimator.Estimate{}, reconcile.Record{}, err
	}
	return estimate, record.Figures(), nil
}

// size calls the estimator, and logs and counts the estimate.
func (p estimatorPort) size(ctx context.Context, call reconcile.Call) (estimator.Estimate, error) {
	request, err := p.request(ctx, call)
	if err != nil {
		return estimator.Estimate{}, err
	}
	estimate := p.Estimator.Size(ctx, request)
	if ctx.Err() != nil {
		return estimator.Estimate{}, context.Cause(ctx) // A shutdown must not show as the model's failure.
	}
	p.log.Info("estimated",
		"points", estimate.Points,
		"confidence", estimate.Confidence,
		"fallback", estimate.Fallback,
		"failure", estimate.Failure.Cause,
		"gco2", estimate.Grams,
		"seconds", estimate.Seconds,
		"mode", p.project.Mode)
	p.worker.noteModelsHealth(estimate.Failure)
	p.Metrics.Count(estimate)
	return estimate, nil
}

// storeEstimate stores what an estimate cost, and the model's own answer if it gave one.
func (p estimatorPort) storeEstimate(ctx context.Context, call reconcile.Call, estimate estimator.Estimate) error {
	spent := store.Spending{Project: p.project.Key(), Cost: estimate.Cost(), Estimated: !estimate.Fallback}
	// The bot's own retries while the model's server is down count against nobody's limit.
	isOwnRetry := estimate.Failure.Passing && !call.Commanded
	if estimate.Model != estimator.NoModel && !isOwnRetry {
		spent.Issue = p.claim.Issue
		spent.Account = call.Account
	}
	if err := p.Store.Spend(ctx, spent); err != nil {
		return err
	}
	if estimate.ModelPoints > 0 {
		return p.Store.KeepAnswer(ctx, p.claim.Issue, estimate, call.HasPoints)
	}
	return nil
}

func (p estimatorPort) Split(ctx context.Context, call reconcile.Call) (reconcile.Proposal, error) {
	request, err := p.request(ctx, call)
	if err != nil {
		return reconcile.Proposal{}, err
	}
	parts, cost, failure := p.Estimator.SizeParts(ctx, request)
	if ctx.Err() != nil {
		return reconcile.Proposal{}, context.Cause(ctx)
	}
	proposal := reconcile.Proposal{Parts: parts}
	if failure != nil {
		p.log.Warn("no split", "error", failure)
		proposal.Failure = failure.Error()
	}
	p.Metrics.Spend(cost)
	spent := store.Spending{Project: p.project.Key(), Cost: cost, Issue: p.claim.Issue, Account: call.Account}
	return proposal, p.Store.Spend(ctx, spent)
}

// request brings the project's history up to date, and returns the estimator's request for a call.
func (p estimatorPort) request(ctx context.Context, call reconcile.Call) (estimator.Request, error) {
	request, err := p.History.Ready(ctx, p.project)
	if err != nil {
		return estimator.Request{}, err
	}
	request.StoryID = p.claim.Issue.String()
	request.Story = call.Story
	request.Strategy = call.Strategy
	return request, nil
}

// noteModelsHealth records whether the model's server is down, going by an estimate's failure.
func (w *Worker) noteModelsHealth(failure estimator.Failure) {
	if failure.Passing {
		w.downSince.CompareAndSwap(0, w.parts.Store.Now().UnixNano())
	} else {
		w.downSince.Store(0)
	}
}

// ModelDownFor returns how long the model's server has been failing. It is 0 only if the server is up.
func (w *Worker) ModelDownFor() time.Duration {
	since := w.downSince.Load()
	if since == 0 {
		return 0
	}
	return max(w.parts.Store.Now().Sub(time.Unix(0, since)), time.Nanosecond)
}
