package reconcile

import (
	"slices"
	"time"

	"pointbot/trackers"
)

// Ledger knows whose the marks on an issue are. It reads each of the issue's
// changes once, in order, and holds them against the intents that were stored
// before each write: the account alone proves nothing, since a person may
// share it.
type Ledger struct {
	// Read and ReadThen place the last change that was read: its time, and
	// how many changes have that time.
	Read     time.Time `json:"read,omitzero"`
	ReadThen int       `json:"read_then,omitempty"`
	// Adding and Removing are intents that no change has answered yet.
	Adding   []trackers.Mark `json:"adding,omitempty"`
	Removing []trackers.Mark `json:"removing,omitempty"`
	// Own are the marks that the bot wrote.
	Own []trackers.Mark `json:"own,omitempty"`
	// Off holds the slots that a person emptied, and when.
	Off map[trackers.Slot]time.Time `json:"off,omitempty"`
	// Team is the latest choice of points by a person, while it stands.
	Team *Choice `json:"team,omitempty"`
	// Changed is when a person last set or removed points.
	Changed time.Time `json:"changed,omitzero"`
}

// Choice is points that are not the bot's to change.
type Choice struct {
	Mark   trackers.Mark `json:"mark"`
	Source Source        `json:"source"`
	// Unwritten says that the issue lacks the choice, because it came by a
	// command or because a write of the bot's displaced it.
	Unwritten bool `json:"unwritten,omitempty"`
}

// Source is where a Choice came from.
type Source string

// The sources.
const (
	ByHand    Source = "hand"
	ByCommand Source = "command"
	// AtOpening points may come from a template, so they teach only if the
	// issue's author can edit issues.
	AtOpening Source = "opening"
	// InDoubt points were set by the bot's account at a time of which it has
	// no record. They stay, and teach nothing.
	InDoubt Source = "doubt"
)

// read accounts for the changes that are new since the last call.
func (l *Ledger) read(changes []trackers.Change, self trackers.User, doubtSelf bool) {
	since, skip := l.Read, l.ReadThen
	// Another account's change of a mark voids the intents for it, but only after this
	// reading: the bot's write may have landed later, and be further down.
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
		bySelf := change.By.ID == self.ID && !change.Opening
		switch {
		case !bySelf:
			l.byPerson(change, false)
			overtaken = append(overtaken, change.Mark)
		case !l.answersIntent(change):
			l.byPerson(change, doubtSelf)
			l.Adding, l.Removing = without(l.Adding, change.Mark), without(l.Removing, change.Mark)
		}
	}
	l.Withdraw(overtaken, overtaken)
}

// answersIntent accounts for a change if one of the bot's writes explains it.
func (l *Ledger) answersIntent(change trackers.Change) bool {
	mark := change.Mark
	if change.Added {
		if !slices.Contains(l.Adding, mark) {
			return false
		}
		l.Adding, l.Own = without(l.Adding, mark), append(without(l.Own, mark), mark)
		return true
	}
	evicted := slices.ContainsFunc(l.Adding, func(added trackers.Mark) bool { return added.Slot == mark.Slot && added != mark })
	if !evicted && !slices.Contains(l.Removing, mark) {
		return false
	}
	l.Removing, l.Own = without(l.Removing, mark), without(l.Own, mark)
	if l.Team != nil && l.Team.Mark == mark {
		l.Team = &Choice{Mark: mark, Source: l.Team.Source, Unwritten: true}
	}
	return true
}

func (l *Ledger) byPerson(change trackers.Change, inDoubt bool) {
	mark := change.Mark
	l.Own = without(l.Own, mark)
	if !change.Added && !inDoubt {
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
		if l.Team != nil && l.Team.Source == ByCommand {
			l.Team = &Choice{Mark: l.Team.Mark, Source: ByCommand, Unwritten: true}
		}
		return
	}
	l.Changed = change.At
	switch {
	case inDoubt && change.Added:
		l.Team = &Choice{Mark: mark, Source: InDoubt}
	case change.Opening:
		l.Team = &Choice{Mark: mark, Source: AtOpening}
	case change.Added:
		l.Team = &Choice{Mark: mark, Source: ByHand}
	case l.Team != nil && l.Team.Mark == mark:
		l.Team = nil
	}
}

// owns reports whether a mark on the issue is one that the bot wrote.
func (l *Ledger) owns(mark trackers.Mark) bool {
	return slices.Contains(l.Own, mark) || slices.Contains(l.Adding, mark)
}

// Intend records writes before they are made.
func (l *Ledger) Intend(add, remove []trackers.Mark) {
	l.Adding = append(without(l.Adding, add...), add...)
	l.Removing = append(without(l.Removing, remove...), remove...)
}

// Withdraw forgets intents, such as those that the tracker refused.
func (l *Ledger) Withdraw(add, remove []trackers.Mark) {
	l.Adding, l.Removing = without(l.Adding, add...), without(l.Removing, remove...)
}

// Choice returns the team's points on an issue, if it has any.
func (l *Ledger) Choice(issue trackers.Issue) (Choice, bool) {
	if l.Team != nil {
		return *l.Team, true
	}
	// Points may have no change to their name, as in a migrated repository, or
	// be an earlier choice that a later one no longer covers.
	for _, mark := range marksOf(issue) {
		if mark.Slot.HoldsPoints() && !l.owns(mark) {
			choice := Choice{Mark: mark, Source: ByHand}
			if change, ok := lastChange(issue, mark); ok && change.Opening {
				choice.Source = AtOpening
			}
			return choice, true
		}
	}
	return Choice{}, false
}

// marksOf leaves out the marks that went between the reading of an issue and
// the reading of its changes.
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

func without(marks []trackers.Mark, gone ...trackers.Mark) []trackers.Mark {
	return slices.DeleteFunc(slices.Clone(marks), func(mark trackers.Mark) bool { return slices.Contains(gone, mark) })
}
