package store

import (
	"context"
	"database/sql"

	"github.com/pressly/goose/v3"
)

// answersMigration completes format 2. Format 1 kept a model's answer only in
// the issue's latest estimate, as JSON, which the two databases cannot both read in SQL.
func answersMigration() *goose.Migration {
	const version = 3
	return goose.NewGoMigration(version, &goose.GoFunc{RunTx: copyAnswers}, nil)
}

func copyAnswers(ctx context.Context, tx *sql.Tx) error {
	type row struct {
		issue     Key
		estimates struct {
			Latest struct {
				Model, Strategy string
				Points          float64 `json:"model_sp"`
				Seconds         float64 `json:"latency_s"`
				Grams           float64 `json:"emissions_gco2"`
			}
		}
	}
	rows, err := collect(ctx, tx, func(r *row) []any { return []any{&r.issue.Tracker, &r.issue.ID, asDocument(&r.estimates)} },
		`SELECT tracker, id, estimates FROM issues WHERE estimates LIKE '%"model_sp"%'`)
	for _, r := range rows {
		if latest := r.estimates.Latest; err == nil && latest.Points > 0 {
			_, err = tx.ExecContext(ctx, `INSERT INTO answers (tracker, id, model, strategy, points, seconds, grams) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
				r.issue.Tracker, r.issue.ID, latest.Model, latest.Strategy, latest.Points, latest.Seconds, latest.Grams)
		}
	}
	return err
}
