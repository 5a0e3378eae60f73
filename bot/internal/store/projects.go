package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"pointbot/trackers"
)

// Project is a project that the bot has met.
type Project struct {
	trackers.Project
	Tracker string
	// Arrived is when the bot came to it, by the tracker's clock, and Met the
	// same by ours.
	Arrived, Met time.Time
	Cursor       Cursor
}

// Key returns the project's key.
func (p Project) Key() Key { return Key{p.Tracker, p.ID} }

// Cursor is how far the sweep has come in a project.
type Cursor struct {
	// Since is where the next listing starts, and Newest the latest update
	// seen, both by the tracker's clock.
	Since, Newest time.Time
	// SettleAt is when no update older than Newest can turn up any more.
	SettleAt time.Time
	// Listed is when all of the project's issues were last listed.
	Listed time.Time
}

const projectColumns = `tracker, id, name, public, arrived, met, since, newest, settle_at, listed`

func (p *Project) columns() []any {
	return []any{
		&p.Tracker, &p.ID, &p.Name, &p.Public, instant{&p.Arrived}, instant{&p.Met},
		instant{&p.Cursor.Since}, instant{&p.Cursor.Newest}, instant{&p.Cursor.SettleAt}, instant{&p.Cursor.Listed},
	}
}

// Projects returns every project, by name.
func (s *Store) Projects(ctx context.Context) ([]Project, error) {
	return collect(ctx, s.reader, (*Project).columns, `SELECT `+projectColumns+` FROM projects ORDER BY name, tracker`)
}

// Meet returns the stored project, brought up to date with its name and
// visibility. If it is new, the bot arrives there at the given time.
func (s *Store) Meet(ctx context.Context, tracker string, seen trackers.Project, arrived time.Time) (Project, error) {
	var project Project
	read := `SELECT ` + projectColumns + ` FROM projects WHERE tracker = $1 AND id = $2`
	err := s.reader.QueryRowContext(ctx, read, tracker, seen.ID).Scan(project.columns()...)
	if err == nil && project.Project == seen || err != nil && !errors.Is(err, sql.ErrNoRows) {
		return project, err
	}
	err = s.inTx(ctx, func(tx *sql.Tx) error {
		if err := arrive(ctx, tx, tracker, seen, arrived); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `UPDATE projects SET name = $3, public = $4 WHERE tracker = $1 AND id = $2`,
			tracker, seen.ID, text(seen.Name), seen.Public); err != nil {
			return err
		}
		// Name and visibility decide who shares its examples.
		if err := reissueExamples(ctx, tx, Key{tracker, seen.ID}); err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, read, tracker, seen.ID).Scan(project.columns()...)
	})
	return project, err
}

func arrive(ctx context.Context, tx *sql.Tx, tracker string, project trackers.Project, arrived time.Time) error {
	_, err := tx.ExecContext(ctx, `
		INSERT INTO projects (tracker, id, name, public, arrived, met) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (tracker, id) DO NOTHING`,
		tracker, project.ID, text(project.Name), project.Public, nanos(arrived), nanos(time.Now()))
	return err
}

// SweepAll makes every project due for a sweep.
func (s *Store) SweepAll(ctx context.Context) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE projects SET sweep_at = 0`)
	return err
}

// DueForSweep returns the projects whose sweep is due, the longest due first.
func (s *Store) DueForSweep(ctx context.Context) ([]Project, error) {
	return collect(ctx, s.reader, (*Project).columns,
		`SELECT `+projectColumns+` FROM projects WHERE sweep_at <= $1 ORDER BY sweep_at, met DESC`, nanos(time.Now()))
}

// TakeSweep puts off a due sweep, and reports whether this process was first to.
func (s *Store) TakeSweep(ctx context.Context, project Key, until time.Time) (bool, error) {
	return changed(s.writer.ExecContext(ctx, `UPDATE projects SET sweep_at = $3 WHERE tracker = $1 AND id = $2 AND sweep_at <= $4`,
		project.Tracker, project.ID, nanos(until), nanos(time.Now())))
}

// PutOffSweep keeps other processes from a sweep that is under way.
func (s *Store) PutOffSweep(ctx context.Context, project Key, until time.Time) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE projects SET sweep_at = $3 WHERE tracker = $1 AND id = $2`, project.Tracker, project.ID, nanos(until))
	return err
}

// EndSweep stores a sweep's cursor and failure, and the time of the next.
func (s *Store) EndSweep(ctx context.Context, project Key, cursor Cursor, failure string, next time.Time) error {
	_, err := s.writer.ExecContext(ctx, `
		UPDATE projects SET since = $3, newest = $4, settle_at = $5, listed = $6, failure = $7, failed_at = $8, sweep_at = $9
		WHERE tracker = $1 AND id = $2`,
		project.Tracker, project.ID, nanos(cursor.Since), nanos(cursor.Newest), nanos(cursor.SettleAt), nanos(cursor.Listed),
		text(failure), nanos(time.Now()), nanos(next))
	return err
}

// Importing reports whether a project's history is still being read.
func (s *Store) Importing(ctx context.Context, project Key) (bool, error) {
	var importing bool
	err := s.reader.QueryRowContext(ctx, `
		SELECT listed = 0 AND failure = ''
		    OR EXISTS (SELECT 1 FROM issues WHERE tracker = $1 AND project = $2 AND lane = $3 AND wanted > done)
		FROM projects WHERE tracker = $1 AND id = $2`, project.Tracker, project.ID, HistoryLane).Scan(&importing)
	return importing, err
}

func changed(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}
