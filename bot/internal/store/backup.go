package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"strings"
)

// Backup copies a database, which may be in use, into a new SQLite file. It
// does not migrate the database, so it can come before an upgrade.
func Backup(ctx context.Context, database, file string) (err error) {
	if _, err := os.Stat(database); err != nil && !isPostgres(database) {
		return fmt.Errorf("there is no database to back up: %w", err)
	}
	from, err := connect(ctx, database)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, from.Close()) }()
	created, err := os.OpenFile(file, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return fmt.Errorf("%w: name a new file", err)
	}
	if err = created.Close(); err == nil {
		err = from.backUp(ctx, file)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file))
	}
	return nil
}

func (s *Store) backUp(ctx context.Context, file string) error {
	if s.pool == nil {
		_, err := s.writer.ExecContext(ctx, `VACUUM INTO $1`, file)
		return err
	}
	schema, err := s.schema()
	if err != nil {
		return err
	}
	if stored, known, err := schema.GetVersions(ctx); err != nil || stored != known {
		return errors.Join(err, errors.New("a PostgreSQL database is backed up by the release that last ran on it, or with pg_dump"))
	}
	to, err := Open(ctx, file)
	if err != nil {
		return err
	}
	return errors.Join(to.copyFrom(ctx, s), to.Close())
}

// Restore fills an empty database from a SQLite file, which stays as it is.
func Restore(ctx context.Context, file, database string) (err error) {
	scratch, err := os.MkdirTemp("", "pointbot")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	// The copy is what gets migrated to this release's format.
	migrated := scratch + "/pointbot.db"
	if err := Backup(ctx, file, migrated); err != nil {
		return err
	}
	from, err := Open(ctx, migrated)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, from.Close()) }()
	to, err := Open(ctx, database)
	if err != nil {
		return err
	}
	return errors.Join(to.copyFrom(ctx, from), to.Close())
}

// copyFrom copies one snapshot. Sessions stay behind, and so do jobs, which are made anew.
func (s *Store) copyFrom(ctx context.Context, from *Store) error {
	options := &sql.TxOptions{ReadOnly: true}
	if from.pool != nil {
		options.Isolation = sql.LevelRepeatableRead
	}
	snapshot, err := from.reader.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer snapshot.Rollback() //nolint:errcheck // It only read.
	return s.inTx(ctx, func(tx *sql.Tx) error {
		var used bool
		if err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM projects)`).Scan(&used); err != nil || used {
			return errors.Join(err, errors.New("the database is not empty: restore into a new one"))
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM counters`); err != nil {
			return err
		}
		for _, table := range tables() {
			if table.notBackedUp {
				continue
			}
			if err := copyTable(ctx, snapshot, tx, table.name); err != nil {
				return fmt.Errorf("copying %s: %w", table.name, err)
			}
		}
		_, err := tx.ExecContext(ctx, `UPDATE visits SET job = 0, lease = '', wake_at = 1 WHERE job <> 0 OR lease <> ''`)
		return err
	})
}

//nolint:gosec // Table and column names are the schema's own.
func copyTable(ctx context.Context, from, to *sql.Tx, table string) error {
	rows, err := from.QueryContext(ctx, `SELECT * FROM `+table)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	var names, places []string
	var values []any
	for i, column := range columns {
		names, places = append(names, column.Name()), append(places, fmt.Sprintf("$%d", i+1))
		if strings.HasPrefix(column.DatabaseTypeName(), "BOOL") {
			values = append(values, new(bool)) // SQLite keeps it as a number, which PostgreSQL refuses.
		} else {
			values = append(values, new(any))
		}
	}
	insert := `INSERT INTO ` + table + ` (` + strings.Join(names, ", ") + `) VALUES (` + strings.Join(places, ", ") + `)`
	for rows.Next() {
		if err := rows.Scan(values...); err != nil {
			return err
		}
		row := make([]any, len(values))
		for i, value := range values {
			if row[i], err = driver.DefaultParameterConverter.ConvertValue(value); err != nil {
				return err
			}
		}
		if _, err := to.ExecContext(ctx, insert, row...); err != nil {
			return err
		}
	}
	return rows.Err()
}
