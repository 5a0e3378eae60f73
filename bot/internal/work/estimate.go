package work

import (
	"context"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
)

// importWait is how long a project's first issues wait for its history.
const importWait = 20 * time.Second

func (v *visit) checkLoad(ctx context.Context, step reconcile.CheckLoad) (err error) {
	var load reconcile.Load
	if v.claim.Entry.Lane != schedule.HistoryLane && v.Store.Now().Sub(v.project.Met) <= importWait {
		if load.Importing, err = v.Store.Importing(ctx, v.project.Key()); err != nil {
			return err
		}
	}
	load.ByIssue, load.ByAccount, err = v.Store.Calls(ctx, v.claim.Issue, step.Account)
	step.Done(load)
	return err
}

func (v *visit) request(ctx context.Context, call reconcile.Call) (estimator.Request, error) {
	request, err := v.History.Ready(ctx, v.project)
	request.StoryID, request.Story, request.Strategy = v.claim.Issue.String(), call.Story, call.Strategy
	return request, err
}

func (v *visit) estimate(ctx context.Context, step reconcile.EstimateStory) error {
	request, err := v.request(ctx, step.Call)
	if err != nil {
		return err
	}
	estimate := v.Estimator.Size(ctx, request)
	if ctx.Err() != nil {
		return context.Cause(ctx) // A shutdown is not the model's failure.
	}
	v.log.Info("estimated", "points", estimate.Points, "confidence", estimate.Confidence, "fallback", estimate.Fallback,
		"failure", estimate.Failure.Cause, "gco2", estimate.Grams, "seconds", estimate.Seconds, "mode", v.project.Mode)
	if estimate.Failure.Passing {
		v.worker.downSince.CompareAndSwap(0, v.Store.Now().UnixNano())
	} else {
		v.worker.downSince.Store(0)
	}
	v.Metrics.Count(estimate)
	// The bot's own retries while the model's server is down count against nobody.
	counts := estimate.Model != estimator.NoModel && (step.Commanded || !estimate.Failure.Passing)
	if err := v.spend(ctx, store.Spending{Cost: estimate.Cost(), Estimated: !estimate.Fallback}, step.Call, counts); err != nil {
		return err
	}
	if estimate.ModelPoints > 0 {
		if err := v.Store.KeepAnswer(ctx, v.claim.Issue, estimate, step.HasPoints); err != nil {
			return err
		}
	}
	record, err := v.History.Record(ctx, v.project)
	step.Done(estimate, record.Figures())
	return err
}

func (v *visit) split(ctx context.Context, step reconcile.SplitStory) error {
	request, err := v.request(ctx, step.Call)
	if err != nil {
		return err
	}
	parts, cost, failure := v.Estimator.SizeParts(ctx, request)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if failure != nil {
		v.log.Warn("no split", "error", failure)
	}
	v.Metrics.Spend(cost)
	step.Done(parts, failure)
	return v.spend(ctx, store.Spending{Cost: cost}, step.Call, true)
}

func (v *visit) spend(ctx context.Context, spent store.Spending, call reconcile.Call, counts bool) error {
	if spent.Project = v.project.Key(); counts {
		spent.Issue, spent.Account = v.claim.Issue, call.Account
	}
	return v.Store.Spend(ctx, spent)
}
