package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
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

// document scans a JSON column. An empty one leaves its target alone.
type document[T any] struct{ into *T }

func (d document[T]) Scan(value any) error {
	var column sql.NullString
	if err := column.Scan(value); err != nil || column.String == "" {
		return err
	}
	return json.Unmarshal([]byte(column.String), d.into)
}

// text makes any string fit for PostgreSQL, which refuses NUL and bad UTF-8.
func text(s string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", ""), "\uFFFD")
}
