package testbed

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// bar shows the bytes done of a total, or a spinner for a total of -1. It is
// drawn only at a terminal; a log gets the line printed before it.
func (c cache) bar(label string, total int64) *progressbar.ProgressBar {
	file, isFile := c.progress.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return progressbar.DefaultBytesSilent(total)
	}
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(file),
		progressbar.OptionSetDescription("  "+label),
		progressbar.OptionShowBytes(total > 0),
		progressbar.OptionSetSpinnerChangeInterval(100*time.Millisecond),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
}

// spin shows a spinner during work of unknown length.
func (c cache) spin(label string, work func() error) error {
	bar := c.bar(label, -1)
	defer bar.Close()
	return work()
}
