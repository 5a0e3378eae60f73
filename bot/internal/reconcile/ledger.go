package reconcile

import (
	"slices"
	"time"

	"pointbot/trackers"
)

// ledger knows whether each mark on an issue is the bot's or a person's. A mark is a label or a field's value.
//
// The account that made a change proves nothing, because the bot may share its account with a person. So the bot
// stores each write as an intent before it makes it. The ledger reads each of the changes once, in order,
// and a change that matches no intent is a person's.
type ledger struct {
	// Read is the time of the last change that was read, and ReadThen is how many changes with that time were read.
	Read     time.Time
	ReadThen int
	// Adding and Removing are the intents that no change has confirmed yet.
	Adding   []trackers.Mark
	Removing []trackers.Mark
	// Own are the marks that the bot wrote.
	Own []trackers.Mark
	// Off holds the slots from which a person removed a mark, with the time of the removal. The bot puts no estimate
	// into those slots until someone sends "/estimate".
	Off map[trackers.Slot]time.Time
	// Team is the points that a person chose last. It is nil if there are none, or they were removed.
	Team *choice
	// Changed is when a person last set or removed points.
	Changed time.Time
	// Labels holds the marks of Own and Team by their labels' ids, so that they can be found after a rename.
	Labels map[string]trackers.Mark
}

// accounts are the ids of the accounts that the bot has, or once had.
type accounts struct {
	all []string
	// unrecorded are those of them that may have written to this issue as the bot although the state has no intent for
	// it, as after a lost database. Points that they set are in doubt.
	unrecorded []string
}

// made reports whether one of the accounts made a change after the issue was opened.
func (a accounts) made(change trackers.Change) bool {
	return !change.Opening && slices.Contains(a.all, change.By.ID)
}

// read updates the ledger with the changes that are new since the last call, and decides for each whether it is the
// bot's or a person's.
func (l *ledger) read(changes []trackers.Change, bot accounts) {
	var changedByOthers []trackers.Mark
	for _, change := range l.takeUnread(changes) {
		switch {
		case !bot.made(change):
			l.readPersonsChange(change, byHand)
			changedByOthers = append(changedByOthers, change.Mark)
		case l.isIntended(change):
			l.readOwnChange(change)
		case slices.Contains(bot.unrecorded, change.By.ID):
			l.readPersonsChange(change, inDoubt)
			l.dropIntents(change.Mark)
		default:
			l.readPersonsChange(change, byHand)
			l.dropIntents(change.Mark)
		}
	}
	// Another account's change of a mark cancels the bot's intents for it. That waits until here, because the bot's
	// write may have come after that change, and must still find its intent.
	l.dropIntents(changedByOthers...)
}

// takeUnread returns the changes that have not been read, and counts them as read.
func (l *ledger) takeUnread(changes []trackers.Change) []trackers.Change {
	since := l.Read
	toSkip := l.ReadThen
	var unread []trackers.Change
	for _, change := range changes {
		if change.At.Before(since) {
			continue
		}
		if change.At.Equal(since) && toSkip > 0 {
			toSkip--
			continue
		}
		if change.At.After(l.Read) {
			l.Read = change.At
			l.ReadThen = 0
		}
		l.ReadThen++
		unread = append(unread, change)
	}
	return unread
}

// isIntended reports whether one of the bot's intents explains a change. The label may have been renamed since the
// write, so only the slot and the value are compared.
func (l *ledger) isIntended(change trackers.Change) bool {
	if change.Added {
		return slices.ContainsFunc(l.Adding, hasValueOf(change.Mark))
	}
	// A slot holds one value, so the tracker removes the old one when the bot adds another.
	replaces := func(added trackers.Mark) bool { return added.Slot == change.Mark.Slot && added != change.Mark }
	return slices.ContainsFunc(l.Removing, hasValueOf(change.Mark)) || slices.ContainsFunc(l.Adding, replaces)
}

// readOwnChange records a change that matches an intent of the bot's, and drops the intent to make that change.
func (l *ledger) readOwnChange(change trackers.Change) {
	mark := change.Mark
	l.Own = without(l.Own, mark)
	if change.Added {
		l.Adding = slices.DeleteFunc(l.Adding, hasValueOf(mark))
		l.Own = append(l.Own, mark)
		return
	}
	l.Removing = slices.DeleteFunc(l.Removing, hasValueOf(mark))
	if l.isTeams(mark) {
		l.Team.Unwritten = true // The bot's write displaced a person's points, which must be put back.
	}
}

// readPersonsChange records a change that the bot does not know as its own. from is byHand or inDoubt.
func (l *ledger) readPersonsChange(change trackers.Change, from source) {
	mark := change.Mark
	l.Own = without(l.Own, mark)
	if !change.Added && from != inDoubt {
		if l.Off == nil {
			l.Off = map[trackers.Slot]time.Time{}
		}
		l.Off[mark.Slot] = change.At
	}
	if !mark.Slot.HoldsPoints() {
		return
	}
	// This change is older than a command that has already set the points, so the command's points stand. The change
	// may have taken them off the issue, so they are marked to be written again.
	if change.At.Before(l.Changed) {
		if l.Team != nil && l.Team.Source == byCommand {
			l.Team.Unwritten = true
		}
		return
	}
	l.Changed = change.At
	switch {
	case change.Opening:
		l.Team = &choice{Mark: mark, Source: atOpening}
	case change.Added:
		l.Team = &choice{Mark: mark, Source: from}
	case l.isTeams(mark):
		l.Team = nil
	}
}

// owns reports whether a mark on the issue is one that the bot wrote.
func (l *ledger) owns(mark trackers.Mark) bool {
	return slices.Contains(l.Own, mark) || slices.Contains(l.Adding, mark)
}

// isTeams reports whether a mark is the one that a person chose last.
func (l *ledger) isTeams(mark trackers.Mark) bool { return l.Team != nil && l.Team.Mark == mark }

// teamsValue returns the value that a person chose last, or "".
func (l *ledger) teamsValue() string {
	if l.Team == nil {
		return ""
	}
	return l.Team.Mark.Value
}

// dropIntents forgets the intents to add or to remove some marks.
func (l *ledger) dropIntents(marks ...trackers.Mark) {
	l.Adding = without(l.Adding, marks...)
	l.Removing = without(l.Removing, marks...)
}

// hasValueOf returns a test for the marks that have the slot and the value of one, under any label.
func hasValueOf(mark trackers.Mark) func(trackers.Mark) bool {
	return func(other trackers.Mark) bool { return sameValue(mark, other) }
}

func sameValue(a, b trackers.Mark) bool { return a.Slot == b.Slot && a.Value == b.Value }

func without(marks []trackers.Mark, unwanted ...trackers.Mark) []trackers.Mark {
	isUnwanted := func(mark trackers.Mark) bool { return slices.Contains(unwanted, mark) }
	return slices.DeleteFunc(slices.Clone(marks), isUnwanted)
}
