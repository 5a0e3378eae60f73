package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/stored"
	"pointbot/estimator/points"
)

// Example is a stored example.
type Example struct {
	// ID is the issue's, or what FileID gives for a row of an export.
	ID Key
	// Project is the id of its project.
	Project string
	// Key and URL are what a comment calls and links it by.
	Key, URL string
	// Example is nil once it is gone, and while its issue is missing.
	*reconcile.Example
	// ModelPoints is the answer of the model that was asked for, or 0.
	ModelPoints points.Given
	// Seq orders the changes to all examples.
	Seq int64
}

// ProjectKey returns the key of the example's project.
func (e Example) ProjectKey() Key { return Key{e.ID.Tracker, e.Project} }

// ParseKey reads what Key.String gives, which is an example's id in the estimator.
func ParseKey(s string) Key {
	tracker, id, _ := strings.Cut(s, ":")
	return Key{tracker, id}
}

// FileID returns the id of a row that was imported from a file.
func FileID(project Key, storyID string) Key {
	return Key{project.Tracker, "file/" + project.ID + "/" + text(storyID)}
}

// selectExamples takes a model and a strategy as its first two arguments.
const selectExamples = `
	SELECT e.tracker, e.id, e.project, e.issue_key, e.url, CASE WHEN e.hidden THEN '' ELSE e.body END, coalesce(a.points, 0), e.seq
	FROM examples e LEFT JOIN answers a ON a.tracker = e.tracker AND a.id = e.id AND a.model = $1 AND a.strategy = $2 `

func (e *Example) columns() []any {
	return []any{&e.ID.Tracker, &e.ID.ID, &e.Project, &e.Key, &e.URL, exampleColumn{&e.Example}, &e.ModelPoints, &e.Seq}
}

// exampleColumn scans the column examples.body. An empty one leaves its target nil.
type exampleColumn struct{ target **reconcile.Example }

func (c exampleColumn) Scan(value any) error {
	var example *stored.Example
	err := asDocument(&example).Scan(value)
	*c.target = (*reconcile.Example)(example)
	return err
}

