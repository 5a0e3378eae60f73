// Package store keeps the bot's state in SQLite or PostgreSQL, with the same
// SQL for both. Any number of processes may share one database.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/patrickmn/go-cache"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // The default database.
)

// Store is an open database.
type Store struct {
	// With SQLite, writes queue for one connection and reads have their own.
	writer, reader *sql.DB
	// pool is set with PostgreSQL.
	pool      *pgxpool.Pool
	estimates *cache.Cache
	// Now is the clock.
	Now func() time.Time
}

// Key names an issue or a project on a tracker.
type Key struct {
	Tracker string `json:"tracker"`
	ID      string `json:"id"`
}

func (k Key) String() string { return k.Tracker + ":" + k.ID }

func (k Key) compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Tracker, other.Tracker), cmp.Compare(k.ID, other.ID))
}

// Open opens a SQLite file or a postgres:// URL, and migrates it.
func Open(ctx context.Context, database string) (*Store, error) {
	s, err := connect(ctx, database)
	if err != nil {
		return nil, err
	}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func isPostgres(database string) bool {
	return strings.HasPrefix(database, "postgres://") || strings.HasPrefix(database, "postgresql://")
}

func connect(ctx context.Context, database string) (*Store, error) {
	s := &Store{estimates: cache.New(10*time.Minute, time.Minute), Now: time.Now}
	switch {
	case isPostgres(database):
		return s, s.connectPostgres(ctx, database)
	case strings.Contains(database, "://"):
		return nil, errors.New("it must be a file's path or a postgres:// URL")
	default:
		return s, s.connectSQLite(database)
	}
}

func (s *Store) connectPostgres(ctx context.Context, address string) error {
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		return errors.New("the postgres:// URL is malformed") // The parser's message may quote the password.
	}
	if s.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return err
	}
	s.writer = stdlib.OpenDB(*config.ConnConfig)
	s.writer.SetMaxOpenConns(12)
	s.writer.SetMaxIdleConns(12)
	s.reader = s.writer
	return nil
}

func (s *Store) connectSQLite(path string) error {
	// The file holds issues' text, so only its owner may read it.
	if _, err := os.Stat(path); err != nil {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return err
		}
	}
	// A full sync is what lets a 202 promise that the event is on disk.
	name := "file:" + (&url.URL{Path: path}).EscapedPath() + "?_pragma=busy_timeout(10000)"
	var err error
	s.writer, err = sql.Open("sqlite", name+"&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)")
	if err != nil {
		return err
	}
	s.writer.SetMaxOpenConns(1)
	if s.reader, err = sql.Open("sqlite", name+"&_pragma=query_only(ON)"); err != nil {
		return err
	}
	s.reader.SetMaxOpenConns(4)
	return nil
}

// Close closes the database.
func (s *Store) Close() error {
	if s.pool != nil {
		s.pool.Close()
		return s.writer.Close()
	}
	return errors.Join(s.reader.Close(), s.writer.Close())
}

// Driver returns the database as River's.
func (s *Store) Driver() riverdriver.Driver[*sql.Tx] {
	if s.pool != nil {
		return riverdatabasesql.NewWithPgxListener(s.writer, s.pool)
	}
	return riversqlite.New(s.writer)
}

// Ready reports whether the database takes writes.
func (s *Store) Ready(ctx context.Context) error {
	return s.SetTime(ctx, "ready", s.Now())
}

// Time returns a named moment, or the zero time.
func (s *Store) Time(ctx context.Context, name string) (time.Time, error) {
	var at time.Time
	err := s.reader.QueryRowContext(ctx, `SELECT value FROM counters WHERE name = $1`, name).Scan(instant{&at})
	return at, ignoreNoRows(err)
}

// SetTime stores a named moment.
func (s *Store) SetTime(ctx context.Context, name string, at time.Time) error {
	_, err := s.writer.ExecContext(ctx,
		`INSERT INTO counters (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, nanos(at))
	return err
}

func (s *Store) inTx(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("database: %w", err)
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // The work's error says more than this one could.
		return err
	}
	return tx.Commit()
}
