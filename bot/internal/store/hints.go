package store

import (
	"context"
	"database/sql"
	"slices"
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

// raise stores a hint. A waiting job will do for it, unless the hint is more
// urgent than the job's lane.
const raise = `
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
	RETURNING lane, project, lease <> '', queued, lease_until`

// Want stores hints, all or none, and sees that each issue has a job. Compiling
// a statement costs SQLite more than running it, so each is compiled once.
func (s *Store) Want(ctx context.Context, enqueue Enqueue, hints ...Hint) error {
	return s.inTx(ctx, func(tx *sql.Tx) error {
		if err := arriveWith(ctx, tx, hints); err != nil {
			return err
		}
		raising, err := tx.PrepareContext(ctx, raise)
		if err != nil {
			return err
		}
		defer raising.Close()
		var tickets []Ticket
		// Replicas that lock rows in the same order cannot deadlock.
		for _, hint := range slices.SortedStableFunc(slices.Values(hints), func(a, b Hint) int { return a.Issue.compare(b.Issue) }) {
			ticket, needed, err := want(ctx, tx, raising, hint)
			if err != nil {
				return err
			}
			if needed {
				tickets = append(slices.DeleteFunc(tickets, func(t Ticket) bool { return t.Issue == hint.Issue }), ticket)
			}
		}
		return queue(ctx, tx, enqueue, tickets...)
	})
}

// arriveWith has the bot arrive in the hints' projects, where they are new.
func arriveWith(ctx context.Context, tx *sql.Tx, hints []Hint) error {
	met := map[Key]bool{}
	for _, hint := range hints {
		if project := (Key{hint.Issue.Tracker, hint.Project.ID}); !hint.Arrived.IsZero() && project.ID != "" && !met[project] {
			met[project] = true
			if err := arrive(ctx, tx, project.Tracker, hint.Project, hint.Arrived); err != nil {
				return err
			}
		}
	}
	return nil
}

// want reports whether the issue needs a job. While it is leased it does not:
// whoever holds the lease queues the next visit.
func want(ctx context.Context, tx *sql.Tx, raising *sql.Stmt, hint Hint) (ticket Ticket, needed bool, err error) {
	now, assigned := nanos(time.Now()), 0
	if hint.Assigned {
		assigned = 1
	}
	var (
		queued     bool
		leaseUntil int64
	)
	ticket.Issue = hint.Issue
	err = raising.QueryRowContext(ctx,
		hint.Issue.Tracker, hint.Issue.ID, hint.Project.ID, now, hint.Lane, hint.Due, assigned, nanos(hint.Listed), text(hint.Delivery),
	).Scan(&ticket.Lane, &ticket.project, &ticket.abandoned, &queued, &leaseUntil)
	if err == nil && hint.Order != nil {
		err = storeOrder(ctx, tx, hint.Issue, *hint.Order, hint.Edited)
	}
	return ticket, !queued && leaseUntil <= now, err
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
