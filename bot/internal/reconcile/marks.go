package reconcile

import (
	"slices"

	"pointbot/trackers"
)

// This file holds the transitions around a write of labels or fields. plan.go decides what to write.

// Writes are marks to add and marks to remove.
type Writes struct {
	Add, Remove []trackers.Mark
}

func (w Writes) isEmpty() bool { return len(w.Add) == 0 && len(w.Remove) == 0 }

// except returns the writes without those of the marks that meet a condition.
func (w Writes) except(unwanted func(trackers.Mark) bool) Writes {
	return Writes{
		Add:    slices.DeleteFunc(slices.Clone(w.Add), unwanted),
		Remove: slices.DeleteFunc(slices.Clone(w.Remove), unwanted),
	}
}

// batches separates the writes to fields from those to labels, because a tracker takes them in separate calls.
func (w Writes) batches() []Writes {
	fields := w.except(func(mark trackers.Mark) bool { return !mark.Slot.IsField() })
	labels := w.except(func(mark trackers.Mark) bool { return mark.Slot.IsField() })
	return slices.DeleteFunc([]Writes{fields, labels}, Writes.isEmpty)
}

// Intend records that the bot is about to make some writes. The state must be saved before they are made. Otherwise, if
// the process were killed after a write, the next visit would take it for a person's.
func (s State) Intend(writes Writes) State {
	s = s.clone()
	s.ledger.Adding = append(without(s.ledger.Adding, writes.Add...), writes.Add...)
	s.ledger.Removing = append(without(s.ledger.Removing, writes.Remove...), writes.Remove...)
	return s
}

// WritesRefused records that the tracker refused some writes, and drops their intents. The comment will give the
// advice, unless it already has some.
func (s State) WritesRefused(writes Writes, advice string) State {
	s = s.clone()
	s.ledger.Adding = without(s.ledger.Adding, writes.Add...)
	s.ledger.Removing = without(s.ledger.Removing, writes.Remove...)
	if s.comment.Advice == "" {
		s.comment.Advice = advice
		s.comment.Revision++
	}
	return s
}

// Advice returns what the comment says about a refused write, or "".
func (s State) Advice() string { return s.comment.Advice }

// MarksWritten records that the visit has written all the marks that it can.
func (s State) MarksWritten() State {
	s = s.clone()
	s.comment.MarksDue = false
	s.comment.Display.Asked = false
	s.ledger.Removing = nil
	if s.ledger.Team != nil {
		s.ledger.Team.Unwritten = false
	}
	return s
}

// Mute drops all that waits to be written. Shadow mode ends each visit with it, so that a later change of the mode
// writes nothing old.
func (s State) Mute() State {
	s = s.MarksWritten()
	// A command that waits for the model stays, so that its estimate is still made.
	s.commands.Replies = slices.DeleteFunc(s.commands.Replies, Reply.isReady)
	if len(s.commands.Replies) == 0 {
		s.commands.Request = nil
	}
	s.comment.Posted = s.comment.Revision
	// A retraction that has begun may need the write that was just dropped, so it must begin again.
	for _, id := range s.quotes.with(QuoteRetracting) {
		s.quotes[id] = QuoteForbidden
	}
	return s
}
