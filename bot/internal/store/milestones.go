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
	const query = `SELECT ` + milestoneFields + ` FROM milestones WHERE ` + ofProject
	columns := func(m *trackers.Milestone) []any { return s.milestoneColumns(&project, m) }
	milestones, err := collect(ctx, s.reader, columns, query, project.Tracker, project.ID)
	if err != nil {
		return nil, err
	}
	return sortedByID(milestones), nil
}

const milestoneFields = `id, name, url, created, starts, due, due_day, closed, closed_at`

// milestoneColumns lists its targets in the order of milestoneFields.
func (s *Store) milestoneColumns(project *Key, m *trackers.Milestone) []any {
	return []any{
		&m.ID,
		&m.Name,
		s.address(&project.Tracker, &m.URL),
		instant{&m.Created},
		instant{&m.Start},
		instant{&m.Due},
		instant{&m.DueDay},
		&m.Closed,
		instant{&m.ClosedAt},
	}
}

func sortedByID(milestones []trackers.Milestone) []trackers.Milestone {
	byID := func(a, b trackers.Milestone) int { return cmp.Compare(a.ID, b.ID) }
	return slices.SortedFunc(slices.Values(milestones), byID)
}

// SetMilestones replaces a project's milestones. It writes nothing if they are unchanged.
func (s *Store) SetMilestones(ctx context.Context, project Key, milestones []trackers.Milestone) error {
	old, err := s.Milestones(ctx, project)
	if err != nil {
		return err
	}
	if slices.Equal(old, sortedByID(milestones)) {
		return nil
	}
	return s.inTx(ctx, func(tx *sql.Tx) error {
		if _, err := increment(ctx, tx, milestoneCounter(project)); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM milestones WHERE `+ofProject, project.Tracker, project.ID)
		if err != nil {
			return err
		}
		for _, milestone := range milestones {
			if err := insertMilestone(ctx, tx, project, milestone); err != nil {
				return err
			}
		}
		return nil
	})
}

func insertMilestone(ctx context.Context, tx *sql.Tx, project Key, m trackers.Milestone) error {
	const statement = `
		INSERT INTO milestones (tracker, project, id, name, url, created, starts, due, due_day, closed, closed_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) ON CONFLICT DO NOTHING`
	_, err := tx.ExecContext(ctx, statement,
		project.Tracker,
		project.ID,
		m.ID,
		text(m.Name),
		text(m.URL),
		nanos(m.Created),
		nanos(m.Start),
		nanos(m.Due),
		nanos(m.DueDay),
		m.Closed,
		nanos(m.ClosedAt),
	)
	return err
}

// HasMilestone reports whether a milestone is stored with an id and a name.
func (s *Store) HasMilestone(ctx context.Context, project Key, id, name string) (bool, error) {
	const query = `SELECT EXISTS (SELECT 1 FROM milestones WHERE ` + ofProject + ` AND id = $3 AND name = $4)`
	var known bool
	err := s.reader.QueryRowContext(ctx, query, project.Tracker, project.ID, id, text(name)).Scan(&known)
	return known, err
}
