package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"
	"time"

	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/trackers"
)

// Example is a story with its team's points.
type Example struct {
	// ID is the issue's, or what FileID gives for a row of an export.
	ID Key
	// Key and URL are what a comment calls and links it by.
	Key, URL string
	// Lesson is nil once the example is gone.
	Lesson *Lesson
}

// Lesson is what an example teaches. It is stored as JSON.
type Lesson struct {
	Story       story.Story   `json:"story"`
	Points      points.Given  `json:"points"`
	Created     time.Time     `json:"created,omitzero"`
	ModelPoints points.Points `json:"model_points,omitzero"`
	Anchored    bool          `json:"anchored,omitempty"`
}

// maxLesson limits, in bytes, each stored part of a story. The history reads less.
const maxLesson = 8 << 10

// NewLesson returns the lesson of a story, cut to the size worth keeping.
func NewLesson(taught story.Story, given points.Given, created time.Time) *Lesson {
	for _, part := range []*string{&taught.Description, &taught.AcceptanceCriteria} {
		*part = strings.ToValidUTF8((*part)[:min(len(*part), maxLesson)], "")
	}
	return &Lesson{Story: taught, Points: given, Created: created.UTC()}
}

// ParseKey reads what Key.String gives, which is an example's id in the estimator.
func ParseKey(s string) Key {
	tracker, id, _ := strings.Cut(s, ":")
	return Key{tracker, id}
}

// FileID returns the id of a row that was imported from a file.
func FileID(project Key, storyID string) Key {
	return Key{project.Tracker, "file/" + project.ID + "/" + text(storyID)}
}

// Learned is a change to the examples.
type Learned struct {
	Example
	Project trackers.Project
	Seq     int64
}

// LearnedAfter returns the next changes after seq, in order.
func (s *Store) LearnedAfter(ctx context.Context, seq int64, limit int) ([]Learned, error) {
	return collect(ctx, s.reader, func(l *Learned) []any {
		return []any{&l.Seq, &l.ID.Tracker, &l.ID.ID, document[*Lesson]{&l.Lesson}, &l.Project.ID, &l.Project.Name, &l.Project.Public}
	}, `SELECT e.seq, e.tracker, e.id, e.body, p.id, p.name, p.public
		FROM examples e JOIN projects p ON p.tracker = e.tracker AND p.id = e.project
		WHERE e.seq > $1 ORDER BY e.seq LIMIT $2`, seq, limit)
}

// Example returns one example. It has no Lesson if it is gone.
func (s *Store) Example(ctx context.Context, id Key) (Learned, error) {
	l := Learned{Example: Example{ID: id}}
	err := s.reader.QueryRowContext(ctx, `
		SELECT e.issue_key, e.url, e.body, p.public FROM examples e JOIN projects p ON p.tracker = e.tracker AND p.id = e.project
		WHERE e.tracker = $1 AND e.id = $2`, id.Tracker, id.ID).Scan(&l.Key, &l.URL, document[*Lesson]{&l.Lesson}, &l.Project.Public)
	return l, ignoreNoRows(err)
}

// Teach stores what an issue teaches now, which may be nothing. It takes the
// place of a row from a file with the same key.
func (s *Store) Teach(ctx context.Context, project Key, example Example) error {
	body, err := example.body()
	if err != nil {
		return err
	}
	var storedBody, storedKey, storedProject string
	err = s.reader.QueryRowContext(ctx, `SELECT body, issue_key, project FROM examples WHERE tracker = $1 AND id = $2`, example.ID.Tracker, example.ID.ID).
		Scan(&storedBody, &storedKey, &storedProject)
	if err = ignoreNoRows(err); err != nil || body == storedBody && (body == "" || storedKey == example.Key && storedProject == project.ID) {
		return err
	}
	return s.inTx(ctx, func(tx *sql.Tx) error {
		if err := forget(ctx, tx, FileID(project, example.Key)); err != nil {
			return err
		}
		return putExample(ctx, tx, project, example)
	})
}

// TeachFile stores the rows of an export, all or none, except those whose
// issue the tracker has taught. It returns how many it stored.
func (s *Store) TeachFile(ctx context.Context, project Key, examples []Example) (int, error) {
	stored := 0
	err := s.inTx(ctx, func(tx *sql.Tx) error {
		for _, example := range examples {
			var taught bool
			err := tx.QueryRowContext(ctx, `
				SELECT EXISTS (SELECT 1 FROM examples WHERE tracker = $1 AND project = $2 AND issue_key = $3 AND id <> $4 AND body <> '')`,
				project.Tracker, project.ID, text(example.Key), example.ID.ID).Scan(&taught)
			if err == nil && !taught {
				stored++
				err = putExample(ctx, tx, project, example)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return stored, err
}

func (e Example) body() (string, error) {
	if e.Lesson == nil {
		return "", nil
	}
	body, err := json.Marshal(e.Lesson)
	return string(body), err
}

func putExample(ctx context.Context, tx *sql.Tx, project Key, example Example) error {
	body, err := example.body()
	if err != nil {
		return err
	}
	seq, err := nextSeq(ctx, tx)
	if err != nil {
		return err
	}
	var created time.Time
	if example.Lesson != nil {
		created = example.Lesson.Created
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO examples (tracker, id, project, seq, issue_key, url, body, created) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (tracker, id) DO UPDATE SET project = $3, seq = $4, issue_key = $5, url = $6, body = $7, created = $8`,
		example.ID.Tracker, example.ID.ID, project.ID, seq, text(example.Key), text(example.URL), body, nanos(created))
	return err
}

func forget(ctx context.Context, tx *sql.Tx, id Key) error {
	seq, err := nextSeq(ctx, tx)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE examples SET seq = $3, issue_key = '', url = '', body = '' WHERE tracker = $1 AND id = $2 AND body <> ''`,
		id.Tracker, id.ID, seq)
	return err
}

// nextSeq locks the counter until the transaction ends, so changes become
// visible in the order of their numbers and no reader can skip one.
func nextSeq(ctx context.Context, tx *sql.Tx) (int64, error) {
	var seq int64
	err := tx.QueryRowContext(ctx, `
		INSERT INTO counters AS c (name, value) VALUES ('examples', 1)
		ON CONFLICT (name) DO UPDATE SET value = c.value + 1 RETURNING value`).Scan(&seq)
	return seq, err
}

// reissueExamples renumbers a project's examples, so every process reads them again.
func reissueExamples(ctx context.Context, tx *sql.Tx, project Key) error {
	shift, err := nextSeq(ctx, tx)
	if err != nil {
		return err
	}
	var first, last sql.NullInt64
	err = tx.QueryRowContext(ctx, `SELECT min(seq), max(seq) FROM examples WHERE tracker = $1 AND project = $2`, project.Tracker, project.ID).Scan(&first, &last)
	if err != nil || !first.Valid {
		return err
	}
	shift -= first.Int64
	if _, err := tx.ExecContext(ctx, `UPDATE examples SET seq = seq + $3 WHERE tracker = $1 AND project = $2`, project.Tracker, project.ID, shift); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE counters SET value = $1 WHERE name = 'examples'`, last.Int64+shift)
	return err
}
