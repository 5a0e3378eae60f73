package reconcile

import (
	"slices"
	"time"

	"pointbot/trackers"
)

// ledger knows whose the marks on an issue are. It reads each of the issue's
// changes once, in order, and compares them with the writes that the bot stored
// as intended. The account alone proves nothing, since a person may share it.
type ledger struct {
	// Read and ReadThen place the last change that was read: its time, and
	// how many changes have that time.
	Read     time.Time
	ReadThen int
	// Adding and Removing are intended writes that no change has confirmed yet.
	Adding   []trackers.Mark
	Removing []trackers.Mark
	// Own are the marks that the bot wrote.
	Own []trackers.Mark
	// Off holds the slots that a person emptied, and when.
	Off map[trackers.Slot]time.Time
	// Team is the latest choice of points by a person, while it stands.
	Team *choice
	// Changed is when a person last set or removed points.
	Changed time.Time
	// Labels holds, by the label's id, how the marks of Own and Team last read.
	Labels map[string]trackers.Mark
}

// choice is points that are not the bot's to change.
type choice struct {
	Mark   trackers.Mark
	Source source
	// Unwritten says that the issue lacks the choice, because it came by a
	// command or because a write of the bot's displaced it.
	Unwritten bool
	// By names who set the points, where no comment or change on the issue shows it.
	By string
}

// source is where a choice came from.
type source string

const (
	byHand    source = "hand"
	byCommand source = "command"
	// atOpening points may come from a template, so they teach only if the
	// issue's author can edit issues.
	atOpening source = "opening"
	// inDoubt points were set by an account of the bot's at a time of which it
	// has no record. They stay, and teach nothing.
	inDoubt source = "doubt"
)

// accounts are the ids of the accounts that the bot has, or once had.
type accounts struct {
	all []string
	// unrecorded are those of them whose writes to this issue the bot may have forgotten.
	unrecorded []string
}

func (a accounts) made(change trackers.Change) bool {
	return !change.Opening && slices.Contains(a.all, change.By.ID)
}

// read accounts for the changes that are new since the last call.
func (l *ledger) read(changes []trackers.Change, bot accounts) {
	since, skip := l.Read, l.ReadThen
	// Another account's change of a mark cancels the intended writes of it, but only
	// after this loop: the bot's write may have landed later, and be further down.
	var overtaken []trackers.Mark
	for _, change := range changes {
		if change.At.Before(since) {
			continue
		}
		if change.At.Equal(since) && skip > 0 {
			skip--
			continue
		}
		if change.At.After(l.Read) {
			l.Read, l.ReadThen = change.At, 0
		}
		l.ReadThen++
		switch {
		case !bot.made(change):
			l.byPerson(change, false)
			overtaken = append(overtaken, change.Mark)
		case !l.confirmsWrite(change):
			l.byPerson(change, slices.Contains(bot.unrecorded, change.By.ID))
			l.Adding, l.Removing = without(l.Adding, change.Mark), without(l.Removing, change.Mark)
		}
	}
	l.withdraw(Writes{overtaken, overtaken})
}

// confirmsWrite accounts for a change if one of the bot's writes explains it.
// The label may have been renamed since the write, so only the value is compared.
func (l *ledger) confirmsWrite(change trackers.Change) bool {
	mark := change.Mark
	same := func(other trackers.Mark) bool { return sameValue(mark, other) }
	if change.Added {
		if !slices.ContainsFunc(l.Adding, same) {
			return false
		}
		l.Adding, l.Own = slices.DeleteFunc(slices.Clone(l.Adding), same), append(without(l.Own, mark), mark)
		return true
	}
	evicted := slices.ContainsFunc(l.Adding, func(added trackers.Mark) bool { return added.Slot == mark.Slot && added != mark })
	if !evicted && !slices.ContainsFunc(l.Removing, same) {
		return false
	}
	l.Removing, l.Own = slices.DeleteFunc(slices.Clone(l.Removing), same), without(l.Own, mark)
	if l.Team != nil && l.Team.Mark == mark {
		l.Team.Unwritten = true
	}
	return true
}

