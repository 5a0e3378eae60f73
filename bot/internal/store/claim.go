package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/schedule"
)

// Claim is one worker's exclusive hold on an issue.
type Claim struct {
	Lease
	Issue Key
	// Entry is as it was when the claim was made.
	Entry schedule.Entry
	// Project is the id of the issue's project, or "" if that is unknown.
	Project string
	// Created is the creation time of the issue that is on record, if any.
	Created time.Time
	// Missing says that the last visit could not find it.
	Missing bool
	Memory  reconcile.Memory

	// token tells this claim from a later one on the same issue.
	token string
	// saved and tag are the estimates in the database, and their version.
	saved reconcile.Estimates
	tag   string
}

// Claim takes an issue for the job that was queued for it, or for a task outside
// the queue if job is 0. It fails with ErrTaken.
func (s *Store) Claim(ctx context.Context, issue Key, job int64) (*Claim, error) {
	token := rand.Text()
	c := &Claim{Lease: s.visitLease(issue, token), Issue: issue, token: token}
	err := s.changeVisits(ctx, nil, func(v *visits) error {
		row, err := v.lock(ctx, issue)
		if err == nil && !row.Claim(job, c.token, v.now) {
			return ErrTaken
		}
		c.Entry, c.Project = row.Entry, row.project
		return err
	})
	if err != nil {
		return nil, err
	}
	return c, c.Load(ctx)
}

// Load reads what is stored of the issue.
func (c *Claim) Load(ctx context.Context) error {
	s, m := c.store, reconcile.Memory{}
	c.Created, c.Missing, c.tag = time.Time{}, false, ""
	err := s.reader.QueryRowContext(ctx, `SELECT project, created, missing_since > 0, due, shown_at > 0, state, estimates_tag FROM issues WHERE tracker = $1 AND id = $2`,
		c.Issue.Tracker, c.Issue.ID).Scan(&c.Project, instant{&c.Created}, &c.Missing, &m.Due, &m.Shown, asDocument(&m.State), &c.tag)
	if err = ignoreNoRows(err); err != nil {
		return err
	}
	if c.saved, err = s.loadEstimates(ctx, c.Issue, c.tag); err != nil {
		return err
	}
	m.Estimates, m.Due = c.saved, m.Due || c.Entry.Hints.Due
	m.Commands, err = s.commands(ctx, c.Issue)
	c.Memory = m
	return err
}

// Release gives the issue up. Failure is for the administrator to see, and empty if all went well.
func (c *Claim) Release(ctx context.Context, enqueue Enqueue, ending schedule.Ending, failure string) error {
	return c.store.changeVisits(ctx, enqueue, func(v *visits) error {
		row, err := v.lock(ctx, c.Issue)
		if err != nil || row.Lease != c.token {
			return err
		}
		row.project, row.needsJob = cmp.Or(c.Project, row.project), row.Finish(ending, v.now)
		if failure != "" && c.Project != "" {
			err = upsert(ctx, v.tx, "issues", c.Issue, column{"project", c.Project}, column{"failure", text(failure)}, column{"failed_at", nanos(v.now)})
		} else {
			_, err = v.tx.ExecContext(ctx, `UPDATE issues SET failure = '' WHERE tracker = $1 AND id = $2 AND failure <> ''`, c.Issue.Tracker, c.Issue.ID)
		}
		if listed := c.Entry.Hints.Listed; err == nil && ending.Outcome == schedule.Done && !listed.IsZero() {
			_, err = v.tx.ExecContext(ctx, `UPDATE issues SET listed = $3 WHERE tracker = $1 AND id = $2 AND missing_since = 0`, c.Issue.Tracker, c.Issue.ID, nanos(listed))
		}
		return err
	})
}
