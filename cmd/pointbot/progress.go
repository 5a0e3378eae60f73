package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

// redrawInterval is the shortest time between two drawings of a bar.
const redrawInterval = 100 * time.Millisecond

// newBar returns a progress bar that is drawn only if out is a terminal.
func newBar(out *os.File, description string, total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(out),
		progressbar.OptionSetVisibility(isTerminal(out)),
		progressbar.OptionSetDescription(description),
		progressbar.OptionShowCount(),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionThrottle(redrawInterval),
		progressbar.OptionClearOnFinish(),
	)
}

// progressBar returns a function that shows progress as a bar on standard error. The
// bar appears at the first call, which gives the total.
func progressBar(description string) func(done, total int) {
	var bar *progressbar.ProgressBar
	return func(done, total int) {
		if bar == nil {
			bar = newBar(os.Stderr, description, total)
		}
		_ = bar.Set(done) // A bar that cannot be drawn is no reason to stop.
	}
}
