package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"pointbot/bot/internal/reconcile"
)

// LeaseLife is how long an issue stays with a process that stops renewing.
const LeaseLife = 12 * time.Second

var (
	// ErrTaken says that another worker has the issue, or will have it.
	ErrTaken = errors.New("another worker has the issue")
	// ErrLeaseLost says that a claim ran out and another worker took over.
	ErrLeaseLost = errors.New("the lease on the issue was lost")
)

// Claim is one worker's exclusive hold on an issue.
type Claim struct {
	Issue Key
	// Due and Assigned are what the hints said.
	Due, Assigned bool
	Delivery      string
	Lane          Lane
	// WantedAt is when the oldest of the hints came.
	WantedAt time.Time
	State    reconcile.State

	store  *Store
	lease  string
	wanted int64
	// saved and tag are the estimates in the database, and their version.
	saved reconcile.Estimates
	tag   string
}

// Claim takes an issue for the job that was queued for it.
func (s *Store) Claim(ctx context.Context, issue Key, job int64) (*Claim, error) {
	return s.claim(ctx, issue, `
		UPDATE issues SET lease = $3, lease_until = $4, queued = FALSE
		WHERE tracker = $1 AND id = $2 AND lease_until < $5 AND job = $6 AND wanted > done`, job)
}

// ClaimNow takes an issue outside the queue, whether or not it is known.
func (s *Store) ClaimNow(ctx context.Context, issue Key, project string) (*Claim, error) {
	return s.claim(ctx, issue, `
		INSERT INTO issues AS i (tracker, id, lease, lease_until, project) VALUES ($1, $2, $3, $4, $6)
		ON CONFLICT (tracker, id) DO UPDATE SET lease = $3, lease_until = $4 WHERE i.lease_until < $5`, project)
}

func (s *Store) claim(ctx context.Context, issue Key, take string, last any) (*Claim, error) {
	c, now := &Claim{Issue: issue, store: s, lease: rand.Text()}, time.Now()
	err := s.writer.QueryRowContext(ctx, take+` RETURNING wanted, wanted_at, lane, due, assigned > done, delivery, state, estimates_tag`,
		issue.Tracker, issue.ID, c.lease, nanos(now.Add(LeaseLife)), nanos(now), last,
	).Scan(&c.wanted, instant{&c.WantedAt}, &c.Lane, &c.Due, &c.Assigned, &c.Delivery, document[reconcile.State]{&c.State}, &c.tag)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, ErrTaken
	}
	if err != nil {
		return nil, err
	}
	c.saved, err = s.loadEstimates(ctx, issue, c.tag)
	c.State.Estimates = c.saved
	return c, err
}

// Renew extends the lease, or fails with ErrLeaseLost.
func (c *Claim) Renew(ctx context.Context) error {
	return held(c.store.writer.ExecContext(ctx, `UPDATE issues SET lease_until = $4 WHERE tracker = $1 AND id = $2 AND lease = $3`,
		c.Issue.Tracker, c.Issue.ID, c.lease, nanos(time.Now().Add(LeaseLife))))
}

func held(result sql.Result, err error) error {
	ok, err := changed(result, err)
	if err == nil && !ok {
		return ErrLeaseLost
	}
	return err
}

// Ending is how a visit ended.
type Ending struct {
	// Done says that the hints up to the claim need no further visit.
	Done bool
	// Failure is for the administrator to see; empty if all went well.
	Failure string
	// RedoAt is when to visit again, if ever.
	RedoAt time.Time
}

// Release gives the issue up. If hints came meanwhile, it queues the next
// visit; otherwise an unfinished one is left to its job's retry, or to Rescue.
func (c *Claim) Release(ctx context.Context, enqueue Enqueue, ending Ending) error {
	return c.store.inTx(ctx, func(tx *sql.Tx) error {
		ticket, again := Ticket{Issue: c.Issue}, false
		err := tx.QueryRowContext(ctx, `
			UPDATE issues SET lease = '', lease_until = 0, failure = $6, failed_at = $7, queued = FALSE,
				redo_at = CASE WHEN $5 OR done >= wanted THEN CAST($8 AS BIGINT) ELSE 0 END,
				done = CASE WHEN $5 THEN $4 ELSE done END,
				wanted_at = CASE WHEN $5 THEN $7 ELSE wanted_at END
			WHERE tracker = $1 AND id = $2 AND lease = $3
			RETURNING wanted > $4, lane, project`,
			c.Issue.Tracker, c.Issue.ID, c.lease, c.wanted, ending.Done, text(ending.Failure), nanos(time.Now()), nanos(ending.RedoAt),
		).Scan(&again, &ticket.Lane, &ticket.project)
		if err != nil || !again {
			return ignoreNoRows(err)
		}
		return queue(ctx, tx, enqueue, ticket)
	})
}
