// Package work carries out the steps of a visit to an issue: it talks to the
// tracker, the database and the estimator. Package reconcile decides on them.
// Webhooks, the sweep, import and backfill all end here.
package work

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/patrickmn/go-cache"

	"pointbot/bot/internal/learning"
	"pointbot/bot/internal/metrics"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
	"pointbot/trackers"
)

// Parts are what a Worker works with.
type Parts struct {
	Store     *store.Store
	Projects  *projects.Directory
	History   *learning.History
	Estimator *estimator.Estimator
	Trackers  map[string]trackers.Tracker
	Metrics   *metrics.Metrics
	Log       *slog.Logger
}

// Worker visits issues. It is safe for concurrent use.
type Worker struct {
	parts Parts
	// accounts holds the bot's own account on each tracker.
	accounts *cache.Cache
	// editors holds, briefly, whether users can edit a project's issues.
	editors *cache.Cache
	// milestonesAsked holds, briefly, the unknown milestones that were looked for.
	milestonesAsked *cache.Cache
	// downSince is when the model began to fail, in Unix nanoseconds, or 0.
	downSince atomic.Int64
}

// New returns a Worker.
func New(parts Parts) *Worker {
	return &Worker{parts: parts, accounts: cache.New(time.Hour, 0), editors: cache.New(time.Minute, time.Minute), milestonesAsked: cache.New(time.Minute, time.Minute)}
}

// ModelDownFor returns how long the model has been failing, or 0.
func (w *Worker) ModelDownFor() time.Duration {
	if since := w.downSince.Load(); since != 0 {
		return max(w.parts.Store.Now().Sub(time.Unix(0, since)), 1)
	}
	return 0
}

// Self returns the bot's account on a tracker.
func (w *Worker) Self(ctx context.Context, tracker trackers.Tracker) (trackers.User, error) {
	cached, _ := w.accounts.Get(tracker.Name())
	if self, ok := cached.(trackers.User); ok {
		return self, nil
	}
	return w.askForSelf(ctx, tracker)
}

func (w *Worker) askForSelf(ctx context.Context, tracker trackers.Tracker) (trackers.User, error) {
	self, err := tracker.Self(ctx)
	if Permanent(err) {
		// This is no fault of one issue, and all work waits until it is fixed.
		return self, fmt.Errorf("%w: cannot read the bot's own account: %s", trackers.ErrToken, err.Error())
	}
	if err == nil {
		w.accounts.SetDefault(tracker.Name(), self)
	}
	return self, err
}

var (
	// errLeftAlone ends a visit to an issue that is gone, or not the bot's to serve.
	errLeftAlone = errors.New("the issue is left alone")
	// errAnotherIssue starts a visit again, after the rows of an earlier issue with the same id were set aside.
	errAnotherIssue = errors.New("the id now belongs to another issue")
)

// Visit does a task on a claimed issue.
func (w *Worker) Visit(ctx context.Context, claim *store.Claim, task reconcile.Task) (reconcile.Result, error) {
	tracker, ok := w.parts.Trackers[claim.Issue.Tracker]
	if !ok {
		return reconcile.Result{}, fmt.Errorf("%w: the settings name no %s tracker", trackers.ErrRefused, claim.Issue.Tracker)
	}
	hints := claim.Entry.Hints
	v := &visit{worker: w, Parts: w.parts, claim: claim, task: task, tracker: tracker, log: w.parts.Log.With("issue", claim.Issue, "delivery", hints.Delivery)}
	decider := reconcile.NewVisit(claim.Memory, reconcile.Reason{Task: task, Assigned: hints.Assigned, RetryPlaceholder: hints.RetryPlaceholder, Quiet: hints.Quiet}, w.parts.Store.Now)
	var err error
	for step := range decider.Steps {
		if err = v.carryOut(ctx, step); err != nil {
			break
		}
	}
	switch {
	case errors.Is(err, errLeftAlone):
		return reconcile.Result{}, nil
	case errors.Is(err, errAnotherIssue):
		if err := claim.Load(ctx); err != nil {
			return reconcile.Result{}, err
		}
		return w.Visit(ctx, claim, task)
	default:
		return decider.Result(), err
	}
}
