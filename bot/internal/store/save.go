package store

import (
	"context"
	"crypto/rand"
	"database/sql"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/stored"
)

// maxCached bounds the cache in a burst, when entries come faster than they expire.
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
	estimates, err := s.Estimates(ctx, issue)
	if err == nil {
		s.cache(issue, cached{tag, estimates})
	}
	return estimates, err
}

// Estimates returns an issue's estimates, which are empty if it has none.
func (s *Store) Estimates(ctx context.Context, issue Key) (reconcile.Estimates, error) {
	const query = `SELECT estimates FROM issues WHERE tracker = $1 AND id = $2`
	var estimates stored.Estimates
	err := s.reader.QueryRowContext(ctx, query, issue.Tracker, issue.ID).Scan(asDocument(&estimates))
	return reconcile.LoadEstimates(estimates), ignoreNoRows(err)
}

func (s *Store) cache(issue Key, entry cached) {
	if s.estimates.ItemCount() >= maxCached {
		s.estimates.Flush()
	}
	s.estimates.SetDefault(issue.String(), entry)
}

// Save stores an issue's state with the outcomes of the commands that led to
// it, all or none, and renews the lease. It fails with ErrLeaseLost.
func (c *Claim) Save(ctx context.Context, save reconcile.Save) error {
	columns, tag := columnsOf(save), c.tag
	if save.Estimates != c.saved {
		tag = rand.Text()
		columns = append(columns, column{"estimates", asDocument(new(save.Estimates.Stored()))}, column{"estimates_tag", tag})
	}
	err := c.inTx(ctx, func(tx *sql.Tx) error {
		for _, command := range save.Ran {
			if err := storeOutcome(ctx, tx, c.Issue, command); err != nil {
				return err
			}
		}
		return upsert(ctx, tx, "issues", c.Issue, columns...)
	})
	if err != nil {
		return err
	}
	if c.Project, c.Created = save.Issue.Project.ID, save.Issue.Created; tag != c.tag {
		c.saved, c.tag = save.Estimates, tag
		c.store.cache(c.Issue, cached{tag, c.saved})
	}
	return nil
}

func columnsOf(save reconcile.Save) []column {
	issue, summary := save.Issue, save.Summary
	distribution := column{"distribution", ""}
	if !summary.Chances.IsZero() {
		distribution.value = asDocument(&summary.Chances)
	}
	return []column{
		{"state", asDocument(&save.State)}, {"due", save.Due}, {"missing_since", 0},
		{"project", issue.Project.ID}, {"issue_key", text(issue.Key)}, {"title", text(summary.Title)}, {"url", text(issue.URL)},
		{"milestone", text(issue.Milestone)}, {"milestone_id", text(issue.MilestoneID)}, {"created", nanos(issue.Created)},
		{"closed", issue.Closed}, {"closed_at", nanos(issue.ClosedAt)}, {"dropped", issue.Dropped}, {"unsized", issue.Unsized}, {"tracked", int64(issue.Tracked)},
		{"bot_points", float64(summary.Points)}, {"confidence", string(summary.Confidence)}, {"vague", summary.Vague}, distribution,
		{"silent", summary.Silent}, {"removed", summary.Removed}, {"placeholder_by", text(summary.PlaceholderBy)},
		{"team_points", float64(summary.Team)}, {"blind_vote", float64(summary.Vote)}, {"tracker_points", float64(summary.OnTracker)},
		{"team_set_at", nanos(summary.TeamSetAt)}, {"standing", string(summary.Standing)},
	}
}
