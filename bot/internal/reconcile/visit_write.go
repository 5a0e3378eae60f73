package reconcile

import (
	"errors"
	"slices"

	"pointbot/bot/policy"
	"pointbot/trackers"
)

// rounds bounds how often one visit writes marks and reads again. A further
// round is needed if a person changed the points during the last, or a label was refused.
const rounds = 6

// write brings the issue in line with the state.
func (v *Visit) write() bool {
	switch {
	case v.ignored():
		return v.save()
	case v.setting.Mode == policy.Shadow:
		v.mute()
		return v.save()
	}
	if !v.writeMarks() || !v.writeComment() || !v.giveReplies() {
		return false
	}
	if v.result.Trouble == "" {
		v.result.Trouble = v.state.comment.Advice
	}
	return v.save()
}

// settle records that the issue's marks are as they should be.
func (v *Visit) settle() {
	v.state.comment.MarksDue, v.state.comment.Display.Asked = false, false
	v.state.ledger.settle()
}

// mute drops what waits to be shown, so that leaving shadow mode writes nothing.
func (v *Visit) mute() {
	v.settle()
	v.state.commands.Request, v.state.commands.Replies, v.state.comment.Posted = nil, nil, v.state.comment.Revision
}

// writeMarks reads again after writing: no tracker has compare-and-swap, so a
// write may have displaced a person's choice, which the next plan restores.
func (v *Visit) writeMarks() bool {
	var refused []trackers.Mark
	for range rounds {
		batches := v.plan().without(func(mark trackers.Mark) bool { return slices.Contains(refused, mark) }).batches()
		if len(batches) == 0 {
			break
		}
		for _, writes := range batches {
			if !v.mark(writes, func(err error) error { return v.adviseOn(err, writes, &refused) }) {
				return false
			}
		}
		if !v.read() || !v.teach() {
			return false
		}
	}
	v.settle()
	return true
}

func (v *Visit) mark(writes Writes, failed func(error) error) bool {
	v.state.ledger.intend(writes)
	return v.save() && v.do(WriteMarks{Writes: writes, Done: func(err error) error {
		if err != nil {
			return failed(err)
		}
		v.result.Wrote = true
		return nil
	}})
}

// adviseOn turns a refusal into advice in the comment, so that the rest is still written.
func (v *Visit) adviseOn(err error, writes Writes, refused *[]trackers.Mark) error {
	var advice string
	marks := slices.Concat(writes.Add, writes.Remove)
	if label, ok := errors.AsType[*trackers.LabelError](err); ok {
		marks, advice = []trackers.Mark{label.Mark}, label.Advice
	} else if field, ok := errors.AsType[*trackers.FieldError](err); ok {
		advice = field.Advice
	} else if errors.Is(err, trackers.ErrRefused) {
		advice = "The labels or points could not be set. The bot's account needs the right to edit this project's issues."
	} else {
		return err
	}
	*refused = append(*refused, marks...)
	v.state.comment.advise(advice)
	v.state.ledger.withdraw(writes)
	return nil
}

// writeComment keeps the oldest of the bot's comments. After a POST of unknown
// outcome the visit fails, and the next one finds the comment or its absence.
func (v *Visit) writeComment() bool {
	comment, own := &v.state.comment, v.ownNotes()
	if !v.deleteNotes(own[min(1, len(own)):]) {
		return false
	}
	for v.commentIsDue() {
		write := WriteComment{NoteID: comment.NoteID, Cites: v.cites(), Comment: v.comment, Done: func(noteID string, err error) error {
			if comment.NoteID != "" && errors.Is(err, trackers.ErrRefused) && own[0].Author.ID != v.setting.Self.ID {
				comment.Locked, comment.NoteID = comment.NoteID, ""
				return nil
			}
			if err == nil {
				comment.NoteID, comment.Posted, v.result.Wrote = noteID, comment.Revision, true
			}
			return err
		}}
		if !v.save() || !v.do(write) {
			return false
		}
	}
	comment.Posted = comment.Revision
	return true
}

func (v *Visit) cites() []string {
	if shown := v.state.estimate.Shown; shown != nil {
		return shown.Cites
	}
	return nil
}

// giveReplies answers the commands. A reply that is on the issue already, as
// after a kill or a lost response, is not posted again.
func (v *Visit) giveReplies() bool {
	for replies := &v.state.commands.Replies; len(*replies) > 0; *replies = (*replies)[1:] {
		r := (*replies)[0]
		posted := slices.ContainsFunc(v.issue.Notes, func(note trackers.Note) bool { return note.Marker == r.Marker })
		write := WriteComment{
			Cites: v.cites(), Comment: func(cited []Citation) trackers.Comment { return v.words(r, cited) },
			Done: func(_ string, err error) error {
				if errors.Is(err, trackers.ErrRefused) {
					return nil // As on a locked issue. It must not hold up the later replies.
				}
				return err
			},
		}
		if !posted && len(v.words(r, nil).Body) > 0 && (!v.save() || !v.do(write)) {
			return false
		}
		if v.setting.Reacts && !v.do(React{NoteID: r.NoteID, Up: !r.Failed}) {
			return false
		}
	}
	return true
}

func (v *Visit) deleteNotes(notes []trackers.Note) bool {
	for _, note := range notes {
		if !v.save() || !v.do(DeleteComment{NoteID: note.ID}) {
			return false
		}
		v.result.Wrote = true
	}
	return true
}

// undo removes what the bot wrote, and forgets what was shown.
func (v *Visit) undo() bool {
	s, notes := &v.state, v.ownNotes()
	for _, note := range v.issue.Notes {
		if isReply(note) && slices.Contains(v.bot.all, note.Author.ID) {
			notes = append(notes, note)
		}
	}
	v.mute()
	s.estimate.Undone = s.estimate.Undone || s.estimate.Shown != nil
	s.estimate.Shown, s.estimate.Redo, s.comment.Advice = nil, redo{}, ""
	batches := v.planUndo().batches()
	for _, writes := range batches {
		if !v.mark(writes, func(err error) error { return err }) {
			return false
		}
	}
	if len(batches) > 0 && !v.read() {
		return false
	}
	s.comment.NoteID = ""
	return v.deleteNotes(notes) && v.save()
}
