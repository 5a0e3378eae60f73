package testbed

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	_ "modernc.org/sqlite" // Gitea's database
)

// Backdate moves an issue and its timeline into the past. Gitea's API cannot,
// so this writes to its database.
func (g *Gitea) Backdate(ctx context.Context, repo *Repo, number int64, by time.Duration) error {
	const (
		shift = "created_unix = created_unix - ?1, updated_unix = updated_unix - ?1"
		issue = `repo_id = ?2 AND "index" = ?3`
	)
	for _, statement := range []string{
		"UPDATE issue SET " + shift + ", closed_unix = max(0, closed_unix - ?1) WHERE " + issue,
		"UPDATE comment SET " + shift + " WHERE issue_id = (SELECT id FROM issue WHERE " + issue + ")",
	} {
		if _, err := g.db.ExecContext(ctx, statement, int64(by.Seconds()), repo.ID, number); err != nil {
			return fmt.Errorf("backdate %s#%d: %w", repo, number, err)
		}
	}
	return g.awaitEarlierReads(ctx)
}

// awaitEarlierReads waits until Gitea has ended the reads that it began before a write from outside. Its connections
// share one view of the database, so until then each of its own writes fails with "database is locked".
func (g *Gitea) awaitEarlierReads(ctx context.Context) error {
	var timedOut bool
	var pages, copiedPages int
	// A full checkpoint waits for every reader of an older view.
	row := g.db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(FULL)`)
	if err := row.Scan(&timedOut, &pages, &copiedPages); err != nil {
		return fmt.Errorf("wait for Gitea's reads: %w", err)
	}
	if timedOut {
		return errors.New("wait for Gitea's reads: its database stayed busy")
	}
	return nil
}

// Undelivered counts the webhooks of a repository to which Gitea has not yet had an answer.
func (g *Gitea) Undelivered(ctx context.Context, repo *Repo) (int, error) {
	var count int
	err := g.db.QueryRowContext(ctx, `SELECT count(*) FROM hook_task t JOIN webhook w ON w.id = t.hook_id
		WHERE w.repo_id = ? AND coalesce(t.response_content, '') = ''`, repo.ID).Scan(&count)
	return count, err
}

// CountVersions counts the comments on a repository's issues that hold a text, and their earlier versions that do.
// Gitea shows those versions in a browser, but has no API for them.
func (g *Gitea) CountVersions(ctx context.Context, repo *Repo, text string) (int, error) {
	const query = `
		SELECT count(*) FROM (
			SELECT issue_id, content FROM comment
			UNION ALL SELECT issue_id, content_text FROM issue_content_history
		) WHERE issue_id IN (SELECT id FROM issue WHERE repo_id = ?) AND instr(content, ?) > 0`
	var count int
	err := g.db.QueryRowContext(ctx, query, repo.ID, text).Scan(&count)
	return count, err
}

func openGiteaDatabase(h home) (*sql.DB, error) {
	return sql.Open("sqlite", filepath.Join(h.dir, "gitea.db")+"?_pragma=busy_timeout(30000)")
}
