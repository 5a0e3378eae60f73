package store

import (
	"context"
	"database/sql"
	"encoding/json"

	"pointbot/bot/internal/reconcile"
)

// edited is the outcome of a command that was first seen after an edit.
const edited reconcile.Outcome = "edited"

// Command is a stored order. Its Outcome is empty until it has run.
type Command struct {
	reconcile.Order
	Outcome reconcile.Outcome
}

// storeOrder keeps the first version of a comment. That may be delivered
// after an edit, and then takes its place.
func storeOrder(ctx context.Context, tx *sql.Tx, issue Key, order reconcile.Order, wasEdited bool) error {
	body, err := json.Marshal(order)
	if err != nil {
		return err
	}
	var outcome reconcile.Outcome
	if wasEdited {
		outcome = edited
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO commands AS c (tracker, issue, note, body, outcome) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (tracker, issue, note) DO UPDATE SET body = excluded.body, outcome = excluded.outcome WHERE c.outcome = $6`,
		issue.Tracker, issue.ID, text(order.NoteID), string(body), outcome, edited)
	return err
}

// Commands returns all commands that are on record for the claimed issue.
func (c *Claim) Commands(ctx context.Context) ([]Command, error) {
	return collect(ctx, c.store.reader, func(command *Command) []any {
		return []any{document[reconcile.Order]{&command.Order}, &command.Outcome}
	}, `SELECT body, outcome FROM commands WHERE tracker = $1 AND issue = $2`, c.Issue.Tracker, c.Issue.ID)
}

func storeOutcome(ctx context.Context, tx *sql.Tx, issue Key, command Command) error {
	body, err := json.Marshal(command.Order)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO commands (tracker, issue, note, body, outcome) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (tracker, issue, note) DO UPDATE SET outcome = excluded.outcome`,
		issue.Tracker, issue.ID, text(command.NoteID), string(body), command.Outcome)
	return err
}
