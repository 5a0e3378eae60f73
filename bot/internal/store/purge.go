package store

import (
	"context"
	"database/sql"
)

// Purge deletes all that is stored of the claimed issue, which ends the claim.
func (c *Claim) Purge(ctx context.Context) error {
	s, issue := c.store, c.Issue
	s.estimates.Delete(issue.String())
	err := s.inTx(ctx, func(tx *sql.Tx) error {
		var project, key string
		err := tx.QueryRowContext(ctx, `DELETE FROM issues WHERE tracker = $1 AND id = $2 RETURNING project, issue_key`, issue.Tracker, issue.ID).Scan(&project, &key)
		if err != nil {
			return ignoreNoRows(err)
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM commands WHERE tracker = $1 AND issue = $2`, issue.Tracker, issue.ID); err != nil {
			return err
		}
		if err := forget(ctx, tx, FileID(Key{issue.Tracker, project}, key)); err != nil {
			return err
		}
		return forget(ctx, tx, issue)
	})
	if err != nil || !c.State.Known {
		return err
	}
	return s.scrub(ctx)
}

// PurgeProject deletes all that is stored of a project's issues. Its own row
// stays, for other processes to learn by that the examples are gone.
func (s *Store) PurgeProject(ctx context.Context, project Key) error {
	s.estimates.Flush()
	err := s.inTx(ctx, func(tx *sql.Tx) error {
		for _, statement := range []string{
			`DELETE FROM commands WHERE tracker = $1 AND issue IN (SELECT id FROM issues WHERE tracker = $1 AND project = $2)`,
			`DELETE FROM issues WHERE tracker = $1 AND project = $2`,
			`UPDATE examples SET issue_key = '', url = '', body = '' WHERE tracker = $1 AND project = $2`,
		} {
			if _, err := tx.ExecContext(ctx, statement, project.Tracker, project.ID); err != nil {
				return err
			}
		}
		return reissueExamples(ctx, tx, project)
	})
	if err != nil {
		return err
	}
	return s.scrub(ctx)
}

// scrub empties SQLite's log, which would hold deleted text for a while.
func (s *Store) scrub(ctx context.Context) error {
	if s.pool != nil {
		return nil
	}
	_, err := s.writer.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}
