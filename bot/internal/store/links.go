package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"strings"
	"time"
)

// Link gives rights to one project. Only a hash of its secret is stored.
type Link struct {
	ID               string
	Project          Key
	Role             string
	Created, Expires time.Time
}

const selectLinks = `SELECT id, tracker, project, role, created, expires FROM links WHERE expires > $1`

func (l *Link) columns() []any {
	return []any{&l.ID, &l.Project.Tracker, &l.Project.ID, &l.Role, instant{&l.Created}, instant{&l.Expires}}
}

// hash returns what is stored in place of a link's secret or a session's cookie.
func hash(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// AddLink stores a link, and returns its id and its secret.
func (s *Store) AddLink(
	ctx context.Context,
	project Key,
	role string,
	life time.Duration,
) (id, secret string, err error) {
	const statement = `
		INSERT INTO links (id, hash, tracker, project, role, created, expires) VALUES ($1, $2, $3, $4, $5, $6, $7)`
	id = strings.ToLower(rand.Text()[:8])
	secret = rand.Text()
	_, err = s.writer.ExecContext(ctx, statement,
		id, hash(secret), project.Tracker, project.ID, role, nanos(s.Now()), nanos(s.Now().Add(life)))
	return id, secret, err
}

// Links returns the links that have not expired, the oldest first.
func (s *Store) Links(ctx context.Context) ([]Link, error) {
	return collect(ctx, s.reader, (*Link).columns, selectLinks+` ORDER BY created`, nanos(s.Now()))
}

// Link returns a link by its id, or the zero Link if it has expired or was revoked.
func (s *Store) Link(ctx context.Context, id string) (Link, error) {
	return scanLink(s.reader.QueryRowContext(ctx, selectLinks+` AND id = $2`, nanos(s.Now()), text(id)))
}

// LinkBySecret returns a link by its secret, or the zero Link if it has expired or was revoked.
func (s *Store) LinkBySecret(ctx context.Context, secret string) (Link, error) {
	return scanLink(s.reader.QueryRowContext(ctx, selectLinks+` AND hash = $2`, nanos(s.Now()), hash(secret)))
}

func scanLink(row *sql.Row) (Link, error) {
	var link Link
	err := row.Scan(link.columns()...)
	return link, ignoreNoRows(err)
}

// RevokeLink deletes a link, and reports whether there was one with the id.
func (s *Store) RevokeLink(ctx context.Context, id string) (bool, error) {
	return changed(s.writer.ExecContext(ctx, `DELETE FROM links WHERE id = $1`, text(id)))
}
