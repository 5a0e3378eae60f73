package store

import (
	"context"
	"database/sql"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/estimator"
)

// callWindow is the time over which model calls are counted.
const callWindow = time.Hour

// Spending is what a call of the estimator cost, and who caused it.
type Spending struct {
	Project Key
	estimator.Cost
	// Estimated says that it counts as one of the project's estimates.
	Estimated bool
	// Issue and Account are what the call counts against. Without an Issue it counts against nothing.
	Issue   Key
	Account string
}

// Spend adds a call's grams to its project, and counts the call towards the hourly limits.
func (s *Store) Spend(ctx context.Context, spent Spending) error {
	return s.inTx(ctx, func(tx *sql.Tx) error {
		if err := addToProject(ctx, tx, spent); err != nil {
			return err
		}
		if spent.Issue.ID == "" {
			return nil
		}
		return countCall(ctx, tx, spent, s.Now())
	})
}

func addToProject(ctx context.Context, tx *sql.Tx, spent Spending) error {
	modelled := spent.Grams
	if spent.GramsMethod == "measured" {
		modelled = 0
	}
	estimates := 0
	if spent.Estimated {
		estimates = 1
	}
	const statement = `
		UPDATE projects SET grams = grams + $3, modelled = modelled + $4, estimates = estimates + $5
		WHERE tracker = $1 AND id = $2`
	_, err := tx.ExecContext(ctx, statement, spent.Project.Tracker, spent.Project.ID, spent.Grams, modelled, estimates)
	return err
}

// countCall stores a call, and deletes those that are too old to count.
func countCall(ctx context.Context, tx *sql.Tx, spent Spending, now time.Time) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM calls WHERE at < $1`, nanos(now.Add(-callWindow))); err != nil {
		return err
	}
	const statement = `INSERT INTO calls (tracker, issue, author, at) VALUES ($1, $2, $3, $4)`
	_, err := tx.ExecContext(ctx, statement, spent.Issue.Tracker, spent.Issue.ID, text(spent.Account), nanos(now))
	return err
}

// RecentCalls counts the model calls that an issue and an account have caused within the last hour.
func (s *Store) RecentCalls(ctx context.Context, issue Key, account string) (reconcile.RecentCalls, error) {
	const query = `
		SELECT (SELECT count(*) FROM calls WHERE tracker = $1 AND issue = $2 AND at >= $4),
		       (SELECT count(*) FROM calls WHERE tracker = $1 AND author = $3 AND at >= $4)`
	since := nanos(s.Now().Add(-callWindow))
	row := s.reader.QueryRowContext(ctx, query, issue.Tracker, issue.ID, text(account), since)
	var calls reconcile.RecentCalls
	err := row.Scan(&calls.ByIssue, &calls.ByAccount)
	return calls, err
}
