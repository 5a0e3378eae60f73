package llm

import (
	"sync"
	"time"
)

const longestPause = 30 * time.Second

// breaker keeps callers from waiting on a model that hangs. After a time-out
// it lets one call at a time through as a probe, and pauses after each probe
// that times out too. Any other end of a call, a refused connection included,
// costs no waiting, and so lets all calls through again.
type breaker struct {
	pause time.Duration

	mutex            sync.Mutex
	hanging, probing bool
	nextProbe        time.Time
}

func (b *breaker) refuses() bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.shut()
}

func (b *breaker) shut() bool {
	return b.hanging && (b.probing || time.Now().Before(b.nextProbe))
}

// admit lets a call through, which must then report how it ended.
func (b *breaker) admit() (report func(timedOut bool), admitted bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.shut() {
		return nil, false
	}
	probe := b.hanging
	b.probing = b.probing || probe
	return func(timedOut bool) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.hanging = timedOut
		b.probing = b.probing && !probe
		if !timedOut {
			b.nextProbe = time.Time{}
		} else if probe {
			b.nextProbe = time.Now().Add(b.pause)
		}
	}, true
}
