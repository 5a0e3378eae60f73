package store

import (
	"context"
	"database/sql"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/trackers"
)

// Lane is the kind of work that an issue waits for. Higher is more urgent.
type Lane int

// The lanes.
const (
	// HistoryLane learns from issues that are older than the bot's arrival.
	HistoryLane Lane = iota + 1
	IssueLane
	CommandLane
)

// crowd is how many issues a project may have waiting in a lane before its
// next ones give way to other projects'.
const crowd = 20

// Hint says that an issue needs a visit.
type Hint struct {
	Issue Key
	Lane  Lane
	// Project is empty where it is unknown, or the issue is known. If it is
	// new, the bot arrives there at Arrived.
	Project trackers.Project
	Arrived time.Time
	// Due says that the issue is to be estimated, whatever its age.
	Due      bool
	Assigned bool
	// Listed is the issue's update time, where a listing gave the hint.
	Listed   time.Time
	Delivery string
	// Order is a command. An edited one is recorded so that it never runs.
	Order  *reconcile.Order
	Edited bool
}

// Ticket asks for a job that visits an issue.
type Ticket struct {
	Issue Key
	Lane  Lane
	Place Place
}

// Place is where in its lane a job goes.
type Place int

// The places, from the front.
const (
	// Resumed visits were cut short by a kill, and have had their wait.
	Resumed Place = iota + 1
	InTurn
	// Crowded is for a project that has many issues waiting.
	Crowded
)

// Enqueue inserts a job within a transaction, and returns its id.
type Enqueue func(ctx context.Context, tx *sql.Tx, ticket Ticket) (int64, error)

// Want stores hints, all or none, and sees that each issue has a job.
func (s *Store) Want(ctx context.Context, enqueue Enqueue, hints ...Hint) error {
	return s.inTx(ctx, func(tx *sql.Tx) error {
		met := map[Key]bool{}
		for _, hint := range hints {
			if project := (Key{hint.Issue.Tracker, hint.Project.ID}); !hint.Arrived.IsZero() && project.ID != "" && !met[project] {
				met[project] = true
				if err := arrive(ctx, tx, project.Tracker, hint.Project, hint.Arrived); err != nil {
					return err
				}
			}
			if err := want(ctx, tx, enqueue, hint); err != nil {
				return err
			}
		}
		return nil
	})
}

func want(ctx context.Context, tx *sql.Tx, enqueue Enqueue, hint Hint) error {
	now, assigned := nanos(time.Now()), 0
	if hint.Assigned {
		assigned = 1
	}
	var (
		lane       Lane
		queued     bool
		leaseUntil int64
		project    string
	)
	// A waiting job will do, unless the hint is more urgent than its lane.
	err := tx.QueryRowContext(ctx, `
		INSERT INTO issues AS i (tracker, id, project, wanted, wanted_at, lane, due, assigned, listed, delivery)
		VALUES ($1, $2, $3, 1, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (tracker, id) DO UPDATE SET
			wanted = i.wanted + 1,
			wanted_at = CASE WHEN i.wanted > i.done THEN i.wanted_at ELSE excluded.wanted_at END,
			queued = i.queued AND i.lane >= excluded.lane,
			lane = CASE WHEN i.wanted > i.done AND i.lane > excluded.lane THEN i.lane ELSE excluded.lane END,
			due = i.due OR excluded.due,
			assigned = CASE WHEN excluded.assigned > 0 THEN i.wanted + 1 ELSE i.assigned END,
			listed = CASE WHEN excluded.listed > 0 THEN excluded.listed ELSE i.listed END,
			delivery = CASE WHEN i.wanted > i.done AND i.delivery <> '' AND i.queued THEN i.delivery ELSE excluded.delivery END,
			redo_at = 0
		RETURNING lane, queued, lease_until, project`,
		hint.Issue.Tracker, hint.Issue.ID, hint.Project.ID, now, hint.Lane, hint.Due, assigned, nanos(hint.Listed), text(hint.Delivery),
	).Scan(&lane, &queued, &leaseUntil, &project)
	if err != nil {
		return err
	}
	if hint.Order != nil {
		if err := storeOrder(ctx, tx, hint.Issue, *hint.Order, hint.Edited); err != nil {
			return err
		}
	}
	if queued || leaseUntil > now {
		return nil // Whoever holds the lease queues the next visit.
	}
	return queue(ctx, tx, enqueue, Ticket{Issue: hint.Issue, Lane: lane}, project)
}

