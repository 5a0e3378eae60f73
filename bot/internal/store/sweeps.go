package store

import (
	"context"
	"time"

	"pointbot/bot/internal/schedule"
	"pointbot/estimator/points"
)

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

// NeedsFullListing reports whether the project's issues have never all been listed. A migration asks for that again by
// setting Listed to the start of 1970.
func (c Cursor) NeedsFullListing() bool { return c.Listed.Unix() <= 0 }

// SweepAll makes every project due for a sweep.
func (s *Store) SweepAll(ctx context.Context) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE projects SET sweep_at = 0`)
	return err
}

// DueForSweep returns the projects whose sweep is due, the longest due first.
func (s *Store) DueForSweep(ctx context.Context) ([]Project, error) {
	return collect(ctx, s.reader, (*Project).columns,
		`SELECT `+projectColumns+` FROM projects WHERE sweep_at <= $1 ORDER BY sweep_at, met DESC`, nanos(s.Now()))
}

// EndSweep stores a sweep's cursor and failure, and the time of the next.
func (s *Store) EndSweep(ctx context.Context, project Key, cursor Cursor, failure string, next time.Time) error {
	_, err := s.writer.ExecContext(ctx, `
		UPDATE projects SET since = $3, newest = $4, settle_at = $5, listed = $6, failure = $7, failed_at = $8, sweep_at = $9
		WHERE tracker = $1 AND id = $2`,
		project.Tracker, project.ID, nanos(cursor.Since), nanos(cursor.Newest), nanos(cursor.SettleAt), nanos(cursor.Listed),
		text(failure), nanos(s.Now()), nanos(next))
	return err
}

// Importing reports whether a project's history is still being read.
func (s *Store) Importing(ctx context.Context, project Key) (importing bool, err error) {
	err = s.reader.QueryRowContext(ctx, `
		SELECT listed = 0 AND failure = '' OR EXISTS (SELECT 1 FROM visits WHERE tracker = $1 AND project = $2 AND lane = $3 AND lane > 0)
		FROM projects WHERE tracker = $1 AND id = $2`, project.Tracker, project.ID, schedule.HistoryLane).Scan(&importing)
	return importing, err
}

// Known is what the store has of an issue, for a listing to compare with.
type Known struct {
	Listed time.Time
	// Titled says that its text is stored.
	Titled bool
	// Points are those that the tracker showed.
	Points points.Given
}

// KnownIssues returns a project's issues by id: all, or those that a listing
// showed as updated since a time.
func (s *Store) KnownIssues(ctx context.Context, project Key, since time.Time) (map[string]Known, error) {
	type row struct {
		id string
		Known
	}
	rows, err := collect(ctx, s.reader, func(r *row) []any { return []any{&r.id, instant{&r.Listed}, &r.Titled, &r.Points} },
		`SELECT id, listed, title <> '', tracker_points FROM issues WHERE tracker = $1 AND project = $2 AND listed >= $3`, project.Tracker, project.ID, nanos(since))
	known := make(map[string]Known, len(rows))
	for _, r := range rows {
		known[r.id] = r.Known
	}
	return known, err
}

// Placeholders returns a project's open issues that have only a placeholder,
// except those that one model left.
func (s *Store) Placeholders(ctx context.Context, project Key, except string) ([]string, error) {
	return collect(ctx, s.reader, func(id *string) []any { return []any{id} }, `
		SELECT id FROM issues WHERE tracker = $1 AND project = $2 AND placeholder_by <> '' AND placeholder_by <> $3 AND NOT closed AND missing_since = 0`,
		project.Tracker, project.ID, except)
}
