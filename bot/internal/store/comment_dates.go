package store

import (
	"context"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/stored"
)

// This file lets the sweep compare the dates in parents' comments with the present forecasts.

// FollowedDates returns what the comments of a project's open parents say of their dates, for those that the bot
// keeps up to date.
func (s *Store) FollowedDates(ctx context.Context, project Key) (map[Key]reconcile.CommentDates, error) {
	// The state is JSON, for which the two databases have no function in common.
	const query = `
		SELECT id, state FROM issues
		WHERE ` + ofProject + ` AND NOT closed AND NOT quiet_parent AND missing_since = 0 AND state LIKE '%"outlook":%'`
	type row struct {
		id    string
		state stored.State
	}
	columns := func(r *row) []any { return []any{&r.id, asDocumentOrZero(&r.state)} }
	rows, err := collect(ctx, s.reader, columns, query, project.Tracker, project.ID)
	if err != nil {
		return nil, err
	}
	followed := map[Key]reconcile.CommentDates{}
	for _, r := range rows {
		dates, isFollowed := reconcile.FollowedDates(r.state)
		if isFollowed {
			followed[Key{project.Tracker, r.id}] = dates
		}
	}
	return followed, nil
}

func commentDatesCounter(project Key) string { return "comment dates " + project.String() }

// CommentDatesChecked returns when the dates in a project's comments were last checked, or the zero time.
func (s *Store) CommentDatesChecked(ctx context.Context, project Key) (time.Time, error) {
	return s.Time(ctx, commentDatesCounter(project))
}

// NoteCommentDatesChecked records that the dates in a project's comments have just been checked.
func (s *Store) NoteCommentDatesChecked(ctx context.Context, project Key) error {
	return s.SetTime(ctx, commentDatesCounter(project), s.Now())
}
