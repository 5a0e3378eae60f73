package store

import (
	"context"
	"database/sql"
)

// Purge deletes all that is stored of the claimed issue.
func (c *Claim) Purge(ctx context.Context) error {
	c.store.estimates.Delete(c.Issue.String())
	err := c.inTx(ctx, func(tx *sql.Tx) error {
		if err := changeExamplesOf(ctx, tx, c.Issue, func(id Key) error { return forget(ctx, tx, id) }); err != nil {
			return err
		}
		return execAll(ctx, tx, []any{c.Issue.Tracker, c.Issue.ID},
			`DELETE FROM issues WHERE tracker = $1 AND id = $2`,
			`DELETE FROM answers WHERE tracker = $1 AND id = $2`,
			`DELETE FROM commands WHERE tracker = $1 AND issue = $2`)
	})
	if err != nil || c.Created.IsZero() {
		return err
	}
	return c.store.scrub(ctx)
}

// PurgeProject deletes all that is stored of a project's issues, and what was
// set aside under its id. Its own row stays, and so do empty rows for its
// examples, which tell other processes that they are gone.
func (s *Store) PurgeProject(ctx context.Context, project Key) error {
	const (
		its    = ` WHERE tracker = $1 AND (project = $2 OR project LIKE 'aside/%/' || $2)`
		issues = `(SELECT id FROM issues` + its + ` UNION SELECT id FROM examples` + its + `)`
	)
	s.estimates.Flush()
	err := s.inTx(ctx, func(tx *sql.Tx) error {
		err := execAll(ctx, tx, []any{project.Tracker, project.ID},
			`DELETE FROM commands WHERE tracker = $1 AND issue IN `+issues,
			`DELETE FROM answers WHERE tracker = $1 AND id IN `+issues,
			`DELETE FROM issues`+its, `DELETE FROM visits`+its, `DELETE FROM milestones`+its, `DELETE FROM rooms`+its, `DELETE FROM links`+its,
			`UPDATE examples SET issue_key = '', url = '', body = ''`+its,
			`UPDATE projects SET former_names = '' WHERE tracker = $1 AND id = $2`)
		if err != nil {
			return err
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
