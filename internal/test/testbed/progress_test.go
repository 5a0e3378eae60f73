package testbed

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func TestASpinnerTurnsUntilTheWorkEnds(t *testing.T) {
	screen, terminal, err := pty.Open()
	Check(t, err)
	defer screen.Close()
	defer terminal.Close()
	failure := errors.New("the work's own")
	err = cache{progress: terminal}.spin("unpacking", func() error {
		var shown strings.Builder
		for strings.Count(shown.String(), "unpacking") < 3 {
			if _, err := io.CopyN(&shown, screen, 1); err != nil {
				return err
			}
		}
		return failure
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
