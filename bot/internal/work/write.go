package work

import (
	"context"
	"errors"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/trackers"
)

// rounds bounds how often one visit writes marks and looks again. A further
// round is needed only if a person changed the points during the last.
const rounds = 4

func (v *visit) write(ctx context.Context) error {
	if v.setting.Mode == policy.Shadow {
		v.state.Mute()
		return v.save(ctx)
	}
	if err := v.writeMarks(ctx); err != nil {
		return err
	}
	if err := v.writeComment(ctx); err != nil {
		return err
	}
	if v.issue.Restricted {
		v.state.Estimates.Redact()
	}
	if v.result.Trouble == "" {
		v.result.Trouble = v.state.Advice
	}
	return v.save(ctx)
}

// writeMarks looks again after writing: no tracker has compare-and-swap, so a
// write may have displaced a person's choice, which the next plan restores.
func (v *visit) writeMarks(ctx context.Context) error {
	var fieldsRefused, labelsRefused bool
	for range rounds {
		fields, labels := reconcile.Plan(v.issue, v.state, v.setting).Split()
		if (fields.IsEmpty() || fieldsRefused) && (labels.IsEmpty() || labelsRefused) {
			v.state.Settle()
			return nil
		}
		if err := v.tryMarks(ctx, fields, &fieldsRefused); err != nil {
			return err
		}
		if err := v.tryMarks(ctx, labels, &labelsRefused); err != nil {
			return err
		}
		if err := v.look(ctx); err != nil {
			return err
		}
	}
	v.log.Warn("the labels keep changing, and are left as they are")
	v.state.Settle()
	return nil
}

// tryMarks turns a refusal into advice, so that the rest is still written.
func (v *visit) tryMarks(ctx context.Context, writes reconcile.Writes, refused *bool) error {
	if *refused {
		return nil
	}
	err := v.mark(ctx, writes)
	if field, ok := errors.AsType[*trackers.FieldError](err); ok {
		v.state.Advise(field.Advice)
	} else if errors.Is(err, trackers.ErrRefused) {
		v.state.Advise("The labels or points could not be set. The bot's account needs the right to edit this project's issues.")
	} else {
		return err
	}
	v.log.Warn("marks refused", "error", err)
	v.state.Ledger.Withdraw(writes.Add, writes.Remove)
	*refused = true
	return nil
}

func (v *visit) mark(ctx context.Context, writes reconcile.Writes) error {
	if writes.IsEmpty() {
		return nil
	}
	v.state.Ledger.Intend(writes.Add, writes.Remove)
	if err := v.save(ctx); err != nil {
		return err
	}
	if err := v.tracker.Mark(ctx, v.issue, writes.Add, writes.Remove); err != nil {
		return err
	}
	v.result.Wrote = true
	v.log.Info("wrote marks", "added", writes.Add, "removed", writes.Remove)
	return nil
}

// writeComment keeps the oldest of the bot's comments. After a POST of unknown
// outcome the visit fails, and the next one finds the comment or its absence.
func (v *visit) writeComment(ctx context.Context) error {
	notes := v.state.OwnNotes(v.issue, v.setting.Self)
	if err := v.deleteNotes(ctx, notes[min(1, len(notes)):]); err != nil {
		return err
	}
	if v.state.CommentDue(v.issue, v.setting) {
		if err := v.save(ctx); err != nil {
			return err
		}
		cited, err := v.citations(ctx)
		if err != nil {
			return err
		}
		if comment := v.state.Comment(v.issue, cited); len(notes) == 0 {
			v.state.NoteID, err = v.tracker.Post(ctx, v.issue, comment)
		} else {
			err = v.tracker.Edit(ctx, v.issue, notes[0].ID, comment)
		}
		if err != nil {
			return err
		}
		v.result.Wrote = true
		v.log.Info("wrote comment", "comment", v.state.NoteID)
	}
	v.state.Posted = v.state.Revision
	return nil
}

// citations leaves out the similar issues that have since been deleted, lost
// their points, or become too private for this project.
func (v *visit) citations(ctx context.Context) ([]reconcile.Citation, error) {
	shown := v.state.Estimates.Shown
	if shown == nil {
		return nil, nil
	}
	var cited []reconcile.Citation
	for _, id := range shown.Cites {
		example, err := v.Store.Example(ctx, store.ParseKey(id))
		if err != nil {
			return nil, err
		}
		if example.Lesson != nil && (example.Project.Public || !v.project.Public) {
			cited = append(cited, reconcile.Citation{Key: example.Key, URL: example.URL, Title: example.Lesson.Story.Title, Points: example.Lesson.Points})
		}
	}
	return cited, nil
}

func (v *visit) deleteNotes(ctx context.Context, notes []trackers.Note) error {
	for _, note := range notes {
		if err := v.save(ctx); err != nil {
			return err
		}
		if err := v.tracker.Delete(ctx, v.issue, note.ID); err != nil && !errors.Is(err, trackers.ErrNotFound) {
			return err
		}
		v.result.Wrote = true
		v.log.Info("deleted comment", "comment", note.ID)
	}
	return nil
}

func (v *visit) undo(ctx context.Context) error {
	notes := v.state.OwnNotes(v.issue, v.setting.Self)
	fields, labels := v.state.Undo(v.issue).Split()
	if err := errors.Join(v.mark(ctx, fields), v.mark(ctx, labels)); err != nil {
		return err
	}
	v.state.NoteID = ""
	if err := v.deleteNotes(ctx, notes); err != nil {
		return err
	}
	return v.save(ctx)
}
