package queue

import (
	"context"
	"sync"
	"time"

	"pointbot/bot/internal/store"
)

// intake gathers the hints that arrive while the last ones are being stored. They then share one transaction, and so
// one wait for the disk.
type intake struct {
	mu sync.Mutex
	// open is the batch that new hints join, or nil if no hint waits.
	open *batch
	// storing is held while a batch is stored.
	storing sync.Mutex
}

type batch struct {
	hints []store.Hint
	// store lets the first of the batch's callers store it, and makes the others wait for that.
	store sync.Once
	err   error
}

// join adds a hint to the open batch, and returns that batch.
func (in *intake) join(hint store.Hint) *batch {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.open == nil {
		in.open = &batch{}
	}
	in.open.hints = append(in.open.hints, hint)
	return in.open
}

// closeBatch makes later hints start a new batch.
func (in *intake) closeBatch() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.open = nil
}

func (in *intake) hasWaitingHints() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.open != nil
}

// Add stores a hint, and returns once it is on disk.
func (q *Queue) Add(ctx context.Context, hint store.Hint) error {
	joined := q.intake.join(hint)
	joined.store.Do(func() {
		q.intake.storing.Lock()
		defer q.intake.storing.Unlock()
		q.intake.closeBatch()

		// The batch holds other callers' hints too, so the end of this caller's request must not cancel it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), store.WriteTimeout)
		defer cancel()
		joined.err = q.parts.Store.Want(ctx, q.enqueue, joined.hints...)
		q.wakeSweeper()
	})
	return joined.err
}

// waitForHints holds a visit back while hints wait to be stored, for a second at most. A tracker gives up on a
// webhook that is answered slowly, whereas a visit can wait.
func (q *Queue) waitForHints(ctx context.Context) {
	const checks = 20
	for range checks {
		if !q.intake.hasWaitingHints() {
			return
		}
		if !wait(ctx, time.Second/checks) {
			return
		}
	}
}
