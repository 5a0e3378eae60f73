package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
)

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// collect reads all rows of a query. columns says where a row's values go.
func collect[T any](ctx context.Context, q querier, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

func ignoreNoRows(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

func nanos(at time.Time) int64 {
	if at.IsZero() {
		return 0
	}
	return max(at.UnixNano(), 1)
}

// instant scans what nanos wrote.
type instant struct{ at *time.Time }

func (i instant) Scan(value any) error {
	var n sql.NullInt64
	err := n.Scan(value)
	if *i.at = (time.Time{}); n.Int64 != 0 {
		*i.at = time.Unix(0, n.Int64).UTC()
	}
	return err
}

// text makes any string fit for PostgreSQL, which refuses NUL and bad UTF-8.
func text(s string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", ""), "\uFFFD")
}

// document is a JSON column, to scan or to write. An empty one leaves its target alone.
type document[T any] struct{ value *T }

func asDocument[T any](value *T) document[T] { return document[T]{value} }

func (d document[T]) Scan(value any) error {
	var column sql.NullString
	if err := column.Scan(value); err != nil || column.String == "" {
		return err
	}
	return json.Unmarshal([]byte(column.String), d.value)
}

func (d document[T]) Value() (driver.Value, error) {
	data, err := json.Marshal(d.value)
	return string(data), err
}

func changed(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

// execAll runs statements that take the same arguments, and stops at the first error.
func execAll(ctx context.Context, tx *sql.Tx, args []any, statements ...string) error {
	for _, statement := range statements {
		if _, err := tx.ExecContext(ctx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}

// column is a value by its column's name, for rows too wide to write by position.
type column struct {
	name  string
	value any
}

// upsert writes some columns of an issue's row in a table, and makes the row if need be.
//
//nolint:gosec // Table and column names are the schema's own.
func upsert(ctx context.Context, tx *sql.Tx, table string, issue Key, columns ...column) error {
	names, places, updates, args := "tracker, id", "$1, $2", make([]string, len(columns)), []any{issue.Tracker, issue.ID}
	for i, c := range columns {
		args = append(args, c.value)
		names, places, updates[i] = names+", "+c.name, fmt.Sprintf("%s, $%d", places, len(args)), c.name+" = excluded."+c.name
	}
	_, err := tx.ExecContext(ctx,
		`INSERT INTO `+table+` (`+names+`) VALUES (`+places+`) ON CONFLICT (tracker, id) DO UPDATE SET `+strings.Join(updates, ", "), args...)
	return err
}

// among returns a condition that the columns tracker and project of a table name
// one of the projects. It adds their values to a query's arguments.
func among(table string, projects []Key, args *[]any) string {
	conditions := []string{"FALSE"}
	for _, project := range projects {
		*args = append(*args, project.Tracker, project.ID)
		conditions = append(conditions, fmt.Sprintf("%s.tracker = $%d AND %[1]s.project = $%[3]d", table, len(*args)-1, len(*args)))
	}
	return "(" + strings.Join(conditions[min(1, len(projects)):], " OR ") + ")"
}
