package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// Message is a chat message that has yet to be posted. It holds no address.
type Message struct {
	ID int64
	// Project's webhook gets the message. Issue is the id of the epic that it is about, or "".
	Project Key
	Issue   string
	// Topic is the same for all messages about one group.
	Topic string
	// Sources are the projects whose figures it gives.
	Sources []Key
	Text    string
	Created time.Time
	// PostAt is the time before which no process may post it.
	PostAt time.Time
	// Failures counts the posts that failed. Failure says why the last one did, and IsRefused that only a person can
	// fix that.
	Failures  int
	Failure   string
	IsRefused bool
}

func addMessage(ctx context.Context, tx *sql.Tx, m Message, now time.Time) error {
	id, err := increment(ctx, tx, "messages")
	if err != nil {
		return err
	}
	const statement = `
		INSERT INTO messages (id, tracker, project, issue, topic, sources, body, created)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`
	_, err = tx.ExecContext(ctx, statement,
		id, m.Project.Tracker, m.Project.ID, m.Issue, text(m.Topic), asDocument(&m.Sources), text(m.Text), nanos(now))
	return err
}

// Messages returns those that have yet to be posted, the oldest first. It leaves out their Text.
func (s *Store) Messages(ctx context.Context) ([]Message, error) {
	columns := func(m *Message) []any {
		return []any{
			&m.ID, &m.Project.Tracker, &m.Project.ID, &m.Issue, &m.Topic, instant{&m.Created}, instant{&m.PostAt},
			&m.Failures, &m.Failure, &m.IsRefused, asDocumentOrZero(&m.Sources),
		}
	}
	const query = `
		SELECT id, tracker, project, issue, topic, created, post_at, failures, failure, refused, sources
		FROM messages ORDER BY id`
	return collect(ctx, s.reader, columns, query)
}

// ClaimMessage keeps other processes from posting a message until some time, and returns it whole. It fails with
// ErrTaken if another has claimed it since it was listed.
func (s *Store) ClaimMessage(ctx context.Context, m Message, until time.Time) (Message, error) {
	const statement = `UPDATE messages SET post_at = $3 WHERE id = $1 AND post_at = $2 RETURNING body`
	row := s.writer.QueryRowContext(ctx, statement, m.ID, nanos(m.PostAt), nanos(until))
	err := row.Scan(&m.Text)
	if errors.Is(err, sql.ErrNoRows) {
		return Message{}, ErrTaken
	}
	return m, err
}

// PutOffMessage stores a message's PostAt and its failure.
func (s *Store) PutOffMessage(ctx context.Context, m Message) error {
	const statement = `UPDATE messages SET post_at = $2, failures = $3, failure = $4, refused = $5 WHERE id = $1`
	_, err := s.writer.ExecContext(ctx, statement, m.ID, nanos(m.PostAt), m.Failures, m.Failure, m.IsRefused)
	return err
}

// DeleteMessage deletes a message that has been posted, or must not be.
func (s *Store) DeleteMessage(ctx context.Context, id int64) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM messages WHERE id = $1`, id)
	return err
}

// RetryRefusedMessages ends the wait of the refused messages that are put off until after some time. The others may be
// claimed.
func (s *Store) RetryRefusedMessages(ctx context.Context, after time.Time) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE messages SET post_at = 0 WHERE refused AND post_at > $1`, nanos(after))
	return err
}

// MayName reports whether an issue is stored, can be found, and is not restricted.
func (s *Store) MayName(ctx context.Context, issue Key) (bool, error) {
	const query = `
		SELECT EXISTS (SELECT 1 FROM issues WHERE tracker = $1 AND id = $2 AND title <> '' AND ` + isPresent + `)`
	var mayName bool
	err := s.reader.QueryRowContext(ctx, query, issue.Tracker, issue.ID).Scan(&mayName)
	return mayName, err
}
