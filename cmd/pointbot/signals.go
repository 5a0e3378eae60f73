package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"pointbot/internal/plumbing/interrupt"
)

// abandonTag marks a command that leaves nothing half done if the process exits at any
// moment. After a signal, pointbot does not wait for such a command. It waits for any
// other, which must watch its context, and put its slow reading in interrupt.Run.
const abandonTag = "abandon"

var errInterrupted = errors.New("interrupted")

// runUntilSignal runs the chosen command until it ends, or until SIGTERM or Ctrl-C.
func runUntilSignal(call *kong.Context) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// After the first signal the default handling is restored, so that a second one
	// kills a command that is slow to stop.
	context.AfterFunc(ctx, stop)

	err := runCommand(ctx, call)
	switch {
	case err == nil || ctx.Err() == nil:
		return err
	case errors.Is(err, context.Canceled):
		return errInterrupted
	default:
		return fmt.Errorf("%w: %w", errInterrupted, err)
	}
}

func runCommand(ctx context.Context, call *kong.Context) error {
	if !call.Selected().Tag.Has(abandonTag) {
		call.BindTo(ctx, (*context.Context)(nil))
		return call.Run()
	}
	// The command is not told of the signal. It would take its cancelled calls for
	// failures, and could print a result without them before the process exits.
	call.BindTo(context.WithoutCancel(ctx), (*context.Context)(nil))
	return interrupt.Do(ctx, func() error { return call.Run() })
}
