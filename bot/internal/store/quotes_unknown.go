package store

import (
	"context"
	"database/sql"

	"pointbot/bot/internal/reconcile"
)

// This file is for the comments that were written when no record of their quotes was kept. For a project that has
// such comments, the column projects.citable lists the projects that they may quote.

// HasUnknownQuotes reports whether any issue of a project has the quote reconcile.UnknownQuote, and it is allowed.
func (s *Store) HasUnknownQuotes(ctx context.Context, project Key) (bool, error) {
	const query = `SELECT EXISTS (SELECT 1 FROM quotes WHERE ` + ofProject + ` AND status = $3 AND quoted_tracker = $4)`
	unknown := ParseKey(reconcile.UnknownQuote)
	row := s.reader.QueryRowContext(ctx, query,
		project.Tracker, project.ID, string(reconcile.QuoteAllowed), unknown.Tracker)
	var exists bool
	err := row.Scan(&exists)
	return exists, err
}

// CitableProjects returns what SetCitableProjects stored last.
func (s *Store) CitableProjects(ctx context.Context, project Key) ([]Key, error) {
	const query = `SELECT citable FROM projects WHERE tracker = $1 AND id = $2`
	var citable []Key
	err := s.reader.QueryRowContext(ctx, query, project.Tracker, project.ID).Scan(asDocument(&citable))
	return citable, ignoreNoRows(err)
}

// SetCitableProjects stores the projects that a project's unknown quotes may be from.
func (s *Store) SetCitableProjects(ctx context.Context, project Key, citable []Key) error {
	const statement = `UPDATE projects SET citable = $3 WHERE tracker = $1 AND id = $2 AND citable <> $3`
	_, err := s.writer.ExecContext(ctx, statement, project.Tracker, project.ID, asDocument(&citable))
	return err
}

// ForbidUnknownQuotes marks all of a project's unknown quotes as forbidden, and empties its list of citable projects.
func (s *Store) ForbidUnknownQuotes(ctx context.Context, project Key) error {
	const statement = `UPDATE projects SET citable = '' WHERE tracker = $1 AND id = $2`
	return s.inTx(ctx, func(tx *sql.Tx) error {
		if err := forbidQuotes(ctx, tx, project, ParseKey(reconcile.UnknownQuote)); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, statement, project.Tracker, project.ID)
		return err
	})
}
