package llm

import (
	"context"
	"sync"
	"time"
)

// deadlines applies the time-out to the calls in flight.
//
// By default Ollama answers one call at a time, so calls that are sent together queue inside
// it, and the last could time out before its turn. Each answer therefore restarts the timers
// of the other calls.
type deadlines struct {
	timeout time.Duration
	// renewals is how often one call's timer may be restarted. It is the most calls that can be ahead of it.
	renewals int

	mutex sync.Mutex
	// renewalsLeft holds the timer of each call in flight, with how often it may still be restarted.
	renewalsLeft map[*time.Timer]int
}

// start begins the time of one call. If the time runs out, the returned context is cancelled
// with errTimeout as its cause. The caller must call finish when the call has ended.
func (d *deadlines) start(ctx context.Context) (_ context.Context, finish func(answered bool)) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(d.timeout, func() { cancel(errTimeout) })
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.renewalsLeft == nil {
		d.renewalsLeft = map[*time.Timer]int{}
	}
	d.renewalsLeft[timer] = d.renewals

	finish = func(answered bool) {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		timer.Stop()
		cancel(nil)
		delete(d.renewalsLeft, timer)
		if answered {
			d.renewAll()
		}
	}
	return ctx, finish
}

// renewAll restarts each timer that has a renewal left. The caller holds the mutex.
func (d *deadlines) renewAll() {
	for timer, left := range d.renewalsLeft {
		if left > 0 {
			timer.Reset(d.timeout)
			d.renewalsLeft[timer]--
		}
	}
}
