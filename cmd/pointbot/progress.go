package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

// newBar returns a bar that shows only at a terminal.
func newBar(out *os.File, description string, total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(out), progressbar.OptionSetVisibility(isTerminal(out)),
		progressbar.OptionSetDescription(description), progressbar.OptionShowCount(), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}

// progressBar returns a function that draws a bar, once it knows the total.
func progressBar(description string) func(done, total int) {
	var bar *progressbar.ProgressBar
	return func(done, total int) {
		if bar == nil {
			bar = newBar(os.Stderr, description, total)
		}
		_ = bar.Set(done) // A bar that cannot be drawn is no reason to stop.
	}
}
