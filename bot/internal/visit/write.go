package visit

import (
	"cmp"
	"context"

	"pointbot/bot/internal/reconcile"
)

// write writes the marks, the estimate comment and the replies that the state calls for, and saves the state. It writes
// nothing to an ignored issue or in shadow mode. It returns result with Estimate, Wrote and Trouble filled in.
func write(
	ctx context.Context,
	p Ports,
	state reconcile.State,
	reading reconcile.Reading,
	result Result,
) (Result, error) {
	result.Estimate = state.Latest()
	if reading.IsIgnored() {
		return result, p.Store.Save(ctx, state.ToSave(reading))
	}
	if reading.IsShadow() {
		return result, p.Store.Save(ctx, state.Mute().ToSave(reading))
	}

	w := &writer{tracker: p.Tracker, store: p.Store}
	state, reading, err := w.writeMarks(ctx, state, reading)
	if err != nil {
		return result, err
	}
	state, err = w.writeComment(ctx, state, reading)
	if err != nil {
		return result, err
	}
	state, err = w.giveReplies(ctx, state, reading)
	if err != nil {
		return result, err
	}
	result.Wrote = w.wrote
	result.Trouble = cmp.Or(result.Trouble, state.Advice())
	return result, p.Store.Save(ctx, state.ToSave(reading))
}

// undo removes the bot's marks and comments from the issue.
func undo(ctx context.Context, p Ports, state reconcile.State, reading reconcile.Reading) (Result, error) {
	if err := teach(ctx, p.Store, state, reading); err != nil {
		return Result{}, err
	}
	comments := state.CommentsToUndo(reading)
	state = state.Undo()

	w := &writer{tracker: p.Tracker, store: p.Store}
	state, reading, err := w.removeMarks(ctx, state, reading)
	if err != nil {
		return Result{}, err
	}
	state = state.ForgetComment()
	if err := w.deleteComments(ctx, state.ToSave(reading), comments); err != nil {
		return Result{}, err
	}
	result := Result{Estimate: state.Latest(), Wrote: w.wrote}
	return result, p.Store.Save(ctx, state.ToSave(reading))
}

// writer makes a visit's writes to the tracker. It saves the state before each mark and each comment. That stores
// the intent of the write, and stops a worker that has lost the issue to another.
type writer struct {
	tracker Tracker
	store   Store
	// wrote says that the marks or its estimate comment were changed, or that a comment was deleted.
	wrote bool
}
