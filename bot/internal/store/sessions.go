package store

import (
	"context"
	"crypto/rand"
	"time"
)

// Session returns what is stored under a cookie. It returns nil if that is unknown or has expired.
func (s *Store) Session(ctx context.Context, cookie string) ([]byte, error) {
	const query = `SELECT body FROM sessions WHERE hash = $1 AND expires > $2`
	var body []byte
	err := s.reader.QueryRowContext(ctx, query, hash(cookie), nanos(s.Now())).Scan(&body)
	return body, ignoreNoRows(err)
}

// AddSession stores a session, and returns its new cookie.
func (s *Store) AddSession(ctx context.Context, body []byte, life time.Duration) (string, error) {
	const statement = `INSERT INTO sessions (hash, body, expires) VALUES ($1, $2, $3)`
	cookie := rand.Text()
	_, err := s.writer.ExecContext(ctx, statement, hash(cookie), string(body), nanos(s.Now().Add(life)))
	return cookie, err
}

// UpdateSession replaces what is stored under a cookie. It does nothing if the session has ended.
func (s *Store) UpdateSession(ctx context.Context, cookie string, body []byte) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE sessions SET body = $2 WHERE hash = $1`, hash(cookie), string(body))
	return err
}

// EndSession deletes a session, if there is one.
func (s *Store) EndSession(ctx context.Context, cookie string) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM sessions WHERE hash = $1`, hash(cookie))
	return err
}
