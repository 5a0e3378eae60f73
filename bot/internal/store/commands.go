package store

import (
	"context"
	"database/sql"

	"pointbot/bot/internal/reconcile"
)

// storeCommand keeps the first version of a comment. That may be delivered
// after an edit, and then takes its place.
func storeCommand(ctx context.Context, tx *sql.Tx, issue Key, command reconcile.Command) error {
	_, err := tx.ExecContext(ctx, `
		INSERT INTO commands AS c (tracker, issue, note, body, outcome) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (tracker, issue, note) DO UPDATE SET body = excluded.body, outcome = excluded.outcome WHERE c.outcome = $6`,
		issue.Tracker, issue.ID, text(command.ID), asDocument(&command), string(command.Outcome), string(reconcile.Edited))
	return err
}

func storeOutcome(ctx context.Context, tx *sql.Tx, issue Key, command reconcile.Command) error {
	_, err := tx.ExecContext(ctx, `
		INSERT INTO commands (tracker, issue, note, body, outcome) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (tracker, issue, note) DO UPDATE SET body = excluded.body, outcome = excluded.outcome`,
		issue.Tracker, issue.ID, text(command.ID), asDocument(&command), string(command.Outcome))
	return err
}

func (s *Store) commands(ctx context.Context, issue Key) ([]reconcile.Command, error) {
	return collect(ctx, s.reader, func(c *reconcile.Command) []any { return []any{asDocument(c), &c.Outcome} },
		`SELECT body, outcome FROM commands WHERE tracker = $1 AND issue = $2`, issue.Tracker, issue.ID)
}
