package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/trackers"
)

// maxCached bounds the cache in a burst, when entries outrun their expiry.
const maxCached = 2000

// cached is an issue's estimates, each with its story's fingerprint. The tag
// ties them to the database's row, so no replica's cache can be stale.
type cached struct {
	tag       string
	estimates reconcile.Estimates
}

func (s *Store) loadEstimates(ctx context.Context, issue Key, tag string) (reconcile.Estimates, error) {
	if tag == "" {
		return reconcile.Estimates{}, nil
	}
	entry, _ := s.estimates.Get(issue.String())
	if hit, _ := entry.(cached); hit.tag == tag {
		return hit.estimates, nil
	}
	var estimates reconcile.Estimates
	err := s.reader.QueryRowContext(ctx, `SELECT estimates FROM issues WHERE tracker = $1 AND id = $2`, issue.Tracker, issue.ID).
		Scan(document[reconcile.Estimates]{&estimates})
	if err == nil {
		s.cache(issue, cached{tag, estimates})
	}
	return estimates, err
}

func (s *Store) cache(issue Key, entry cached) {
	if s.estimates.ItemCount() >= maxCached {
		s.estimates.Flush()
	}
	s.estimates.SetDefault(issue.String(), entry)
}

// Save stores the claim's state with the outcomes of the commands that led to
// it, all or none, and renews the lease. It fails with ErrLeaseLost, so it
// comes before each write to the tracker.
func (c *Claim) Save(ctx context.Context, issue trackers.Issue, summary reconcile.Summary, ran ...Command) error {
	state, err := json.Marshal(c.State)
	if err != nil {
		return err
	}
	var distribution []byte
	if !summary.Distribution.IsZero() {
		if distribution, err = json.Marshal(summary.Distribution); err != nil {
			return err
		}
	}
	tag := c.tag
	err = c.store.inTx(ctx, func(tx *sql.Tx) error {
		err := held(tx.ExecContext(ctx, `
			UPDATE issues SET lease_until = $4, state = $5, due = due OR $6, project = $7, issue_key = $8, title = $9, url = $10,
				milestone = $11, created = $12, closed = $13, bot_points = $14, confidence = $15, vague = $16, distribution = $17,
				team_points = $18, team_set_at = $19, standing = $20
			WHERE tracker = $1 AND id = $2 AND lease = $3`,
			c.Issue.Tracker, c.Issue.ID, c.lease, nanos(time.Now().Add(LeaseLife)), string(state), c.Due,
			issue.Project.ID, text(issue.Key), text(summary.Title), text(issue.URL), text(issue.Milestone), nanos(issue.Created), issue.Closed,
			summary.Points.Int(), summary.Confidence, summary.Vague, string(distribution),
			float64(summary.Team), nanos(summary.TeamSetAt), summary.Standing))
		if err != nil {
			return err
		}
		for _, command := range ran {
			if err := storeOutcome(ctx, tx, c.Issue, command); err != nil {
				return err
			}
		}
		if c.State.Estimates == c.saved {
			return nil
		}
		tag = rand.Text()
		return c.saveEstimates(ctx, tx, tag)
	})
	if err == nil && tag != c.tag {
		c.saved, c.tag = c.State.Estimates, tag
		c.store.cache(c.Issue, cached{tag, c.saved})
	}
	return err
}

func (c *Claim) saveEstimates(ctx context.Context, tx *sql.Tx, tag string) error {
	estimates, err := json.Marshal(c.State.Estimates)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE issues SET estimates = $3, estimates_tag = $4 WHERE tracker = $1 AND id = $2`,
		c.Issue.Tracker, c.Issue.ID, string(estimates), tag)
	return err
}
