package visit

import (
	"context"

	"pointbot/bot/internal/reconcile"
)

// readFamily returns the state updated with the issue's children. An issue that has none costs one query.
func readFamily(
	ctx context.Context,
	store Store,
	state reconcile.State,
	reading reconcile.Reading,
) (reconcile.State, error) {
	hasChildren, err := store.HasChildren(ctx)
	if err != nil {
		return state, err
	}
	if !hasChildren && len(reading.Issue.ChildIDs) == 0 {
		return state.ObserveFamily(reconcile.Family{}), nil
	}
	// The issue may just have gained or lost links, and the family is found through the stored ones.
	if err := store.Save(ctx, state.ToSave(reading)); err != nil {
		return state, err
	}
	family, err := store.Family(ctx, reading.Issue.ChildIDs)
	if err != nil {
		return state, err
	}
	return state.ObserveFamily(family), nil
}

// seekChildren looks for the listed children of which nothing is stored, and has those that exist visited.
func seekChildren(
	ctx context.Context,
	p Ports,
	state reconcile.State,
	reading reconcile.Reading,
) (reconcile.State, error) {
	ids := state.ChildrenToSeek(reading)
	anyFound := false
	for _, id := range ids {
		found, err := p.Tracker.SeekChild(ctx, id)
		if err != nil {
			return state, err
		}
		anyFound = anyFound || found
	}
	return state.ChildrenSought(ids, anyFound, reading, p.Now()), nil
}

// followChildren returns the state with what a parent's comment is to say of its children's progress and their dates.
func followChildren(
	ctx context.Context,
	store Store,
	state reconcile.State,
	reading reconcile.Reading,
) (reconcile.State, error) {
	state = state.FollowChildren(reading)
	if !state.NeedsForecast(reading) {
		return state.FollowDates(reconcile.CommentDates{}, reading), nil
	}
	dates, err := store.CommentDates(ctx)
	if err != nil {
		return state, err
	}
	return state.FollowDates(dates, reading), nil
}
