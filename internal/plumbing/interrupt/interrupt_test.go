package interrupt_test

import (
	"context"
	"errors"
	"io"
	"testing"

	"pointbot/internal/plumbing/interrupt"
)

func TestFinishedWorkGivesItsResultOrItsError(t *testing.T) {
	got, err := interrupt.Run(t.Context(), func() (int, error) { return 5, nil })
	if got != 5 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
	_, err = interrupt.Run(t.Context(), func() (int, error) { return 0, io.EOF })
	if !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}

func TestBlockedWorkIsAbandoned(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := interrupt.Do(ctx, func() error {
		cancel()
		<-t.Context().Done()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWorkThatEndsWithTheInterruptGivesNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	got, err := interrupt.Run(ctx, func() (string, error) {
		cancel()
		return "half of the input", nil
	})
	if got != "" || !errors.Is(err, context.Canceled) {
		t.Errorf("got %q, %v", got, err)
	}
}
