package store

import (
	"context"
	"database/sql"
	"slices"
	"time"
)

// Ticket asks for a job that visits an issue.
type Ticket struct {
	Issue Key
	Lane  Lane
	Place Place

	project string
	// abandoned says that the issue's last lease was never released.
	abandoned bool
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

// crowd is how many issues a project may have waiting in a lane before its
// next ones give way to other projects'.
const crowd = 20

// Enqueue inserts jobs within a transaction, and returns their ids by issue.
type Enqueue func(ctx context.Context, tx *sql.Tx, tickets []Ticket) (map[Key]int64, error)

// queue gives each ticket's issue a new job, which alone may visit it.
func queue(ctx context.Context, tx *sql.Tx, enqueue Enqueue, tickets ...Ticket) error {
	if len(tickets) == 0 {
		return nil
	}
	if err := place(ctx, tx, tickets); err != nil {
		return err
	}
	jobs, err := enqueue(ctx, tx, tickets)
	if err != nil {
		return err
	}
	assign, err := tx.PrepareContext(ctx, `UPDATE issues SET job = $3, queued = TRUE WHERE tracker = $1 AND id = $2`)
	if err != nil {
		return err
	}
	defer assign.Close()
	for _, ticket := range tickets {
		if _, err := assign.ExecContext(ctx, ticket.Issue.Tracker, ticket.Issue.ID, jobs[ticket.Issue]); err != nil {
			return err
		}
	}
	return nil
}

// place sets the tickets' places, with one count for each project's lane.
func place(ctx context.Context, tx *sql.Tx, tickets []Ticket) error {
	type line struct {
		project Key
		lane    Lane
	}
	crowds := map[line]bool{}
	for i, ticket := range tickets {
		in := line{Key{ticket.Issue.Tracker, ticket.project}, ticket.Lane}
		crowded, counted := crowds[in]
		if !counted {
			err := tx.QueryRowContext(ctx, `
				SELECT EXISTS (SELECT 1 FROM issues WHERE tracker = $1 AND project = $2 AND lane = $3 AND wanted > done LIMIT 1 OFFSET $4)`,
				in.project.Tracker, in.project.ID, in.lane, crowd).Scan(&crowded)
			if err != nil {
				return err
			}
			crowds[in] = crowded
		}
		switch {
		case ticket.abandoned:
			tickets[i].Place = Resumed
		case crowded:
			tickets[i].Place = Crowded
		default:
			tickets[i].Place = InTurn
		}
	}
	return nil
}

// Rescue queues the issues that need a visit and have neither a waiting job
// nor a live lease: their process was killed, or the data was restored.
func (s *Store) Rescue(ctx context.Context, enqueue Enqueue) (int, error) {
	// A job that has just started may not have its lease yet.
	const grace = 5 * time.Second
	now := time.Now()
	orphans, err := collect(ctx, s.reader, func(t *Ticket) []any { return []any{&t.Issue.Tracker, &t.Issue.ID, &t.Lane, &t.project, &t.abandoned} }, `
		SELECT i.tracker, i.id, i.lane, i.project, i.lease <> '' FROM issues i LEFT JOIN river_job j ON j.id = i.job
		WHERE i.wanted > i.done AND i.lease_until < $1 AND i.wanted_at < $2
		  AND (j.id IS NULL OR j.state NOT IN ('available', 'scheduled', 'retryable'))
		LIMIT 500`, nanos(now), nanos(now.Add(-grace)))
	if err != nil || len(orphans) == 0 {
		return 0, err
	}
	slices.SortFunc(orphans, func(a, b Ticket) int { return a.Issue.compare(b.Issue) })
	return len(orphans), s.inTx(ctx, func(tx *sql.Tx) error { return queue(ctx, tx, enqueue, orphans...) })
}
