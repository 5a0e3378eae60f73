package store

import (
	"context"
	"database/sql"

	"pointbot/estimator"
)

// Model is a model with a strategy. Each earns its own weight.
type Model struct {
	Name     string
	Strategy estimator.Strategy
}

// KeepAnswer stores what a model said of an issue. Once the team has set points,
// an answer no longer replaces an earlier one.
func (s *Store) KeepAnswer(ctx context.Context, issue Key, estimate estimator.Estimate, hasPoints bool) error {
	return s.inTx(ctx, func(tx *sql.Tx) error {
		stored, err := changed(tx.ExecContext(ctx, `
			INSERT INTO answers (tracker, id, model, strategy, points, seconds, grams) VALUES ($1, $2, $3, $4, $5, $6, $7)
			ON CONFLICT (tracker, id, model, strategy) DO UPDATE SET points = $5, seconds = $6, grams = $7 WHERE NOT $8`,
			issue.Tracker, issue.ID, text(estimate.Model), string(estimate.Strategy), float64(estimate.ModelPoints), estimate.Seconds, estimate.Grams, hasPoints))
		if err != nil || !stored || !hasPoints {
			return err
		}
		return changeExample(ctx, tx, issue, "")
	})
}

// HasAnswer reports whether a model has been asked about an issue.
func (s *Store) HasAnswer(ctx context.Context, model Model, issue Key) (asked bool, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM answers WHERE tracker = $1 AND id = $2 AND model = $3 AND strategy = $4)`,
		issue.Tracker, issue.ID, model.Name, string(model.Strategy)).Scan(&asked)
	return asked, err
}

// AnswerCost returns what a model's answers for the newest examples of some projects took on average.
func (s *Store) AnswerCost(ctx context.Context, model Model, projects []Key) (cost estimator.Cost, err error) {
	args := []any{model.Name, string(model.Strategy)}
	query := `SELECT coalesce(avg(a.seconds), 0), coalesce(avg(a.grams), 0)
		FROM (SELECT e.tracker, e.id FROM examples e WHERE ` + among("e", projects, &args) + ` AND e.body <> '' ORDER BY e.created DESC LIMIT 200) AS newest
		JOIN answers a ON a.tracker = newest.tracker AND a.id = newest.id AND a.model = $1 AND a.strategy = $2`
	err = s.reader.QueryRowContext(ctx, query, args...).Scan(&cost.Seconds, &cost.Grams)
	return cost, err
}

// HasUntried reports whether a model has not been asked about one of a project's newest examples.
func (s *Store) HasUntried(ctx context.Context, model Model, project Key, newest int) (untried bool, err error) {
	err = s.reader.QueryRowContext(ctx, `
		SELECT EXISTS (SELECT 1 FROM (
			SELECT id FROM examples WHERE tracker = $1 AND project = $2 AND body <> '' AND NOT hidden ORDER BY created DESC, seq DESC LIMIT $3
		) AS e WHERE NOT EXISTS (SELECT 1 FROM answers a WHERE a.tracker = $1 AND a.id = e.id AND a.model = $4 AND a.strategy = $5))`,
		project.Tracker, project.ID, newest, model.Name, string(model.Strategy)).Scan(&untried)
	return untried, err
}