func (l *ledger) byPerson(change trackers.Change, doubtful bool) {
	mark := change.Mark
	l.Own = without(l.Own, mark)
	if !change.Added && !doubtful {
		if l.Off == nil {
			l.Off = map[trackers.Slot]time.Time{}
		}
		l.Off[mark.Slot] = change.At
	}
	if !mark.Slot.HoldsPoints() {
		return
	}
	// A change that is read after a later command is superseded by it, and may
	// have displaced its points.
	if change.At.Before(l.Changed) {
		if l.Team != nil && l.Team.Source == byCommand {
			l.Team.Unwritten = true
		}
		return
	}
	l.Changed = change.At
	switch {
	case doubtful && change.Added:
		l.Team = &choice{Mark: mark, Source: inDoubt}
	case change.Opening:
		l.Team = &choice{Mark: mark, Source: atOpening}
	case change.Added:
		l.Team = &choice{Mark: mark, Source: byHand}
	case l.Team != nil && l.Team.Mark == mark:
		l.Team = nil
	}
}

// owns reports whether a mark on the issue is one that the bot wrote.
func (l *ledger) owns(mark trackers.Mark) bool {
	return slices.Contains(l.Own, mark) || slices.Contains(l.Adding, mark)
}

// intend records writes before they are made.
func (l *ledger) intend(writes Writes) {
	l.Adding = append(without(l.Adding, writes.Add...), writes.Add...)
	l.Removing = append(without(l.Removing, writes.Remove...), writes.Remove...)
}

// withdraw forgets intended writes, such as those that the tracker refused.
func (l *ledger) withdraw(writes Writes) {
	l.Adding, l.Removing = without(l.Adding, writes.Add...), without(l.Removing, writes.Remove...)
}

// choose makes points the team's, by a command.
func (l *ledger) choose(mark trackers.Mark, at time.Time, by string) {
	l.Team, l.Changed = &choice{Mark: mark, Source: byCommand, Unwritten: true, By: by}, at
}

// settle records that the issue shows what it should.
func (l *ledger) settle() {
	if l.Removing = nil; l.Team != nil {
		l.Team.Unwritten = false
	}
}

// teamsValue returns the value of the latest choice, or "".
func (l *ledger) teamsValue() string {
	if l.Team == nil {
		return ""
	}
	return l.Team.Mark.Value
}

// choiceOn returns the team's points on an issue, if it has any.
func (l *ledger) choiceOn(issue trackers.Issue, bot accounts) (choice, bool) {
	if l.Team != nil {
		return *l.Team, true
	}
	// Points may have no change that adds them, as in a migrated repository. Or they
	// are an earlier choice, and the later one has been removed.
	for _, mark := range marksOf(issue) {
		if !mark.Slot.HoldsPoints() || l.owns(mark) {
			continue
		}
		switch change, _ := lastChange(issue, mark); {
		case change.Opening:
			return choice{Mark: mark, Source: atOpening}, true
		case bot.made(change):
			return choice{Mark: mark, Source: inDoubt}, true
		default:
			return choice{Mark: mark, Source: byHand}, true
		}
	}
	return choice{}, false
}

// marksOf leaves out the marks that were removed between the request for an
// issue and the request for its changes.
func marksOf(issue trackers.Issue) []trackers.Mark {
	return slices.DeleteFunc(slices.Clone(issue.Marks), func(mark trackers.Mark) bool {
		change, ok := lastChange(issue, mark)
		return ok && !change.Added
	})
}

func lastChange(issue trackers.Issue, mark trackers.Mark) (trackers.Change, bool) {
	for _, change := range slices.Backward(issue.Changes) {
		if change.Mark == mark {
			return change, true
		}
	}
	return trackers.Change{}, false
}

func sameValue(a, b trackers.Mark) bool { return a.Slot == b.Slot && a.Value == b.Value }

func without(marks []trackers.Mark, gone ...trackers.Mark) []trackers.Mark {
	return slices.DeleteFunc(slices.Clone(marks), func(mark trackers.Mark) bool { return slices.Contains(gone, mark) })
}
