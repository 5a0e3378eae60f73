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
		if !isStored {
			return nil
		}
		return rereadExample(ctx, tx, issue)
	})
}

// rereadExample has each process read an issue's example again, with its new answer, if the issue has an example.
func rereadExample(ctx context.Context, tx *sql.Tx, issue Key) error {
	const query = `SELECT EXISTS (SELECT 1 FROM examples WHERE tracker = $1 AND id = $2 AND body <> '')`
	var hasExample bool
	if err := tx.QueryRowContext(ctx, query, issue.Tracker, issue.ID).Scan(&hasExample); err != nil {
		return err
	}
	if !hasExample {
		return nil
	}
	return changeExample(ctx, tx, issue)
}

// SkipAnswer records that a model is not to be tried on an issue. It is stored as an answer without points.
func (s *Store) SkipAnswer(ctx context.Context, model Model, issue Key) error {
	const statement = `
		INSERT INTO answers (tracker, id, model, strategy, points, seconds, grams) VALUES ($1, $2, $3, $4, 0, 0, 0)
		ON CONFLICT (tracker, id, model, strategy) DO NOTHING`
	_, err := s.writer.ExecContext(ctx, statement, issue.Tracker, issue.ID, text(model.Name), string(model.Strategy))
	return err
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

// AnswerCost returns the average cost of a model's answers with points, for the newest examples of some projects.
func (s *Store) AnswerCost(ctx context.Context, model Model, projects []Key) (estimator.Cost, error) {
	const newest = 200
	isNew, args := amongNewest(projects, newest, []any{model.Name, string(model.Strategy)})
	query := `
		SELECT coalesce(avg(a.seconds), 0), coalesce(avg(a.grams), 0) FROM examples e
		JOIN answers a ON a.tracker = e.tracker AND a.id = e.id AND a.model = $1 AND a.strategy = $2
		WHERE a.points > 0 AND ` + isNew
	var cost estimator.Cost
	err := s.reader.QueryRowContext(ctx, query, args...).Scan(&cost.Seconds, &cost.Grams)
	return cost, err
}

// Untried returns those of some projects' newest examples that lack an answer of a model.
func (s *Store) Untried(ctx context.Context, model Model, projects []Key, newest int) ([]Example, error) {
	isNew, args := amongNewest(projects, newest, []any{model.Name, string(model.Strategy)})
	return s.collectExamples(ctx, selectExamples+`WHERE a.id IS NULL AND `+isNew, args...)
}
