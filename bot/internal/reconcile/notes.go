package reconcile

import (
	"slices"

	"pointbot/trackers"
)

// commentState is the part of the State that is about what the issue shows.
type commentState struct {
	Display display
	// MarksDue says that labels and fields may be out of line with the state.
	// Without it nothing is written, so a new mode or release rewrites nothing.
	MarksDue bool
	// Revision counts the changes to what the comment should say, and Posted
	// is the last of them that it is known to say.
	Revision int
	Posted   int
	// NoteID is the bot's comment, once it has been seen.
	NoteID string
	// Locked is a comment of an earlier account that the bot may not edit.
	Locked string
	// NoComment holds after a person removed the comment, or a backfill left
	// it out, until the next command.
	NoComment bool
	// Advice says why a label or field could not be written.
	Advice string
}

// display is how the shown estimate is shown.
type display struct {
	// Hidden keeps the number out of sight, and writes no marks.
	Hidden bool
	// Explained says that someone asked for the number, so the comment hides it no longer.
	Explained bool
	// Asked says that a command called for the marks, so a field may be
	// written even on an issue that is in progress.
	Asked bool
	// Split says that sub-items were proposed, so the comment does not offer that again.
	Split bool
}

// advise has the comment say why a write was refused.
func (c *commentState) advise(advice string) {
	if c.Advice == "" {
		c.Advice = advice
		c.Revision++
	}
}

// ownNotes returns the bot's estimate comments, oldest first. There should be one.
func (v *Visit) ownNotes() []trackers.Note {
	comment := v.state.comment
	notes := slices.DeleteFunc(slices.Clone(v.issue.Notes), func(note trackers.Note) bool {
		return note.Author.ID != v.setting.Self.ID || isReply(note) || note.Marker == "" && note.ID != comment.NoteID
	})
	if len(notes) > 0 {
		return notes
	}
	for _, note := range v.issue.Notes {
		if note.Marker != "" && !isReply(note) && note.ID != comment.Locked && (note.ID == comment.NoteID || comment.NoteID == "" && v.isByEarlierAccount(note)) {
			return []trackers.Note{note}
		}
	}
	return nil
}

// isByEarlierAccount reports whether the bot wrote a comment under another account.
// Anyone can paste a marker, so its author must also have made the writes that it records.
func (v *Visit) isByEarlierAccount(note trackers.Note) bool {
	m := markerOf(note)
	unproven := func(mark trackers.Mark) bool {
		return !slices.ContainsFunc(v.issue.Changes, func(c trackers.Change) bool {
			return sameValue(c.Mark, mark) && c.Added && !c.Opening && c.By.ID == note.Author.ID && !c.At.After(m.Ledger.Read)
		})
	}
	return len(m.Ledger.Own) > 0 && !slices.ContainsFunc(m.Ledger.Own, unproven)
}

// commentIsDue reports whether the comment must be posted or edited.
func (v *Visit) commentIsDue() bool {
	comment, written := v.state.comment, 0
	if own := v.ownNotes(); len(own) > 0 {
		m := markerOf(own[0])
		written = m.Revision
	}
	return !comment.NoComment && comment.Revision > max(written, comment.Posted)
}
