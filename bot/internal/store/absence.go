package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/estimator/story"
)

// This file deals with issues that can no longer be found, and with ids that were given out again.

// keepMissing is how long the text of an issue is kept after it went missing.
const keepMissing = 30 * 24 * time.Hour

// examplesOf returns the ids of an issue's example, and of the row that a file may have given for it.
func examplesOf(ctx context.Context, tx *sql.Tx, issue Key) ([]Key, error) {
	var project, key string
	err := tx.QueryRowContext(ctx, `SELECT project, issue_key FROM issues WHERE tracker = $1 AND id = $2`, issue.Tracker, issue.ID).Scan(&project, &key)
	return []Key{issue, FileID(Key{issue.Tracker, project}, key)}, ignoreNoRows(err)
}

func changeExamplesOf(ctx context.Context, tx *sql.Tx, issue Key, change func(Key) error) error {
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
		return changeExamplesOf(ctx, tx, c.Issue, func(id Key) error { return changeExample(ctx, tx, id, `, hidden = TRUE`) })
	})
}

// MarkFound undoes MarkMissing for a row from a file. Save and Teach do the rest.
func (c *Claim) MarkFound(ctx context.Context) error {
	return c.inTx(ctx, func(tx *sql.Tx) error {
		return changeExamplesOf(ctx, tx, c.Issue, func(id Key) error { return changeExample(ctx, tx, id, `, hidden = FALSE`) })
	})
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
	return len(issues), s.scrub(ctx)
}

func dropText(ctx context.Context, tx *sql.Tx, issue Key, redacted reconcile.Estimates) error {
	_, err := tx.ExecContext(ctx, `UPDATE issues SET title = '', url = '', estimates = $3, estimates_tag = $4 WHERE tracker = $1 AND id = $2`,
		issue.Tracker, issue.ID, asDocument(&redacted), rand.Text())
	if err != nil {
		return err
	}
	return changeExamplesOf(ctx, tx, issue, func(id Key) error {
		var example *reconcile.Example
		err := tx.QueryRowContext(ctx, `SELECT body FROM examples WHERE tracker = $1 AND id = $2`, id.Tracker, id.ID).Scan(asDocument(&example))
		if err != nil || example == nil {
			return ignoreNoRows(err)
		}
		example.Story = story.Story{}
		_, err = tx.ExecContext(ctx, `UPDATE examples SET body = $3 WHERE tracker = $1 AND id = $2`, id.Tracker, id.ID, asDocument(example))
		return err
	})
}

// MayPurge counts a deletion that no webhook told of, and reports whether the
// project has had few enough today. Many at once look more like a restored
// tracker than like a team that tidies up.
func (s *Store) MayPurge(ctx context.Context, project Key) (may bool, err error) {
	const fewest, share = 3, 20
	prefix := fmt.Sprintf("purged %s ", project)
	today := prefix + s.Now().UTC().Format(time.DateOnly)
	err = s.inTx(ctx, func(tx *sql.Tx) error {
		var issues int64
		if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM issues WHERE tracker = $1 AND project = $2`, project.Tracker, project.ID).Scan(&issues); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM counters WHERE name LIKE $1 AND name <> $2`, prefix+"%", today); err != nil {
			return err
		}
		purged, err := increment(ctx, tx, today)
		may = purged <= max(fewest, issues/share)
		return err
	})
	return may, err
}

// asidePrefix starts the ids of rows that are set aside. They belong to no
// project that is stored, so nothing reads them. Only a purge deletes them.
func asidePrefix(now time.Time) string { return fmt.Sprintf("aside/%d/", now.UnixNano()) }

// SetAside moves away all that is stored under the claimed issue's id, which
// the tracker has given to another issue.
func (c *Claim) SetAside(ctx context.Context) error {
	return c.inTx(ctx, func(tx *sql.Tx) error {
		args := []any{c.Issue.Tracker, c.Issue.ID, asidePrefix(c.store.Now())}
		err := execAll(ctx, tx, args, copyExamplesAside+`id = $2`,
			`UPDATE answers SET id = $3 || id WHERE tracker = $1 AND id = $2`,
			`UPDATE commands SET issue = $3 || issue WHERE tracker = $1 AND issue = $2`,
			`UPDATE issues SET id = $3 || id, project = $3 || project WHERE tracker = $1 AND id = $2`)
		if err != nil {
			return err
		}
		return forget(ctx, tx, c.Issue)
	})
}

// copyExamplesAside needs the end of its condition. The copies' numbers are
// negative, so no process reads them as changes.
const copyExamplesAside = `
	INSERT INTO examples (tracker, id, project, seq, issue_key, url, created, body, hidden)
	SELECT tracker, $3 || id, $3 || project, -seq, issue_key, url, created, body, TRUE FROM examples WHERE tracker = $1 AND body <> '' AND `

func setProjectAside(ctx context.Context, tx *sql.Tx, project Key, now time.Time) error {
	const issues = `(SELECT id FROM issues WHERE tracker = $1 AND project = $2 UNION SELECT id FROM examples WHERE tracker = $1 AND project = $2)`
	err := execAll(ctx, tx, []any{project.Tracker, project.ID, asidePrefix(now)}, copyExamplesAside+`project = $2`,
		`UPDATE answers SET id = $3 || id WHERE tracker = $1 AND id IN `+issues,
		`UPDATE commands SET issue = $3 || issue WHERE tracker = $1 AND issue IN `+issues,
		`UPDATE issues SET id = $3 || id, project = $3 || project WHERE tracker = $1 AND project = $2`,
		`UPDATE rooms SET project = $3 || project WHERE tracker = $1 AND project = $2`)
	if err != nil {
		return err
	}
	return execAll(ctx, tx, []any{project.Tracker, project.ID},
		`UPDATE examples SET issue_key = '', url = '', body = '' WHERE tracker = $1 AND project = $2`,
		`DELETE FROM milestones WHERE tracker = $1 AND project = $2`,
		`DELETE FROM links WHERE tracker = $1 AND project = $2`,
		`DELETE FROM projects WHERE tracker = $1 AND id = $2`)
}
