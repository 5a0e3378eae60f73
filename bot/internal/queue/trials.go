package queue

import (
	"context"
	"time"

	"pointbot/bot/internal/learning"
	"pointbot/bot/internal/retry"
	"pointbot/estimator"
)

// trialsRecheck is how often trials are looked for although no example has changed. Another replica may have been
// killed during one.
const trialsRecheck = time.Minute

// runTrials has the model answer the teams' latest issues, to find out how much its answers are worth. It asks about
// one issue at a time, and only while no issue waits, so a new issue is held up by one model call at most.
func (q *Queue) runTrials(ctx context.Context) {
	model, _ := q.parts.Estimator.Model()
	if q.options.Trials == 0 || model == estimator.NoModel {
		return
	}
	// finishedAt is when a search last found no trial left to make. finishedSeq is the number that the latest change to
	// the examples had then.
	var finishedAt time.Time
	var finishedSeq int64
	var failures int
	for pause := upkeepEvery; wait(ctx, pause); {
		pause = upkeepEvery
		seq, isIdle := q.idleAt(ctx)
		isFinished := seq == finishedSeq && q.parts.Store.Now().Sub(finishedAt) < trialsRecheck
		if !isIdle || isFinished {
			continue
		}
		trial, err := q.Try(ctx)
		modelIsDown := trial != nil && trial.Failure.Passing
		switch {
		case err != nil || modelIsDown:
			q.logDatabaseError(ctx, err)
			failures++
			pause = retry.Request.AfterFailures(failures)
		case trial == nil:
			finishedSeq = seq
			finishedAt = q.parts.Store.Now()
		default:
			failures = 0
			pause = 0
		}
	}
}

// idleAt returns the number of the latest change to the examples, and whether no issue waits. A database that fails
// counts as busy, and the upkeep reports it.
func (q *Queue) idleAt(ctx context.Context) (seq int64, isIdle bool) {
	waiting, _, err := q.parts.Store.Backlog(ctx)
	if err != nil {
		return 0, false
	}
	seq, err = q.parts.Store.LastSeq(ctx)
	if err != nil {
		return 0, false
	}
	return seq, waiting == 0
}

// Try has the model answer one past issue of any team. It returns nil if none is left.
func (q *Queue) Try(ctx context.Context) (*learning.Trial, error) {
	all, err := q.parts.Projects.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	// The projects of a team share one history, so one of them stands for all.
	asked := map[string]bool{}
	for _, project := range all {
		if asked[project.History] || !project.Served || project.Conflict != "" {
			continue
		}
		asked[project.History] = true
		trial, err := q.parts.History.TryOne(ctx, project, q.options.Trials)
		if trial != nil {
			q.noteTrial(trial) // It has cost something, even if it could not be stored.
			return trial, err
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (q *Queue) noteTrial(trial *learning.Trial) {
	q.parts.Metrics.Spend(trial.Cost())
	q.parts.Log.Info("tried the model on a past issue",
		"project", trial.Project.Name,
		"answer", trial.ModelPoints,
		"failure", trial.Failure.Cause,
		"gco2", trial.Grams)
}
