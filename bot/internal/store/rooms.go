package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"strings"
	"time"

	"pointbot/bot/internal/room"
)

// Room is a stored room.
type Room struct {
	room.Room
	ID      string
	Project Key
	Created time.Time
	// Version counts its changes.
	Version int64
}

const roomColumns = `id, tracker, project, created, version, body`

func (r *Room) columns() []any {
	return []any{&r.ID, &r.Project.Tracker, &r.Project.ID, instant{&r.Created}, &r.Version, asDocument(&r.Room)}
}

// AddRoom stores a new room, and returns its id.
func (s *Store) AddRoom(ctx context.Context, project Key, opened room.Room) (string, error) {
	id := strings.ToLower(rand.Text()[:12])
	_, err := s.writer.ExecContext(ctx, `INSERT INTO rooms (`+roomColumns+`) VALUES ($1, $2, $3, $4, 1, $5)`,
		id, project.Tracker, project.ID, nanos(s.Now()), asDocument(&opened))
	return id, err
}

// Room returns a room, which has no ID if there is none.
func (s *Store) Room(ctx context.Context, id string) (stored Room, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT `+roomColumns+` FROM rooms WHERE id = $1`, text(id)).Scan(stored.columns()...)
	return stored, ignoreNoRows(err)
}

// RoomVersion returns 0 for a room that is gone.
func (s *Store) RoomVersion(ctx context.Context, id string) (version int64, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT version FROM rooms WHERE id = $1`, id).Scan(&version)
	return version, ignoreNoRows(err)
}

// Rooms returns a project's rooms, the newest first.
func (s *Store) Rooms(ctx context.Context, project Key, limit int) ([]Room, error) {
	return collect(ctx, s.reader, (*Room).columns,
		`SELECT `+roomColumns+` FROM rooms WHERE tracker = $1 AND project = $2 ORDER BY created DESC LIMIT $3`, project.Tracker, project.ID, limit)
}

// ChangeRoom makes one change at a time to a room, across all processes, and returns the room after it.
func (s *Store) ChangeRoom(ctx context.Context, id string, change func(*room.Room) error) (stored Room, err error) {
	err = s.inTx(ctx, func(tx *sql.Tx) error {
		if err := tx.QueryRowContext(ctx, `UPDATE rooms SET version = version + 1 WHERE id = $1 RETURNING `+roomColumns, id).Scan(stored.columns()...); err != nil {
			return err
		}
		if err := change(&stored.Room); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE rooms SET body = $2 WHERE id = $1`, id, asDocument(&stored.Room))
		return err
	})
	return stored, err
}
