// Package interrupt lets a program stop at once during work that cannot be
// cancelled, such as a read from a pipe or a long computation.
package interrupt

import "context"

// Run returns what work returns, or the error of ctx as soon as that ends. The work
// is then abandoned: it goes on in its goroutine until the process exits. So it must
// change nothing that an exit could leave half done.
func Run[Result any](ctx context.Context, work func() (Result, error)) (Result, error) {
	var result Result
	err := Do(ctx, func() error {
		var err error
		result, err = work()
		return err
	})
	if err != nil {
		var none Result
		return none, err
	}
	return result, nil
}

// Do is like Run, for work that has no result.
func Do(ctx context.Context, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		// Ctrl-C also ends the program that writes into a pipe, so the work may have seen only part of its input.
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return err
	}
}
