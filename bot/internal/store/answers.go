package store

import (
	"context"
	"database/sql"

	"pointbot/estimator"
)

// The table "answers" holds what each model said of each issue. The estimator compares those answers with the team's
// points to decide how much weight a model gets.

// Model is a model with a strategy. Each such pair gets its own weight.
type Model struct {
	Name     string
	Strategy estimator.Strategy
}

// KeepAnswer stores what a model said of an issue. Once the team has set points, an answer no longer replaces an
// earlier one.
func (s *Store) KeepAnswer(ctx context.Context, issue Key, estimate estimator.Estimate, hasPoints bool) error {
	const statement = `
		INSERT INTO answers (tracker, id, model, strategy, points, seconds, grams) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (tracker, id, model, strategy) DO UPDATE SET points = $5, seconds = $6, grams = $7 WHERE NOT $8`
	return s.inTx(ctx, func(tx *sql.Tx) error {
		isStored, err := changed(tx.ExecContext(ctx, statement,
			issue.Tracker,
			issue.ID,
			text(estimate.Model),
			string(estimate.Strategy),
			float64(estimate.ModelPoints),
			estimate.Seconds,
			estimate.Grams,
			hasPoints,
		))
		if err != nil {
			return err
		}
		if isStored && hasPoints {
			return changeExample(ctx, tx, issue) // Each process must read the example again, with its answer.
		}
		return nil
	})
}

// HasAnswer reports whether an answer of a model is stored for an issue, even one that held no points.
func (s *Store) HasAnswer(ctx context.Context, model Model, issue Key) (bool, error) {
	const query = `
		SELECT EXISTS (SELECT 1 FROM answers WHERE tracker = $1 AND id = $2 AND model = $3 AND strategy = $4)`
	row := s.reader.QueryRowContext(ctx, query, issue.Tracker, issue.ID, model.Name, string(model.Strategy))
	var asked bool
	err := row.Scan(&asked)
	return asked, err
}

// AnswerCost returns the average cost of a model's answers for the newest examples of some projects.
func (s *Store) AnswerCost(ctx context.Context, model Model, projects []Key) (estimator.Cost, error) {
	ofProjects, args := ofAnyProject(projects, []any{model.Name, string(model.Strategy)})
	query := `
		SELECT coalesce(avg(a.seconds), 0), coalesce(avg(a.grams), 0)
		FROM (
			SELECT tracker, id FROM examples WHERE ` + ofProjects + ` AND body <> '' ORDER BY created DESC LIMIT 200
		) AS newest
		JOIN answers a ON a.tracker = newest.tracker AND a.id = newest.id AND a.model = $1 AND a.strategy = $2`
	var cost estimator.Cost
	err := s.reader.QueryRowContext(ctx, query, args...).Scan(&cost.Seconds, &cost.Grams)
	return cost, err
}

// HasUntried reports whether some of a project's newest examples lack an answer of a model.
func (s *Store) HasUntried(ctx context.Context, model Model, project Key, newest int) (bool, error) {
	const query = `
		SELECT EXISTS (
			SELECT 1 FROM (
				SELECT id FROM examples WHERE tracker = $1 AND project = $2 AND body <> '' AND NOT hidden
				ORDER BY created DESC, seq DESC LIMIT $3
			) AS e
			WHERE NOT EXISTS (
				SELECT 1 FROM answers a WHERE a.tracker = $1 AND a.id = e.id AND a.model = $4 AND a.strategy = $5
			)
		)`
	row := s.reader.QueryRowContext(ctx, query, project.Tracker, project.ID, newest, model.Name, string(model.Strategy))
	var untried bool
	err := row.Scan(&untried)
	return untried, err
}
