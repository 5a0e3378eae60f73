package store

import (
	"context"
	"database/sql"
	"time"

	"pointbot/estimator"
)

// CallWindow is the time over which model calls are counted.
const CallWindow = time.Hour

// Spend adds an estimate's grams to its project, and counts the model call
// against the issue and the account that caused it.
func (s *Store) Spend(ctx context.Context, project, issue Key, author string, result estimator.Result) error {
	modelled, now := result.Grams, time.Now()
	if result.GramsMethod == "measured" {
		modelled = 0
	}
	return s.inTx(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `
			UPDATE projects SET grams = grams + $3, modelled = modelled + $4, estimates = estimates + CASE WHEN $5 THEN 0 ELSE 1 END
			WHERE tracker = $1 AND id = $2`, project.Tracker, project.ID, result.Grams, modelled, result.Fallback)
		if err != nil || result.Failure.Passing || result.Model == estimator.NoModel {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM calls WHERE at < $1`, nanos(now.Add(-CallWindow))); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO calls (tracker, issue, author, at) VALUES ($1, $2, $3, $4)`, issue.Tracker, issue.ID, text(author), nanos(now))
		return err
	})
}

// Calls returns how many model calls an issue and an account have caused
// within CallWindow.
func (s *Store) Calls(ctx context.Context, issue Key, author string) (byIssue, byAuthor int, err error) {
	err = s.reader.QueryRowContext(ctx, `
		SELECT (SELECT count(*) FROM calls WHERE tracker = $1 AND issue = $2 AND at >= $4),
		       (SELECT count(*) FROM calls WHERE tracker = $1 AND author = $3 AND at >= $4)`,
		issue.Tracker, issue.ID, text(author), nanos(time.Now().Add(-CallWindow))).Scan(&byIssue, &byAuthor)
	return byIssue, byAuthor, err
}
