package store

import (
	"context"
	"crypto/rand"
	"database/sql"

	"pointbot/bot/internal/reconcile"
)

// Save stores an issue's state together with the outcomes of the commands that led to it, and renews the lease. If
// the lease is lost, it stores nothing and fails with ErrLeaseLost.
func (c *Claim) Save(ctx context.Context, save reconcile.Save) error {
	columns := columnsOf(save)
	hasNewEstimates := save.Estimates != c.saved.estimates
	tagged := taggedEstimates{tag: rand.Text(), estimates: save.Estimates}
	if hasNewEstimates {
		estimates := save.Estimates.Stored()
		columns = append(columns, column{"estimates", asDocument(&estimates)}, column{"estimates_tag", tagged.tag})
	}
	err := c.inTx(ctx, func(tx *sql.Tx) error {
		for _, command := range save.Ran {
			if err := storeOutcome(ctx, tx, c.Issue, command); err != nil {
				return err
			}
		}
		if err := c.saveQuotes(ctx, tx, save); err != nil {
			return err
		}
		if save.Issue.Restricted {
			if err := dropUnreadableText(ctx, tx, c.Issue); err != nil {
				return err
			}
		}
		return upsert(ctx, tx, "issues", c.Issue, columns...)
	})
	if err != nil {
		return err
	}
	c.Project = save.Issue.Project.ID
	c.Created = save.Issue.Created
	c.savedQuotes = save.Quotes
	if hasNewEstimates {
		c.saved = tagged
		c.store.cacheEstimates(c.Issue, tagged)
	}
	return nil
}

// columnsOf returns the columns of an issue's row that each save writes.
func columnsOf(save reconcile.Save) []column {
	issue := save.Issue
	summary := save.Summary
	distribution := column{"distribution", ""}
	if !summary.Chances.IsZero() {
		distribution.value = asDocument(&summary.Chances)
	}
	return []column{
		{"state", asDocument(&save.State)},
		{"due", save.Due},
		{"missing_since", 0},

		{"project", issue.Project.ID},
		{"issue_key", text(issue.Key)},
		{"url", text(issue.URL)},
		{"milestone", text(issue.Milestone)},
		{"milestone_id", text(issue.MilestoneID)},
		{"created", nanos(issue.Created)},
		{"closed", issue.Closed},
		{"closed_at", nanos(issue.ClosedAt)},
		{"dropped", issue.Dropped},
		{"unsized", issue.Unsized},
		{"tracked", int64(issue.Tracked)},

		{"title", text(summary.Title)},
		{"bot_points", float64(summary.Points)},
		{"confidence", string(summary.Confidence)},
		{"vague", summary.Vague},
		distribution,
		{"silent", summary.Silent},
		{"removed", summary.Removed},
		{"placeholder_by", text(summary.PlaceholderBy)},
		{"team_points", float64(summary.Team)},
		{"blind_vote", float64(summary.Vote)},
		{"tracker_points", float64(summary.OnTracker)},
		{"team_set_at", nanos(summary.TeamSetAt)},
		{"standing", string(summary.Standing)},
	}
}
