package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"pointbot/trackers"
)

// Milestones returns a project's milestones, in the order of their ids as text.
func (s *Store) Milestones(ctx context.Context, project Key) ([]trackers.Milestone, error) {
	milestones, err := collect(ctx, s.reader, func(m *trackers.Milestone) []any {
		return []any{&m.ID, &m.Name, &m.URL, instant{&m.Created}, instant{&m.Start}, instant{&m.Due}, &m.Closed, instant{&m.ClosedAt}}
	}, `SELECT id, name, url, created, starts, due, closed, closed_at FROM milestones WHERE tracker = $1 AND project = $2`, project.Tracker, project.ID)
	return byID(milestones), err
}

func byID(milestones []trackers.Milestone) []trackers.Milestone {
	return slices.SortedFunc(slices.Values(milestones), func(a, b trackers.Milestone) int { return cmp.Compare(a.ID, b.ID) })
}

// SetMilestones replaces a project's milestones.
func (s *Store) SetMilestones(ctx context.Context, project Key, milestones []trackers.Milestone) error {
	if stored, err := s.Milestones(ctx, project); err != nil || slices.Equal(stored, byID(milestones)) {
		return err
	}
	return s.inTx(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM milestones WHERE tracker = $1 AND project = $2`, project.Tracker, project.ID)
		for _, m := range milestones {
			if err == nil {
				_, err = tx.ExecContext(ctx, `
					INSERT INTO milestones (tracker, project, id, name, url, created, starts, due, closed, closed_at)
					VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING`,
					project.Tracker, project.ID, m.ID, text(m.Name), text(m.URL), nanos(m.Created), nanos(m.Start), nanos(m.Due), m.Closed, nanos(m.ClosedAt))
			}
		}
		return err
	})
}

// HasMilestone reports whether a milestone is stored under a name.
func (s *Store) HasMilestone(ctx context.Context, project Key, id, name string) (known bool, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM milestones WHERE tracker = $1 AND project = $2 AND id = $3 AND name = $4)`,
		project.Tracker, project.ID, id, text(name)).Scan(&known)
	return known, err
}
