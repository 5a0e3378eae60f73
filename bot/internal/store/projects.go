package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"pointbot/trackers"
)

// Project is a project that the bot has met.
type Project struct {
	trackers.Project
	Tracker string
	// FormerNames are those that it had before a rename, the latest first.
	FormerNames []string
	// Arrived is when the bot came to it, by the tracker's clock, and Met the
	// same by ours.
	Arrived, Met time.Time
	// LostSince is set while its issues cannot be read.
	LostSince time.Time
	Cursor    Cursor
}

// Key returns the project's key.
func (p Project) Key() Key { return Key{p.Tracker, p.ID} }

// Is reports whether a project on the tracker is this one, and not another that was given its id.
func (p Project) Is(seen trackers.Project) bool {
	return p.ID == seen.ID && SameTime(p.Created, seen.Created)
}

// SameTime reports whether two creation times can be those of one thing. An unknown time matches any.
func SameTime(a, b time.Time) bool { return a.IsZero() || b.IsZero() || a.Equal(b) }

// NamesBefore returns the project's former names once it has a name, the latest first.
func (p Project) NamesBefore(name string) []string {
	return slices.DeleteFunc(append([]string{p.Name}, p.FormerNames...), func(former string) bool { return strings.EqualFold(former, name) })
}

const projectColumns = `tracker, id, name, public, internal, created, former_names, arrived, met, lost_since, since, newest, settle_at, listed`

func (p *Project) columns() []any {
	return []any{
		&p.Tracker, &p.ID, &p.Name, &p.Public, &p.Internal, instant{&p.Created}, asDocument(&p.FormerNames), instant{&p.Arrived}, instant{&p.Met},
		instant{&p.LostSince}, instant{&p.Cursor.Since}, instant{&p.Cursor.Newest}, instant{&p.Cursor.SettleAt}, instant{&p.Cursor.Listed},
	}
}

// Projects returns every project, by name.
func (s *Store) Projects(ctx context.Context) ([]Project, error) {
	return collect(ctx, s.reader, (*Project).columns, `SELECT `+projectColumns+` FROM projects ORDER BY name, tracker`)
}

const selectProject = `SELECT ` + projectColumns + ` FROM projects WHERE tracker = $1 AND id = $2`

// Project returns one project, which has no ID if it has not been met.
func (s *Store) Project(ctx context.Context, key Key) (project Project, err error) {
	err = s.reader.QueryRowContext(ctx, selectProject, key.Tracker, key.ID).Scan(project.columns()...)
	return project, ignoreNoRows(err)
}

// Meet returns the stored project, brought up to date with what the tracker
// shows. If it is new, the bot arrives there at the given time. If another
// project had its id, all that was stored of that one is set aside.
func (s *Store) Meet(ctx context.Context, tracker string, seen trackers.Project, arrived time.Time) (project Project, err error) {
	key := Key{tracker, seen.ID}
	err = s.inTx(ctx, func(tx *sql.Tx) error {
		if err := arrive(ctx, tx, tracker, seen, arrived, s.Now()); err != nil {
			return err
		}
		lock := `UPDATE projects SET id = id WHERE tracker = $1 AND id = $2 RETURNING ` + projectColumns
		if err := tx.QueryRowContext(ctx, lock, tracker, seen.ID).Scan(project.columns()...); err != nil || project.Project == seen {
			return err
		}
		if project.Is(seen) {
			_, err = tx.ExecContext(ctx, `UPDATE projects SET name = $3, public = $4, internal = $5, created = $6, former_names = $7 WHERE tracker = $1 AND id = $2`,
				tracker, seen.ID, text(seen.Name), seen.Public, seen.Internal, max(nanos(seen.Created), nanos(project.Created)), asDocument(new(project.NamesBefore(seen.Name))))
		} else if err = setProjectAside(ctx, tx, key, s.Now()); err == nil {
			err = arrive(ctx, tx, tracker, seen, seen.Created, s.Now())
		}
		// Name and visibility decide who shares its examples.
		if err == nil && (project.Name != seen.Name || project.Public != seen.Public || !project.Is(seen)) {
			err = reissueExamples(ctx, tx, key)
		}
		if err != nil {
			return err
		}
		project = Project{}
		return tx.QueryRowContext(ctx, selectProject, tracker, seen.ID).Scan(project.columns()...)
	})
	return project, err
}

// arriveWith has the bot arrive in the hints' projects, where they are new.
func arriveWith(ctx context.Context, tx *sql.Tx, hints []Hint, now time.Time) error {
	met := map[Key]bool{}
	for _, hint := range hints {
		if project := (Key{hint.Issue.Tracker, hint.Project.ID}); !hint.Arrived.IsZero() && project.ID != "" && !met[project] {
			met[project] = true
			if err := arrive(ctx, tx, project.Tracker, hint.Project, hint.Arrived, now); err != nil {
				return err
			}
		}
	}
	return nil
}

func arrive(ctx context.Context, tx *sql.Tx, tracker string, project trackers.Project, arrived, now time.Time) error {
	_, err := tx.ExecContext(ctx, `
		INSERT INTO projects (tracker, id, name, public, internal, created, arrived, met) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (tracker, id) DO NOTHING`,
		tracker, project.ID, text(project.Name), project.Public, project.Internal, nanos(project.Created), nanos(arrived), nanos(now))
	return err
}

// ForgetFormerNames is for a project whose settings no longer go by them.
func (s *Store) ForgetFormerNames(ctx context.Context, project Key) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE projects SET former_names = '' WHERE tracker = $1 AND id = $2`, project.Tracker, project.ID)
	return err
}

// LoseAccess records that a project's issues cannot be read, and has it swept by a time.
func (s *Store) LoseAccess(ctx context.Context, project Key, cause string, sweepBy time.Time) error {
	_, err := s.writer.ExecContext(ctx, `
		UPDATE projects SET lost_since = $3, failure = $4, failed_at = $3, sweep_at = $5 WHERE tracker = $1 AND id = $2 AND lost_since = 0`,
		project.Tracker, project.ID, nanos(s.Now()), text(cause), nanos(sweepBy))
	return err
}

// RegainAccess ends the failure, and wakes the visits that it had parked.
func (s *Store) RegainAccess(ctx context.Context, project Key) error {
	return s.inTx(ctx, func(tx *sql.Tx) error {
		return execAll(ctx, tx, []any{project.Tracker, project.ID},
			`UPDATE projects SET lost_since = 0, failure = '' WHERE tracker = $1 AND id = $2`,
			`UPDATE visits SET wake_at = 1 WHERE tracker = $1 AND project = $2 AND lane = 0 AND lease = ''`)
	})
}
