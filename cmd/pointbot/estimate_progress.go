package main

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// longEstimate is how long a single estimate must take for its duration to be printed.
const longEstimate = 2 * time.Second

// estimateProgress times each round of estimates, and at a terminal shows a progress
// bar for it. It is also the log's io.Writer, so that log lines do not garble the bar.
type estimateProgress struct {
	out *os.File
	// busy is the total time of the finished rounds. The user answers questions between
	// rounds, so that time is not in it.
	busy time.Duration

	// mutex guards the current round: when it began, and its bar. Between rounds bar is nil.
	mutex sync.Mutex
	began time.Time
	bar   *progressbar.ProgressBar
}

func newEstimateProgress(out *os.File) *estimateProgress { return &estimateProgress{out: out} }

// show moves the bar. It starts a round if none is running, and ends it at the total.
func (p *estimateProgress) show(done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar == nil {
		p.began = time.Now()
		p.bar = newBar(p.out, "Estimating", total)
	}
	_ = p.bar.Set(done) // A bar that cannot be drawn is no reason to stop.
	if done == total {
		p.bar = nil
		p.busy += time.Since(p.began)
	}
}

// Write clears the bar, writes a log line, and draws the bar again below it.
func (p *estimateProgress) Write(line []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar != nil && isTerminal(p.out) {
		_ = p.bar.Clear()
		defer func() { _, _ = p.out.WriteString(p.bar.String()) }()
	}
	return p.out.Write(line)
}