func queue(ctx context.Context, tx *sql.Tx, enqueue Enqueue, ticket Ticket, project string) error {
	var abandoned, crowded bool
	err := tx.QueryRowContext(ctx, `
		SELECT lease <> '', EXISTS (SELECT 1 FROM issues WHERE tracker = $1 AND project = $3 AND lane = $4 AND wanted > done LIMIT 1 OFFSET $5)
		FROM issues WHERE tracker = $1 AND id = $2`,
		ticket.Issue.Tracker, ticket.Issue.ID, project, ticket.Lane, crowd).Scan(&abandoned, &crowded)
	switch {
	case err != nil:
		return ignoreNoRows(err)
	case abandoned:
		ticket.Place = Resumed
	case crowded:
		ticket.Place = Crowded
	default:
		ticket.Place = InTurn
	}
	job, err := enqueue(ctx, tx, ticket)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE issues SET job = $3, queued = TRUE WHERE tracker = $1 AND id = $2`, ticket.Issue.Tracker, ticket.Issue.ID, job)
	return err
}

// Rescue queues the issues that need a visit and have neither a waiting job
// nor a live lease: their process was killed, or the data was restored.
func (s *Store) Rescue(ctx context.Context, enqueue Enqueue) (int, error) {
	type orphan struct {
		Ticket
		project string
	}
	// A job that has just started may not have its lease yet.
	const grace = 5 * time.Second
	now := time.Now()
	orphans, err := collect(ctx, s.reader, func(o *orphan) []any { return []any{&o.Issue.Tracker, &o.Issue.ID, &o.Lane, &o.project} }, `
		SELECT i.tracker, i.id, i.lane, i.project FROM issues i LEFT JOIN river_job j ON j.id = i.job
		WHERE i.wanted > i.done AND i.lease_until < $1 AND i.wanted_at < $2
		  AND (j.id IS NULL OR j.state NOT IN ('available', 'scheduled', 'retryable'))
		LIMIT 500`, nanos(now), nanos(now.Add(-grace)))
	if err != nil || len(orphans) == 0 {
		return 0, err
	}
	return len(orphans), s.inTx(ctx, func(tx *sql.Tx) error {
		for _, o := range orphans {
			if err := queue(ctx, tx, enqueue, o.Ticket, o.project); err != nil {
				return err
			}
		}
		return nil
	})
}

// DueForRedo returns issues whose estimate is to be tried again by now.
func (s *Store) DueForRedo(ctx context.Context, limit int) ([]Key, error) {
	return collect(ctx, s.reader, func(k *Key) []any { return []any{&k.Tracker, &k.ID} },
		`SELECT tracker, id FROM issues WHERE redo_at > 0 AND redo_at <= $1 ORDER BY redo_at LIMIT $2`, nanos(time.Now()), limit)
}

// Known is what the store has of an issue, for a listing to compare with.
type Known struct {
	Listed time.Time
	// Titled says that its text is stored.
	Titled bool
}

// KnownIssues returns a project's issues by id: all, or those that a listing
// showed as updated since a time.
func (s *Store) KnownIssues(ctx context.Context, project Key, since time.Time) (map[string]Known, error) {
	type row struct {
		id string
		Known
	}
	rows, err := collect(ctx, s.reader, func(r *row) []any { return []any{&r.id, instant{&r.Listed}, &r.Titled} },
		`SELECT id, listed, title <> '' FROM issues WHERE tracker = $1 AND project = $2 AND listed >= $3`, project.Tracker, project.ID, nanos(since))
	known := make(map[string]Known, len(rows))
	for _, r := range rows {
		known[r.id] = r.Known
	}
	return known, err
}

// Backlog returns how many issues wait for a visit, and since when.
func (s *Store) Backlog(ctx context.Context) (issues int, since time.Time, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT count(*), min(wanted_at) FROM issues WHERE wanted > done`).Scan(&issues, instant{&since})
	return issues, since, err
}
