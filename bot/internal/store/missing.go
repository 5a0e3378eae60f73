package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/stored"
	"pointbot/estimator/story"
)

// This file deals with issues that can no longer be found.

// keepMissing is how long the text of an issue is kept after it went missing.
const keepMissing = 30 * 24 * time.Hour

// examplesOf returns the ids of an issue's example, and of the row that a file may have given for it.
func examplesOf(ctx context.Context, tx *sql.Tx, issue Key) ([]Key, error) {
	var project, key string
	err := tx.QueryRowContext(ctx, `SELECT project, issue_key FROM issues WHERE tracker = $1 AND id = $2`, issue.Tracker, issue.ID).Scan(&project, &key)
	return []Key{issue, FileID(Key{issue.Tracker, project}, key)}, ignoreNoRows(err)
}

func forEachExampleOf(ctx context.Context, tx *sql.Tx, issue Key, change func(Key) error) error {
	ids, err := examplesOf(ctx, tx, issue)
	for _, id := range ids {
		if err == nil {
			err = change(id)
		}
	}
	return err
}

// MarkMissing stops the claimed issue from being cited, listed or learned from, and deletes nothing.
func (c *Claim) MarkMissing(ctx context.Context) error {
	return c.inTx(ctx, func(tx *sql.Tx) error {
		newly, err := changed(tx.ExecContext(ctx, `UPDATE issues SET missing_since = $3, listed = 0 WHERE tracker = $1 AND id = $2 AND missing_since = 0`,
			c.Issue.Tracker, c.Issue.ID, nanos(c.store.Now())))
		if err != nil || !newly {
			return err
		}
		return forEachExampleOf(ctx, tx, c.Issue, func(id Key) error { return changeExample(ctx, tx, id, `, hidden = TRUE`) })
	})
}

// MarkFound undoes MarkMissing for the issue's examples. The next Save does so for the issue's own row.
func (c *Claim) MarkFound(ctx context.Context) error {
	err := c.inTx(ctx, func(tx *sql.Tx) error {
		return forEachExampleOf(ctx, tx, c.Issue, func(id Key) error {
			return changeExample(ctx, tx, id, `, hidden = FALSE`)
		})
	})
	if err != nil {
		return err
	}
	c.Missing = false
	return nil
}

// DropMissingText deletes the text of the issues that have been missing for 30
// days. Their figures stay. It returns how many there were.
func (s *Store) DropMissingText(ctx context.Context) (int, error) {
	issues, err := collect(ctx, s.reader, func(k *Key) []any { return []any{&k.Tracker, &k.ID} },
		`SELECT tracker, id FROM issues WHERE missing_since > 0 AND missing_since <= $1 AND url <> ''`, nanos(s.Now().Add(-keepMissing)))
	if err != nil || len(issues) == 0 {
		return 0, err
	}
	for _, issue := range issues {
		estimates, err := s.Estimates(ctx, issue)
		if err == nil {
			err = s.inTx(ctx, func(tx *sql.Tx) error { return dropText(ctx, tx, issue, estimates.Redacted()) })
		}
		if err != nil {
			return 0, err
		}
	}
	s.estimates.Flush()
	return len(issues), s.emptyLog(ctx)
}

func dropText(ctx context.Context, tx *sql.Tx, issue Key, redacted reconcile.Estimates) error {
	_, err := tx.ExecContext(ctx, `UPDATE issues SET title = '', url = '', estimates = $3, estimates_tag = $4 WHERE tracker = $1 AND id = $2`,
		issue.Tracker, issue.ID, asDocument(new(redacted.Stored())), rand.Text())
	if err != nil {
		return err
	}
	return forEachExampleOf(ctx, tx, issue, func(id Key) error {
		var example *stored.Example
		err := tx.QueryRowContext(ctx, `SELECT body FROM examples WHERE tracker = $1 AND id = $2`, id.Tracker, id.ID).Scan(asDocument(&example))
		if err != nil || example == nil {
			return ignoreNoRows(err)
		}
		example.Story = story.Story{}
		_, err = tx.ExecContext(ctx, `UPDATE examples SET body = $3 WHERE tracker = $1 AND id = $2`, id.Tracker, id.ID, asDocument(example))
		return err
	})
}
