package store

import (
	"context"
	"slices"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/room"
	"pointbot/bot/internal/stored"
)

// This file deletes what has outlived its retention. Several processes may do so at once, because each statement
// checks again that its rows have not changed since they were selected.

const (
	// keepRooms counts from a room's last change, and keepCommands from a command's outcome.
	keepRooms    = 90 * 24 * time.Hour
	keepCommands = 90 * 24 * time.Hour
	// expiriesAtOnce is the most rows that one statement reads or changes, so that none holds up a webhook.
	expiriesAtOnce = 500
)

// Expired counts the rows that a call of Expire deleted or emptied.
type Expired struct{ Sessions, Links, Rooms, Commands int }

// Expire deletes the sessions and links that have expired, and the rooms that have long been unused. It reduces old
// commands to what stops them from running again.
func (s *Store) Expire(ctx context.Context) (Expired, error) {
	if err := s.startRetention(ctx); err != nil {
		return Expired{}, err
	}
	var expired Expired
	var err error
	expired.Sessions, err = s.inBatches(ctx, `
		DELETE FROM sessions WHERE hash IN (SELECT hash FROM sessions WHERE expires <= $1 LIMIT $2)`)
	if err != nil {
		return expired, err
	}
	expired.Links, err = s.inBatches(ctx, `
		DELETE FROM links WHERE id IN (SELECT id FROM links WHERE expires <= $1 LIMIT $2)`)
	if err != nil {
		return expired, err
	}
	expired.Rooms, err = s.expireRooms(ctx)
	if err != nil {
		return expired, err
	}
	expired.Commands, err = s.expireCommands(ctx)
	if err != nil {
		return expired, err
	}
	if expired.Rooms+expired.Commands == 0 {
		return expired, nil
	}
	return expired, s.emptyLog(ctx)
}

// startRetention gives the present time to the rows whose retention has not begun. Those are the commands that have
// got an outcome since the last call, and all that an earlier release stored.
func (s *Store) startRetention(ctx context.Context) error {
	_, err := s.inBatches(ctx, `
		UPDATE rooms SET used = $1 WHERE id IN (SELECT id FROM rooms WHERE used = 0 LIMIT $2)`)
	if err != nil {
		return err
	}
	_, err = s.inBatches(ctx, `
		UPDATE commands SET settled = $1 WHERE (tracker, issue, note) IN (
			SELECT tracker, issue, note FROM commands WHERE outcome <> '' AND NOT expired AND settled = 0 LIMIT $2
		)`)
	return err
}

// inBatches repeats a statement until it has no rows left to change, and returns how many it changed. The statement
// takes the present time as $1 and the size of a batch as $2.
func (s *Store) inBatches(ctx context.Context, statement string) (int, error) {
	total := 0
	for {
		result, err := s.writer.ExecContext(ctx, statement, nanos(s.Now()), expiriesAtOnce)
		if err != nil {
			return total, err
		}
		rows, err := result.RowsAffected()
		if err != nil {
			return total, err
		}
		if rows == 0 {
			return total, nil
		}
		total += int(rows)
	}
}

// expireEach calls expire for each row of a query, and returns how often it reported a change. The query takes a time
// as $1 and the size of a batch as $2. It is repeated until it is empty, so expire must take each row out of it.
func expireEach[T any](
	ctx context.Context,
	s *Store,
	query string,
	before time.Time,
	columns func(*T) []any,
	expire func(context.Context, T) (bool, error),
) (int, error) {
	total := 0
	for {
		rows, err := collect(ctx, s.reader, columns, query, nanos(before), expiriesAtOnce)
		if err != nil {
			return total, err
		}
		if len(rows) == 0 {
			return total, nil
		}
		for _, row := range rows {
			isExpired, err := expire(ctx, row)
			if err != nil {
				return total, err
			}
			if isExpired {
				total++
			}
		}
	}
}

// oldRoom is a room that has been unused for keepRooms.
type oldRoom struct {
	id, body string
	used     int64
}

func (s *Store) expireRooms(ctx context.Context) (int, error) {
	const query = `SELECT id, body, used FROM rooms WHERE used > 0 AND used <= $1 LIMIT $2`
	columns := func(r *oldRoom) []any { return []any{&r.id, &r.body, &r.used} }
	return expireEach(ctx, s, query, s.Now().Add(-keepRooms), columns, s.expireRoom)
}

// expireRoom deletes a room, unless it may hold a result that is nowhere else yet. Such a room's time starts again.
func (s *Store) expireRoom(ctx context.Context, old oldRoom) (bool, error) {
	var decoded room.Room
	err := roomBody{&decoded}.Scan(old.body)
	if err != nil || slices.ContainsFunc(decoded.Items, room.Item.HasUnqueuedResult) {
		_, err := s.writer.ExecContext(ctx, `UPDATE rooms SET used = $2 WHERE id = $1`, old.id, nanos(s.Now()))
		return false, err
	}
	return changed(s.writer.ExecContext(ctx, `DELETE FROM rooms WHERE id = $1 AND used = $2`, old.id, old.used))
}

// oldCommand is a command that has had its outcome for keepCommands.
type oldCommand struct {
	issue      Key
	note, body string
	outcome    reconcile.Outcome
	settled    int64
}

func (s *Store) expireCommands(ctx context.Context) (int, error) {
	const query = `
		SELECT tracker, issue, note, body, outcome, settled FROM commands
		WHERE outcome <> '' AND NOT expired AND settled > 0 AND settled <= $1 LIMIT $2`
	columns := func(c *oldCommand) []any {
		return []any{&c.issue.Tracker, &c.issue.ID, &c.note, &c.body, &c.outcome, &c.settled}
	}
	return expireEach(ctx, s, query, s.Now().Add(-keepCommands), columns, s.expireCommand)
}

// expireCommand replaces a command by what is kept of it. Its row stays, because a visit takes a comment that has no
// row for a new command.
func (s *Store) expireCommand(ctx context.Context, old oldCommand) (bool, error) {
	const unchanged = ` WHERE tracker = $1 AND issue = $2 AND note = $3 AND settled = $4 AND NOT expired`
	args := []any{old.issue.Tracker, old.issue.ID, old.note, old.settled}
	var body stored.Command
	if err := asDocument(&body).Scan(old.body); err != nil {
		// Nothing says which part of a damaged body is needed, so all of it stays.
		_, err := s.writer.ExecContext(ctx, `UPDATE commands SET expired = TRUE`+unchanged, args...)
		return false, err
	}
	kept := reconcile.LoadCommand(body, old.outcome).Expired()
	body = kept.Stored()
	args = append(args, asDocument(&body), string(kept.Outcome))
	const statement = `UPDATE commands SET expired = TRUE, body = $5, outcome = $6` + unchanged
	return changed(s.writer.ExecContext(ctx, statement, args...))
}
