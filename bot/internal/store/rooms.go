package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"strings"
	"time"

	"pointbot/bot/internal/room"
	"pointbot/bot/internal/stored"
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
	return []any{&r.ID, &r.Project.Tracker, &r.Project.ID, instant{&r.Created}, &r.Version, roomBody{&r.Room}}
}

// roomBody scans or writes the column rooms.body.
type roomBody struct{ room *room.Room }

func (c roomBody) Scan(value any) error {
	var body stored.Room
	if err := asDocument(&body).Scan(value); err != nil {
		return err
	}
	*c.room = room.Load(body)
	return nil
}

func (c roomBody) Value() (driver.Value, error) {
	body := c.room.Stored()
	return asDocument(&body).Value()
}

// AddRoom stores a new room, and returns its id.
func (s *Store) AddRoom(ctx context.Context, project Key, opened room.Room) (string, error) {
	id := strings.ToLower(rand.Text()[:12])
	const statement = `INSERT INTO rooms (` + roomColumns + `, used) VALUES ($1, $2, $3, $4, 1, $5, $4)`
	_, err := s.writer.ExecContext(ctx, statement, id, project.Tracker, project.ID, nanos(s.Now()), roomBody{&opened})
	return id, err
}

// Room returns a room, or the zero Room if there is none with the id.
func (s *Store) Room(ctx context.Context, id string) (Room, error) {
	var found Room
	row := s.reader.QueryRowContext(ctx, `SELECT `+roomColumns+` FROM rooms WHERE id = $1`, text(id))
	err := row.Scan(found.columns()...)
	return found, ignoreNoRows(err)
}

// RoomVersion returns a room's Version, or 0 if the room is gone.
func (s *Store) RoomVersion(ctx context.Context, id string) (int64, error) {
	var version int64
	err := s.reader.QueryRowContext(ctx, `SELECT version FROM rooms WHERE id = $1`, id).Scan(&version)
	return version, ignoreNoRows(err)
}

// Rooms returns a project's rooms, the newest first.
func (s *Store) Rooms(ctx context.Context, project Key, limit int) ([]Room, error) {
	const query = `SELECT ` + roomColumns + ` FROM rooms WHERE ` + ofProject + ` ORDER BY created DESC LIMIT $3`
	return collect(ctx, s.reader, (*Room).columns, query, project.Tracker, project.ID, limit)
}

// ChangeRoom changes a room, and returns it as it then is. The row is locked meanwhile, so the changes of all processes
// are made one at a time.
func (s *Store) ChangeRoom(ctx context.Context, id string, change func(*room.Room) error) (Room, error) {
	const lock = `UPDATE rooms SET version = version + 1, used = $2 WHERE id = $1 RETURNING ` + roomColumns
	var locked Room
	err := s.inTx(ctx, func(tx *sql.Tx) error {
		if err := tx.QueryRowContext(ctx, lock, id, nanos(s.Now())).Scan(locked.columns()...); err != nil {
			return err
		}
		if err := change(&locked.Room); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE rooms SET body = $2 WHERE id = $1`, id, roomBody{&locked.Room})
		return err
	})
	return locked, err
}
