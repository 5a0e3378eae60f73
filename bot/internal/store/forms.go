package store

import (
	"context"
	"database/sql"
	"time"
)

// formRetention is how long a form is remembered.
const formRetention = 7 * 24 * time.Hour

// Form is the record of a form that someone sent from a page.
type Form struct {
	Sent time.Time
	// Outcome is empty until the form has been carried out.
	Outcome string
}

// ClaimForm records a form, and reports whether it is new. Of all the processes that get the same form, only one is
// told so. It also deletes the forms that are older than formRetention.
func (s *Store) ClaimForm(ctx context.Context, id string) (bool, error) {
	var isNew bool
	err := s.inTx(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM forms WHERE sent <= $1`, nanos(s.Now().Add(-formRetention)))
		if err != nil {
			return err
		}
		const statement = `INSERT INTO forms (id, sent, outcome) VALUES ($1, $2, '') ON CONFLICT DO NOTHING`
		isNew, err = changed(tx.ExecContext(ctx, statement, id, nanos(s.Now())))
		return err
	})
	return isNew, err
}

// Form returns a form's record, or the zero Form if there is none.
func (s *Store) Form(ctx context.Context, id string) (Form, error) {
	var form Form
	row := s.reader.QueryRowContext(ctx, `SELECT sent, outcome FROM forms WHERE id = $1`, text(id))
	err := row.Scan(instant{&form.Sent}, &form.Outcome)
	return form, ignoreNoRows(err)
}

// FinishForm stores the outcome of a claimed form.
func (s *Store) FinishForm(ctx context.Context, id, outcome string) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE forms SET outcome = $2 WHERE id = $1`, id, outcome)
	return err
}

// ReleaseForm forgets a claimed form that has failed, so that it can be sent again.
func (s *Store) ReleaseForm(ctx context.Context, id string) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM forms WHERE id = $1`, id)
	return err
}
