package visit

import (
	"context"
	"errors"
	"slices"

	"pointbot/bot/internal/reconcile"
	"pointbot/trackers"
)

// maxRounds limits how often one visit writes marks and reads the issue again. A further round is needed if a person
// changed the points during the last one, or if a label was refused.
const maxRounds = 6

// writeMarks writes the labels and fields, and reads the issue again after each round of writes. No tracker can make
// a write depend on what was read, so a write may displace points that a person has just set. The next round then
// puts them back.
func (w *writer) writeMarks(
	ctx context.Context,
	state reconcile.State,
	reading reconcile.Reading,
) (reconcile.State, reconcile.Reading, error) {
	var refused []trackers.Mark
	for range maxRounds {
		batches := state.PlanMarks(reading, refused)
		if len(batches) == 0 {
			break
		}
		for _, writes := range batches {
			state = state.Intend(writes)
			err := w.writeBatch(ctx, state.ToSave(reading), writes)
			if refusal, isRefusal := refusalOf(err, writes); isRefusal {
				refused = append(refused, refusal.marks...)
				state = state.WritesRefused(writes, refusal.advice)
			} else if err != nil {
				return state, reading, err
			}
		}
		var err error
		state, reading, err = read(ctx, w.tracker, state, reading.Reason)
		if err != nil {
			return state, reading, err
		}
		if err := teach(ctx, w.store, state, reading); err != nil {
			return state, reading, err
		}
	}
	return state.MarksWritten(), reading, nil
}

// removeMarks removes the bot's labels and fields, and reads the issue again if it had any.
func (w *writer) removeMarks(
	ctx context.Context,
	state reconcile.State,
	reading reconcile.Reading,
) (reconcile.State, reconcile.Reading, error) {
	batches := state.PlanUndo(reading)
	if len(batches) == 0 {
		return state, reading, nil
	}
	for _, writes := range batches {
		state = state.Intend(writes)
		if err := w.writeBatch(ctx, state.ToSave(reading), writes); err != nil {
			return state, reading, err
		}
	}
	return read(ctx, w.tracker, state, reading.Reason)
}

// writeBatch saves a state that intends some writes, and then makes them.
func (w *writer) writeBatch(ctx context.Context, intent reconcile.Save, writes reconcile.Writes) error {
	if err := w.store.Save(ctx, intent); err != nil {
		return err
	}
	if err := w.tracker.WriteMarks(ctx, writes); err != nil {
		return err
	}
	w.wrote = true
	return nil
}

// refusal is a tracker's refusal to write some marks. It does not end the visit: the other marks are still written,
// and the comment gives the advice.
type refusal struct {
	marks  []trackers.Mark
	advice string
}

// refusalOf returns the refusal that the error of some writes stands for, and whether it stands for one.
func refusalOf(err error, writes reconcile.Writes) (refusal, bool) {
	if label, ok := errors.AsType[*trackers.LabelError](err); ok {
		return refusal{marks: []trackers.Mark{label.Mark}, advice: label.Advice}, true
	}
	all := slices.Concat(writes.Add, writes.Remove)
	if field, ok := errors.AsType[*trackers.FieldError](err); ok {
		return refusal{marks: all, advice: field.Advice}, true
	}
	if errors.Is(err, trackers.ErrRefused) {
		const advice = "The labels or points could not be set. " +
			"The bot's account needs the right to edit this project's issues."
		return refusal{marks: all, advice: advice}, true
	}
	return refusal{}, false
}
