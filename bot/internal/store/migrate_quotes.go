package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"
)

// quotesMigration fills the table "quotes" for the comments that formats 1 and 2 posted. What they list is in the
// issue's estimates as JSON, which the two databases cannot both read in SQL. It has its own types and constants,
// because a released migration must not change with the code around it.
func quotesMigration() *goose.Migration {
	const version = 9
	return goose.NewGoMigration(version, &goose.GoFunc{RunTx: recordEarlierQuotes}, nil)
}

// earlierQuotes are the quotes of one issue's comments.
type earlierQuotes struct {
	tracker, issue, project string
	examples                []string
}

func recordEarlierQuotes(ctx context.Context, tx *sql.Tx) error {
	all, err := readEarlierQuotes(ctx, tx)
	if err != nil {
		return err
	}
	insert, err := tx.PrepareContext(ctx, `
		INSERT INTO quotes (tracker, issue, project, quoted_tracker, quoted, status)
		VALUES ($1, $2, $3, $4, $5, 'allowed') ON CONFLICT DO NOTHING`)
	if err != nil {
		return err
	}
	defer insert.Close()
	for _, quotes := range all {
		for _, example := range quotes.examples {
			tracker, id, _ := strings.Cut(example, ":")
			_, err := insert.ExecContext(ctx, quotes.tracker, quotes.issue, quotes.project, tracker, id)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func readEarlierQuotes(ctx context.Context, tx *sql.Tx) ([]earlierQuotes, error) {
	const query = `SELECT tracker, id, project, state, estimates FROM issues WHERE state LIKE '%"revision"%'`
	rows, err := tx.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []earlierQuotes
	for rows.Next() {
		var quotes earlierQuotes
		var state, estimates []byte
		if err := rows.Scan(&quotes.tracker, &quotes.issue, &quotes.project, &state, &estimates); err != nil {
			return nil, err
		}
		quotes.examples = earlierQuotesIn(state, estimates)
		all = append(all, quotes)
	}
	return all, rows.Err()
}

// earlierQuotesIn returns the examples that an issue's comment lists. It adds the unknown quote if there may be others:
// in an earlier version of the comment, in a reply, or in the model's reasoning.
func earlierQuotesIn(stateJSON, estimatesJSON []byte) []string {
	unknown := []string{"unknown:"}
	var state struct {
		Revision    int    `json:"revision"`
		LastCommand string `json:"last_command"`
	}
	var estimates struct {
		Shown struct {
			Cites     []string `json:"cites"`
			Reasoning string   `json:"reasoning"`
		} `json:"shown"`
	}
	if json.Unmarshal(stateJSON, &state) != nil || json.Unmarshal(estimatesJSON, &estimates) != nil {
		return unknown
	}
	if state.Revision > 1 || state.LastCommand != "" || estimates.Shown.Reasoning != "" {
		return slices.Concat(estimates.Shown.Cites, unknown)
	}
	return estimates.Shown.Cites
}
