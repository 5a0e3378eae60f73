package visit

import (
	"context"
	"errors"

	"pointbot/bot/internal/reconcile"
)

// ErrImporting ends a visit whose estimate has to wait until the project's history is imported. The caller must repeat
// the visit soon.
var ErrImporting = errors.New("the project's history is still being read")

// errOverLimit says that the issue or its author has caused all the model calls that they may for now.
var errOverLimit = errors.New("too many model calls within an hour, so it is put off")

// estimate calls the estimator, unless that has to wait. The model is slow, so it then reads the issue again.
func estimate(
	ctx context.Context,
	p Ports,
	state reconcile.State,
	reading reconcile.Reading,
) (reconcile.State, reconcile.Reading, error) {
	call := state.Call(reading)
	err := checkMayCall(ctx, p, call, reading)
	switch {
	case errors.Is(err, errOverLimit):
		p.Log.NotEstimated(err.Error())
		return state.PutOff(p.Now()), reading, nil
	case errors.Is(err, ErrImporting):
		if err := p.Store.Save(ctx, state.ToSave(reading)); err != nil {
			return state, reading, err
		}
		return state, reading, ErrImporting
	case err != nil:
		return state, reading, err
	}

	if state.NeedsEstimate(reading, p.Now()) {
		made, record, err := p.Estimator.Estimate(ctx, call)
		if err != nil {
			return state, reading, err
		}
		state = state.KeepEstimate(call, made, record)
	}
	if state.NeedsSplit() {
		proposal, err := p.Estimator.Split(ctx, call)
		if err != nil {
			return state, reading, err
		}
		state = state.KeepProposal(proposal)
	}
	if err := p.Store.Save(ctx, state.ToSave(reading)); err != nil {
		return state, reading, err
	}

	state, reading, err = read(ctx, p.Tracker, state, reading.Reason)
	if err != nil {
		return state, reading, err
	}
	state = state.FinishCall(reading, p.Now())
	return state, reading, teach(ctx, p.Store, state, reading)
}

// checkMayCall fails with ErrImporting or errOverLimit if a call has to wait. A backfill never has to.
func checkMayCall(ctx context.Context, p Ports, call reconcile.Call, reading reconcile.Reading) error {
	if reading.Reason.Task.IsBackfill() {
		return nil
	}
	importing, err := p.Estimator.IsImporting(ctx)
	if err != nil {
		return err
	}
	if importing {
		return ErrImporting
	}
	recent, err := p.Estimator.RecentCalls(ctx, call.Account)
	if err != nil {
		return err
	}
	if recent.ExceedAuthorsLimit(call, reading) {
		canEdit, err := p.Tracker.CanEdit(ctx, reading.Issue.Author)
		if err != nil {
			return err
		}
		if !canEdit {
			return errOverLimit
		}
	}
	if recent.ExceedIssuesLimit() {
		return errOverLimit
	}
	return nil
}
