package testbed

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const redrawEvery = 100 * time.Millisecond

// bar returns a progress bar that counts bytes, or a spinner if total is -1.
// It is drawn only at a terminal.
func (c cache) bar(label string, total int64) *progressbar.ProgressBar {
	file, isFile := c.progress.(*os.File)
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(c.progress),
		progressbar.OptionSetVisibility(isFile && term.IsTerminal(int(file.Fd()))),
		progressbar.OptionSetDescription("  "+label),
		progressbar.OptionShowBytes(total > 0),
		// The library's own goroutine for spinners has a data race.
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionThrottle(redrawEvery),
		progressbar.OptionClearOnFinish(),
	)
}

// spin shows a spinner during work of unknown length.
func (c cache) spin(label string, work func() error) error {
	bar := c.bar(label, -1)
	defer bar.Close()
	done := make(chan error)
	go func() { done <- work() }()
	for {
		select {
		case err := <-done:
			return err
		case <-time.After(redrawEvery):
			_ = bar.Add(1) // The work goes on even if the spinner cannot be drawn.
		}
	}
}
