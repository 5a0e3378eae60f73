package llm

import (
	"sync"
	"time"
)

// longestPause limits a breaker's pause, which is otherwise as long as the time-out of a call.
const longestPause = 30 * time.Second

// breaker is a circuit breaker, which keeps callers from waiting on a model that hangs.
//
// After a time-out it lets one call at a time through, as a probe, and refuses the others. If
// a probe times out too, it refuses all calls for a pause. Once a call ends in any other way,
// all calls go through again. That includes a refused connection, which keeps nobody waiting.
type breaker struct {
	pause time.Duration

	mutex sync.Mutex
	// hanging says that the last call to end timed out.
	hanging bool
	// probing says that a probe is in flight.
	probing bool
	// nextProbe is when the pause ends.
	nextProbe time.Time
}

// refuses reports whether admit would refuse a call now.
func (b *breaker) refuses() bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.refusesLocked()
}

// refusesLocked is refuses for a caller that holds the mutex.
func (b *breaker) refusesLocked() bool {
	if !b.hanging {
		return false
	}
	return b.probing || time.Now().Before(b.nextProbe)
}

// admit decides whether a call may go through. If it may, the caller must report how it ended.
func (b *breaker) admit() (report func(timedOut bool), admitted bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.refusesLocked() {
		return nil, false
	}
	isProbe := b.hanging
	if isProbe {
		b.probing = true
	}
	return func(timedOut bool) { b.recordEnd(isProbe, timedOut) }, true
}

func (b *breaker) recordEnd(wasProbe, timedOut bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.hanging = timedOut
	if wasProbe {
		b.probing = false
	}
	if !timedOut {
		b.nextProbe = time.Time{}
	} else if wasProbe {
		b.nextProbe = time.Now().Add(b.pause)
	}
}
