package llm

import (
	"context"
	"sync"
	"time"
)

// deadlines times the calls in flight. Ollama answers one call at a time unless
// told otherwise, so three judges queue inside it. Each answer therefore starts
// the others' time afresh, as often as there can be calls ahead of them.
type deadlines struct {
	timeout  time.Duration
	renewals int

	mutex sync.Mutex
	// left counts the renewals that each call's timer may still get.
	left map[*time.Timer]int
}

// start returns a context that ends with errTimeout as its cause.
func (d *deadlines) start(ctx context.Context) (_ context.Context, finish func(answered bool)) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(d.timeout, func() { cancel(errTimeout) })
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.left == nil {
		d.left = map[*time.Timer]int{}
	}
	d.left[timer] = d.renewals
	return ctx, func(answered bool) {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		timer.Stop()
		cancel(nil)
		delete(d.left, timer)
		for other, left := range d.left {
			if answered && left > 0 {
				other.Reset(d.timeout)
				d.left[other]--
			}
		}
	}
}
