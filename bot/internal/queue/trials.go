package queue

import (
	"context"
	"time"

	"pointbot/bot/internal/learning"
	"pointbot/bot/internal/retry"
	"pointbot/estimator"
)

// trialsRecheck is how often trials are looked for although no example has changed, as another replica may have left one.
const trialsRecheck = time.Minute

// tryModel has the model answer the teams' latest issues, one at a time and only
// while no issue waits. So a new issue is held up by one model call at most.
func (q *Queue) tryModel(ctx context.Context) {
	if model, _ := q.parts.Estimator.Model(); q.options.Trials == 0 || model == estimator.NoModel {
		return
	}
	var (
		checkedSeq int64
		checked    time.Time
		failures   int
	)
	for pause := upkeepEvery; wait(ctx, pause); {
		pause = upkeepEvery
		waiting, _, err := q.parts.Store.Backlog(ctx)
		seq, seqErr := q.parts.Store.LastSeq(ctx)
		if err != nil || seqErr != nil || waiting > 0 || seq == checkedSeq && q.parts.Store.Now().Sub(checked) < trialsRecheck {
			continue // The upkeep reports a database that fails.
		}
		switch trial, err := q.Try(ctx); {
		case err != nil || trial != nil && trial.Failure.Passing:
			q.logDatabaseError(ctx, err)
			failures++
			pause = retry.Request.AfterFailures(failures)
		case trial == nil:
			checkedSeq, checked = seq, q.parts.Store.Now()
		default:
			failures, pause = 0, 0
		}
	}
}

// Try has the model answer one past issue of any team. It returns nil if none is left.
func (q *Queue) Try(ctx context.Context) (*learning.Trial, error) {
	all, err := q.parts.Projects.Refresh(ctx)
	asked := map[string]bool{}
	for _, project := range all {
		if asked[project.History] || !project.Served || project.Conflict != "" {
			continue
		}
		asked[project.History] = true
		trial, err := q.parts.History.TryOne(ctx, project, q.options.Trials)
		if trial != nil {
			q.parts.Metrics.Spend(trial.Cost())
			q.parts.Log.Info("tried the model on a past issue", "project", trial.Project.Name, "answer", trial.ModelPoints, "failure", trial.Failure.Cause, "gco2", trial.Grams)
		}
		if trial != nil || err != nil {
			return trial, err
		}
	}
	return nil, err
}
