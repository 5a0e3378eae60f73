package store

import (
	"context"
	"database/sql"
	"slices"
	"time"
)

// These are numbers of days.
const (
	// keepDaily is for how long a group has an outlook for each day. Of older weeks it keeps the last.
	keepDaily  = 63
	keepWeekly = 730
	// keepEnded counts from a group's last outlook.
	keepEnded = 180
	// keepMessages is for how long a message that cannot be posted is tried again.
	keepMessages = 30
)

// oldOutlooksAtOnce is how many rows one search for old outlooks returns.
const oldOutlooksAtOnce = 20_000

// ExpireOutlooks thins out and deletes old outlooks, and returns how many it deleted. A few hours do not matter here,
// so it counts days in UTC.
func (s *Store) ExpireOutlooks(ctx context.Context) (int, error) {
	const hasLaterDay = `EXISTS (SELECT 1 FROM outlooks d WHERE ` + isDayOfGroup
	const query = `
		SELECT subject, kind, group_id, day FROM outlooks g
		WHERE day < $1 AND (
			day < $2
			OR ` + hasLaterDay + ` AND d.day > g.day AND d.day <= g.week_end)
			OR NOT ` + hasLaterDay + ` AND d.day >= $3)
		) LIMIT $4`
	columns := func(key *outlookKey) []any { return []any{&key.subject, &key.kind, &key.groupID, &key.day} }
	total := 0
	for {
		// The search goes through all rows, so it must not hold SQLite's one connection for writing.
		old, err := collect(ctx, s.reader, columns, query,
			s.daysAgo(keepDaily), s.daysAgo(keepWeekly), s.daysAgo(keepEnded), oldOutlooksAtOnce)
		if err != nil {
			return total, err
		}
		if err := s.deleteOutlooks(ctx, old); err != nil {
			return total, err
		}
		total += len(old)
		if len(old) < oldOutlooksAtOnce {
			return total, s.expireGroups(ctx)
		}
	}
}

// outlookKey names a row of the table "outlooks".
type outlookKey struct{ subject, kind, groupID, day string }

func (s *Store) deleteOutlooks(ctx context.Context, keys []outlookKey) error {
	const statement = `DELETE FROM outlooks WHERE ` + ofGroup + ` AND day = $4`
	for some := range slices.Chunk(keys, outlooksAtOnce) {
		err := s.inTx(ctx, func(tx *sql.Tx) error {
			for _, key := range some {
				if _, err := tx.ExecContext(ctx, statement, key.subject, key.kind, key.groupID, key.day); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// expireGroups deletes the subjects that get no more looks, and the groups that have no outlooks left.
func (s *Store) expireGroups(ctx context.Context) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM outlook_subjects WHERE day < $1`, s.daysAgo(keepEnded))
	if err != nil {
		return err
	}
	_, err = s.writer.ExecContext(ctx, `
		DELETE FROM outlook_groups AS g WHERE NOT EXISTS (SELECT 1 FROM outlooks d WHERE `+isDayOfGroup+`)`)
	return err
}

func (s *Store) daysAgo(days int) string {
	return s.Now().UTC().AddDate(0, 0, -days).Format(time.DateOnly)
}

// ExpireMessages deletes the messages that could not be posted for keepMessages, and returns how many there were.
func (s *Store) ExpireMessages(ctx context.Context) (int, error) {
	oldest := s.Now().AddDate(0, 0, -keepMessages)
	result, err := s.writer.ExecContext(ctx, `DELETE FROM messages WHERE created < $1`, nanos(oldest))
	if err != nil {
		return 0, err
	}
	deleted, err := result.RowsAffected()
	return int(deleted), err
}
