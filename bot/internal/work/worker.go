// Package work visits an issue: it reads it afresh, runs its commands, learns
// from it, estimates it if that is due, and writes the difference. Webhooks,
// the sweep, import and backfill all end here.
package work

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"
	"unique"

	"github.com/patrickmn/go-cache"

	"pointbot/bot/internal/metrics"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/trackers"
)

// Parts are what the bot's packages work with.
type Parts struct {
	Store     *store.Store
	Estimator *estimator.Estimator
	Trackers  map[string]trackers.Tracker
	Policy    policy.Policy
	Metrics   *metrics.Metrics
	Log       *slog.Logger
}

// Worker visits issues. It is safe for concurrent use.
type Worker struct {
	Parts
	History *History
	// accounts holds the bot's own account on each tracker.
	accounts *cache.Cache
	// authors holds, briefly, whether issues' authors can edit issues. It is
	// never asked about a command.
	authors *cache.Cache
	// downSince is when the model began to fail, in Unix nanoseconds, or 0.
	downSince atomic.Int64
}

// New returns a Worker.
func New(parts Parts) *Worker {
	return &Worker{
		Parts:    parts,
		History:  &History{parts: parts, teams: map[string]unique.Handle[string]{}},
		accounts: cache.New(time.Hour, 0),
		authors:  cache.New(time.Minute, time.Minute),
	}
}

// ModelDownFor returns how long the model has been failing, or 0.
func (w *Worker) ModelDownFor() time.Duration {
	if since := w.downSince.Load(); since != 0 {
		return time.Since(time.Unix(0, since))
	}
	return 0
}

// Permanent reports whether trying again cannot help.
func Permanent(err error) bool {
	return errors.Is(err, trackers.ErrRefused) || errors.Is(err, trackers.ErrNotFound)
}

// Self returns the bot's account on a tracker.
func (w *Worker) Self(ctx context.Context, tracker trackers.Tracker) (trackers.User, error) {
	cached, _ := w.accounts.Get(tracker.Name())
	if self, ok := cached.(trackers.User); ok {
		return self, nil
	}
	self, err := tracker.Self(ctx)
	if Permanent(err) {
		// This is no fault of one issue, and all work waits for its cure.
		return self, fmt.Errorf("%w: cannot read the bot's own account: %s", trackers.ErrToken, err.Error())
	}
	if err == nil {
		w.accounts.SetDefault(tracker.Name(), self)
	}
	return self, err
}
