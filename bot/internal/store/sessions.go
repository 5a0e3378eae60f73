package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"time"
)

// Session returns what is stored under a cookie, or nothing.
func (s *Store) Session(ctx context.Context, cookie string) (body []byte, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT body FROM sessions WHERE hash = $1 AND expires > $2`, hash(cookie), nanos(s.Now())).Scan(&body)
	return body, ignoreNoRows(err)
}

// AddSession stores a session under a new cookie, and deletes those that have expired.
func (s *Store) AddSession(ctx context.Context, body []byte, life time.Duration) (cookie string, _ error) {
	cookie = rand.Text()
	return cookie, s.inTx(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM sessions WHERE expires <= $1`, nanos(s.Now())); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO sessions (hash, body, expires) VALUES ($1, $2, $3)`, hash(cookie), string(body), nanos(s.Now().Add(life)))
		return err
	})
}

// UpdateSession does not bring back one that has ended.
func (s *Store) UpdateSession(ctx context.Context, cookie string, body []byte) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE sessions SET body = $2 WHERE hash = $1`, hash(cookie), string(body))
	return err
}

// EndSession deletes a session, if there is one.
func (s *Store) EndSession(ctx context.Context, cookie string) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM sessions WHERE hash = $1`, hash(cookie))
	return err
}
