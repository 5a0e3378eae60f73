package main

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// longEstimate is how long a run must take for its time to be worth a line.
const longEstimate = 2 * time.Second

// estimateProgress times the rounds of estimates, and shows a bar for each at a
// terminal. As a writer, it keeps log lines clear of the bar.
type estimateProgress struct {
	out *os.File
	// busy leaves out the time spent waiting for the user's answers.
	busy time.Duration

	mutex sync.Mutex
	began time.Time
	bar   *progressbar.ProgressBar
}

func newEstimateProgress(out *os.File) *estimateProgress { return &estimateProgress{out: out} }

func (p *estimateProgress) show(done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar == nil {
		p.began = time.Now()
		p.bar = newBar(p.out, "Estimating", total)
	}
	_ = p.bar.Set(done)
	if done == total {
		p.bar, p.busy = nil, p.busy+time.Since(p.began)
	}
}

func (p *estimateProgress) Write(line []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar != nil && isTerminal(p.out) {
		_ = p.bar.Clear()
		defer func() { _, _ = p.out.WriteString(p.bar.String()) }()
	}
	return p.out.Write(line)
}
