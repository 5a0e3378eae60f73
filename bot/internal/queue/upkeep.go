package queue

import (
	"context"
	"errors"
	"time"

	"pointbot/bot/internal/store"
)

const (
	upkeepEvery = time.Second
	redoBatch   = 200
)

// keepUp requeues what a killed process held and what waits for the model,
// and keeps the history current.
func (q *Queue) keepUp(ctx context.Context) {
	var probed time.Time
	for wait(ctx, upkeepEvery) {
		err := errors.Join(q.rescue(ctx), q.redo(ctx, &probed), q.History.CatchUp(ctx))
		if err != nil && ctx.Err() == nil {
			q.Log.Error("the database failed", "error", err)
		}
	}
}

func (q *Queue) rescue(ctx context.Context) error {
	rescued, err := q.Store.Rescue(ctx, q.enqueue)
	if rescued > 0 && err == nil {
		q.Log.Info("took up work that had no worker", "issues", rescued)
	}
	return err
}

// redo tries only one issue at a time while the model is down, at intervals
// that grow to a minute. The first answer lets the rest follow.
func (q *Queue) redo(ctx context.Context, probed *time.Time) error {
	limit := redoBatch
	if down := q.ModelDownFor(); down > 0 {
		if limit = 1; time.Since(*probed) < min(down/10, time.Minute) {
			return nil
		}
		*probed = time.Now()
	}
	issues, err := q.Store.DueForRedo(ctx, limit)
	if err != nil || len(issues) == 0 {
		return err
	}
	hints := make([]store.Hint, len(issues))
	for i, issue := range issues {
		hints[i] = store.Hint{Issue: issue, Lane: store.IssueLane, Delivery: "redo"}
	}
	return q.Store.Want(ctx, q.enqueue, hints...)
}
