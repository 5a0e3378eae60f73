package store

import (
	"context"
	"crypto/rand"
	"database/sql"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/stored"
)

// maxCached limits the cache of estimates during a burst, when entries come faster than they expire.
const maxCached = 2000

// taggedEstimates are an issue's estimates with the tag of their row. Each write of the estimates gives the row a new
// random tag, so a cached copy is known to be current if its tag matches, whichever replica wrote last.
type taggedEstimates struct {
	tag       string
	estimates reconcile.Estimates
}

// Estimates returns an issue's estimates. They are empty if it has none, or none that can be decoded.
func (s *Store) Estimates(ctx context.Context, issue Key) (reconcile.Estimates, error) {
	estimates, err := s.readEstimates(ctx, issue)
	if IsUnreadable(err) {
		return reconcile.Estimates{}, nil
	}
	return estimates, err
}

func (s *Store) readEstimates(ctx context.Context, issue Key) (reconcile.Estimates, error) {
	const query = `SELECT estimates FROM issues WHERE tracker = $1 AND id = $2`
	var estimates stored.Estimates
	err := s.reader.QueryRowContext(ctx, query, issue.Tracker, issue.ID).Scan(asDocument(&estimates))
	return reconcile.LoadEstimates(estimates), ignoreNoRows(err)
}

// Keep is Save for a state that has just taken in the estimator's answer. The issue has not been read since, so the
// columns that come from a reading stay as they are.
func (c *Claim) Keep(ctx context.Context, kept reconcile.Kept) error {
	const statement = `UPDATE issues SET state = $3, estimates = $4, estimates_tag = $5 WHERE tracker = $1 AND id = $2`
	tagged := taggedEstimates{tag: rand.Text(), estimates: kept.Estimates}
	estimates := kept.Estimates.Stored()
	err := c.inTx(ctx, func(tx *sql.Tx) error {
		args := []any{c.Issue.Tracker, c.Issue.ID, asDocument(&kept.State), asDocument(&estimates), tagged.tag}
		return execAll(ctx, tx, args, statement)
	})
	if err != nil {
		return err
	}
	c.saved = tagged
	c.store.cacheEstimates(c.Issue, tagged)
	return nil
}

// cachedEstimates is readEstimates for a caller that has read the row's tag.
func (s *Store) cachedEstimates(ctx context.Context, issue Key, tag string) (reconcile.Estimates, error) {
	if tag == "" {
		return reconcile.Estimates{}, nil
	}
	entry, _ := s.estimates.Get(issue.String())
	if cached, _ := entry.(taggedEstimates); cached.tag == tag {
		return cached.estimates, nil
	}
	estimates, err := s.readEstimates(ctx, issue)
	if err != nil {
		return reconcile.Estimates{}, err
	}
	s.cacheEstimates(issue, taggedEstimates{tag: tag, estimates: estimates})
	return estimates, nil
}

func (s *Store) cacheEstimates(issue Key, entry taggedEstimates) {
	if s.estimates.ItemCount() >= maxCached {
		s.estimates.Flush()
	}
	s.estimates.SetDefault(issue.String(), entry)
}
