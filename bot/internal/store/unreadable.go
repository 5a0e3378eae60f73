package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/stored"
)

// This file deals with an issue's stored JSON that cannot be decoded. It is moved to the table "unreadable", and a
// visit rebuilds what it held from the tracker and the comment's marker, as after the loss of the database.

// The parts of an issue that may be unreadable. The values are stored.
const (
	statePart     = "state"
	estimatesPart = "estimates"
	hintsPart     = "hints"
	examplePart   = "example"
	// commandPart is followed by the command's id.
	commandPart = "command "
)

const (
	// unreadableShownFor is how long reports list an issue after a part of it was found unreadable.
	unreadableShownFor = 7 * 24 * time.Hour
	// unreadableCause is what they say of it.
	unreadableCause = "stored data could not be decoded, so it was set aside to be rebuilt from the tracker"
)

// unreadable is a row of the table "unreadable".
type unreadable struct {
	issue   Key
	project string
	part    string
	body    string
}

func (u unreadable) insert(ctx context.Context, tx *sql.Tx, now time.Time) error {
	const statement = `
		INSERT INTO unreadable (tracker, issue, project, part, body, found) VALUES ($1, $2, $3, $4, $5, $6)`
	_, err := tx.ExecContext(ctx, statement, u.issue.Tracker, u.issue.ID, u.project, u.part, text(u.body), nanos(now))
	return err
}

// decodes reports whether a column's text is the JSON of a T.
func decodes[T any](column string) bool { return asDocument(new(T)).Scan(column) == nil }

// IsUnreadable reports whether an error says that stored JSON cannot be decoded.
func IsUnreadable(err error) bool { return errors.Is(err, errUnreadable) }

// SetUnreadableAside sets aside whatever keeps Load from reading the claimed issue.
func (c *Claim) SetUnreadableAside(ctx context.Context) error {
	return c.inTx(ctx, func(tx *sql.Tx) error {
		if err := c.setStateAside(ctx, tx); err != nil {
			return err
		}
		return c.setCommandsAside(ctx, tx)
	})
}

// keepPart copies a part of the claimed issue to the table "unreadable".
func (c *Claim) keepPart(ctx context.Context, tx *sql.Tx, part, body string) error {
	return unreadable{issue: c.Issue, project: c.Project, part: part, body: body}.insert(ctx, tx, c.store.Now())
}

// setStateAside empties the issue's state or its estimates if they are unreadable. The estimates also go if the state
// does. Only the state says whether the team saw them before it set its points, so they could not be scored honestly.
func (c *Claim) setStateAside(ctx context.Context, tx *sql.Tx) error {
	const ofIssue = ` WHERE tracker = $1 AND id = $2`
	key := []any{c.Issue.Tracker, c.Issue.ID}
	var state, estimates string
	row := tx.QueryRowContext(ctx, `SELECT project, state, estimates FROM issues`+ofIssue, key...)
	if err := ignoreNoRows(row.Scan(&c.Project, &state, &estimates)); err != nil {
		return err
	}
	stateIsLost := !decodes[stored.State](state)
	if !stateIsLost && decodes[stored.Estimates](estimates) {
		return nil
	}
	if stateIsLost {
		if err := c.keepPart(ctx, tx, statePart, state); err != nil {
			return err
		}
		if err := execAll(ctx, tx, key, `UPDATE issues SET state = '{}'`+ofIssue); err != nil {
			return err
		}
	}
	if err := c.keepPart(ctx, tx, estimatesPart, estimates); err != nil {
		return err
	}
	return execAll(ctx, tx, key, `UPDATE issues SET estimates = '{}', estimates_tag = ''`+ofIssue)
}

// setCommandsAside deals with the issue's commands whose bodies are unreadable.
func (c *Claim) setCommandsAside(ctx context.Context, tx *sql.Tx) error {
	type row struct {
		id, body string
		outcome  reconcile.Outcome
	}
	columns := func(r *row) []any { return []any{&r.id, &r.body, &r.outcome} }
	const query = `SELECT note, body, outcome FROM commands WHERE tracker = $1 AND issue = $2`
	rows, err := collect(ctx, tx, columns, query, c.Issue.Tracker, c.Issue.ID)
	if err != nil {
		return err
	}
	for _, r := range rows {
		if decodes[stored.Command](r.body) {
			continue
		}
		if err := c.keepPart(ctx, tx, commandPart+r.id, r.body); err != nil {
			return err
		}
		if err := c.replaceCommand(ctx, tx, r.id, r.outcome); err != nil {
			return err
		}
	}
	return nil
}

// replaceCommand keeps only a command's id and outcome, so that it never runs again. One that has yet to run is deleted
// instead, and the visit finds it in its comment.
func (c *Claim) replaceCommand(ctx context.Context, tx *sql.Tx, id string, outcome reconcile.Outcome) error {
	if outcome != "" {
		return storeOutcome(ctx, tx, c.Issue, reconcile.Command{ID: id, Outcome: outcome})
	}
	const statement = `DELETE FROM commands WHERE tracker = $1 AND issue = $2 AND note = $3`
	_, err := tx.ExecContext(ctx, statement, c.Issue.Tracker, c.Issue.ID, id)
	return err
}

// setExampleAside empties an example whose body is unreadable, and has its issue visited. A row of an imported file has
// no issue, and comes back if the file is imported again.
func (s *Store) setExampleAside(ctx context.Context, example Example) error {
	const isAsRead = `SELECT EXISTS (SELECT 1 FROM examples WHERE tracker = $1 AND id = $2 AND seq = $3)`
	const wantVisit = `
		INSERT INTO visits (tracker, id, project, wake_at)
		SELECT tracker, id, project, 1 FROM issues WHERE tracker = $1 AND id = $2
		ON CONFLICT (tracker, id) DO NOTHING`
	id := example.ID
	return s.inTx(ctx, func(tx *sql.Tx) error {
		var isUnchanged bool
		if err := tx.QueryRowContext(ctx, isAsRead, id.Tracker, id.ID, example.Seq).Scan(&isUnchanged); err != nil {
			return err
		}
		if !isUnchanged {
			return nil // Another worker has dealt with it.
		}
		kept := unreadable{issue: id, project: example.Project, part: examplePart, body: example.unreadable}
		if err := kept.insert(ctx, tx, s.Now()); err != nil {
			return err
		}
		if err := forget(ctx, tx, id); err != nil {
			return err
		}
		return execAll(ctx, tx, []any{id.Tracker, id.ID}, wantVisit)
	})
}

// dropUnreadableText empties those unreadable parts of an issue that may hold its text.
func dropUnreadableText(ctx context.Context, tx *sql.Tx, issue Key) error {
	const statement = `UPDATE unreadable SET body = '' WHERE tracker = $1 AND issue = $2 AND part IN ($3, $4)`
	_, err := tx.ExecContext(ctx, statement, issue.Tracker, issue.ID, estimatesPart, examplePart)
	return err
}
