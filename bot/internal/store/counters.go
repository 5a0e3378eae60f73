package store

import (
	"context"
	"database/sql"
	"time"
)

// The table "counters" holds single numbers and times by name.

// Time returns the time that is stored under a name, or the zero time.
func (s *Store) Time(ctx context.Context, name string) (time.Time, error) {
	var at time.Time
	err := s.reader.QueryRowContext(ctx, `SELECT value FROM counters WHERE name = $1`, name).Scan(instant{&at})
	return at, ignoreNoRows(err)
}

// SetTime stores a time under a name.
func (s *Store) SetTime(ctx context.Context, name string, at time.Time) error {
	const statement = `
		INSERT INTO counters (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`
	_, err := s.writer.ExecContext(ctx, statement, name, nanos(at))
	return err
}

// increment adds one to a counter, and returns its new value. The counter stays locked until the transaction ends.
func increment(ctx context.Context, tx *sql.Tx, name string) (int64, error) {
	const statement = `
		INSERT INTO counters AS c (name, value) VALUES ($1, 1)
		ON CONFLICT (name) DO UPDATE SET value = c.value + 1 RETURNING value`
	var value int64
	err := tx.QueryRowContext(ctx, statement, name).Scan(&value)
	return value, err
}
