package main

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// heapRoom is the garbage that a heap may gather between collections, unless a
// tenth of it is more.
const heapRoom = 16 << 20

// keepHeapTight stops a long history from costing twice its size, which Go's
// collector allows by default. Setting GOGC turns it off.
func keepHeapTight() (stop func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	stopped := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for tick := time.Tick(time.Second); ; {
			select {
			case <-stopped:
				return
			case <-tick:
				metrics.Read(live)
				debug.SetGCPercent(int(min(max(100*heapRoom/max(live[0].Value.Uint64(), 1), 10), 100)))
			}
		}
	})
	return func() {
		close(stopped)
		watching.Wait()
	}
}