// LastSeq returns the number of the latest change to the examples.
func (s *Store) LastSeq(ctx context.Context) (seq int64, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT value FROM counters WHERE name = 'examples'`).Scan(&seq)
	return seq, ignoreNoRows(err)
}

// ExamplesAfter returns the next changes after seq, in order.
func (s *Store) ExamplesAfter(ctx context.Context, model Model, seq int64, limit int) ([]Example, error) {
	return collect(ctx, s.reader, (*Example).columns, selectExamples+`WHERE e.seq > $3 ORDER BY e.seq LIMIT $4`, model.Name, string(model.Strategy), seq, limit)
}

// NewestExamples returns a project's examples, the newest first.
func (s *Store) NewestExamples(ctx context.Context, model Model, project Key, limit int) ([]Example, error) {
	return collect(ctx, s.reader, (*Example).columns,
		selectExamples+`WHERE e.tracker = $3 AND e.project = $4 AND e.body <> '' AND NOT e.hidden ORDER BY e.created DESC, e.seq DESC LIMIT $5`,
		model.Name, string(model.Strategy), project.Tracker, project.ID, limit)
}

// Example returns one example.
func (s *Store) Example(ctx context.Context, id Key) (e Example, err error) {
	err = s.reader.QueryRowContext(ctx, selectExamples+`WHERE e.tracker = $3 AND e.id = $4`, "", "", id.Tracker, id.ID).Scan(e.columns()...)
	return e, ignoreNoRows(err)
}

// ExampleID returns the id of the example that people know by a key, or "".
func (s *Store) ExampleID(ctx context.Context, project Key, key string) (string, error) {
	id := Key{Tracker: project.Tracker}
	err := s.reader.QueryRowContext(ctx, `SELECT id FROM examples WHERE tracker = $1 AND project = $2 AND issue_key = $3 AND issue_key <> ''`,
		project.Tracker, project.ID, text(key)).Scan(&id.ID)
	if err != nil {
		return "", ignoreNoRows(err)
	}
	return id.String(), nil
}

// Teach stores what an issue teaches now, which may be nothing. It takes the
// place of a row from a file with the same key.
func (s *Store) Teach(ctx context.Context, example Example) error {
	body, err := example.body()
	if err != nil {
		return err
	}
	var old struct {
		body, key, project string
		hidden             bool
	}
	err = s.reader.QueryRowContext(ctx, `SELECT body, issue_key, project, hidden FROM examples WHERE tracker = $1 AND id = $2`, example.ID.Tracker, example.ID.ID).
		Scan(&old.body, &old.key, &old.project, &old.hidden)
	unchanged := body == old.body && (body == "" || old.key == example.Key && old.project == example.Project && !old.hidden)
	if err = ignoreNoRows(err); err != nil || unchanged {
		return err
	}
	return s.inTx(ctx, func(tx *sql.Tx) error {
		if body == "" {
			return forget(ctx, tx, example.ID)
		}
		if err := forget(ctx, tx, FileID(example.ProjectKey(), example.Key)); err != nil {
			return err
		}
		return putExample(ctx, tx, example)
	})
}

// TeachFile stores the rows of an export, all or none, except those whose
// issue the tracker has taught. It returns how many it stored.
func (s *Store) TeachFile(ctx context.Context, examples []Example) (int, error) {
	stored := 0
	err := s.inTx(ctx, func(tx *sql.Tx) error {
		for _, example := range examples {
			var taught bool
			err := tx.QueryRowContext(ctx, `
				SELECT EXISTS (SELECT 1 FROM examples WHERE tracker = $1 AND project = $2 AND issue_key = $3 AND id <> $4 AND body <> '')`,
				example.ID.Tracker, example.Project, text(example.Key), example.ID.ID).Scan(&taught)
			if err == nil && !taught {
				stored++
				err = putExample(ctx, tx, example)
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
	if e.Example == nil {
		return "", nil
	}
	body, err := json.Marshal(stored.Example(*e.Example))
	return string(body), err
}

func putExample(ctx context.Context, tx *sql.Tx, example Example) error {
	seq, err := nextSeq(ctx, tx)
	if err != nil {
		return err
	}
	return upsert(ctx, tx, "examples", example.ID, column{"project", example.Project}, column{"seq", seq}, column{"issue_key", text(example.Key)},
		column{"url", text(example.URL)}, column{"body", asDocument((*stored.Example)(example.Example))}, column{"created", nanos(example.Created)}, column{"hidden", false})
}

// changeExample sets some columns of an example that is not gone, as a change
// that every process reads.
func changeExample(ctx context.Context, tx *sql.Tx, id Key, assignments string) error {
	seq, err := nextSeq(ctx, tx)
	if err != nil {
		return err
	}
	//nolint:gosec // The assignments are constants.
	_, err = tx.ExecContext(ctx, `UPDATE examples SET seq = $3`+assignments+` WHERE tracker = $1 AND id = $2 AND body <> ''`, id.Tracker, id.ID, seq)
	return err
}

// emptyExample holds the assignments that take all text out of an example's row.
const emptyExample = `issue_key = '', url = '', body = ''`

// forget leaves an empty row, which tells other processes that the example is gone.
func forget(ctx context.Context, tx *sql.Tx, id Key) error {
	return changeExample(ctx, tx, id, `, `+emptyExample)
}

// nextSeq locks the counter until the transaction ends, so changes become
// visible in the order of their numbers and no reader can skip one.
func nextSeq(ctx context.Context, tx *sql.Tx) (int64, error) { return increment(ctx, tx, "examples") }

func increment(ctx context.Context, tx *sql.Tx, counter string) (value int64, err error) {
	err = tx.QueryRowContext(ctx, `
		INSERT INTO counters AS c (name, value) VALUES ($1, 1) ON CONFLICT (name) DO UPDATE SET value = c.value + 1 RETURNING value`, counter).Scan(&value)
	return value, err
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
