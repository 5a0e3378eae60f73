package reconcile

import (
	"slices"

	"pointbot/trackers"
)

// choice is points that the bot must not replace, because a person chose them or may have.
type choice struct {
	Mark   trackers.Mark
	Source source
	// Unwritten says that the issue does not show the points yet, because they came by a command or because one of
	// the bot's writes displaced them.
	Unwritten bool
	// By names who set the points, if no comment or change on the issue shows that.
	By string
}

// source says how a choice was made. The values are stored.
type source string

const (
	byHand    source = "hand"
	byCommand source = "command"
	// atOpening points were on the issue when it was opened.
	atOpening source = "opening"
	// inDoubt points were set by one of the bot's accounts at a time of which the bot has no record. They may be a
	// person's, so they stay. They may be the bot's guess, so they teach nothing.
	inDoubt source = "doubt"
)

// choice returns the team's points on the issue, and whether it has any.
func (s State) choice(r Reading) (choice, bool) {
	if s.ledger.Team != nil {
		return *s.ledger.Team, true
	}
	// The issue may have a person's points although ledger.Team is nil. Its list of changes may not show them being
	// added, as in a migrated repository. Or a person set two values and removed the later one, which is the only one
	// that the ledger keeps.
	for _, mark := range marksOf(r.Issue) {
		if mark.Slot.HoldsPoints() && !s.ledger.owns(mark) {
			return choice{Mark: mark, Source: sourceOf(mark, r)}, true
		}
	}
	return choice{}, false
}

// HasTeamsPoints reports whether the issue has points that the bot must not replace.
func (s State) HasTeamsPoints(r Reading) bool {
	_, chosen := s.choice(r)
	return chosen
}

// sourceOf works out how a mark came onto the issue, from the last change of that mark.
func sourceOf(mark trackers.Mark, r Reading) source {
	change, _ := lastChange(r.Issue, mark)
	switch {
	case change.Opening:
		return atOpening
	case r.bot.made(change):
		return inDoubt
	default:
		return byHand
	}
}

// marksOf returns the marks on an issue. An issue and its changes are read with two requests, so it leaves out a
// mark that the changes show was removed between them.
func marksOf(issue trackers.Issue) []trackers.Mark {
	return slices.DeleteFunc(slices.Clone(issue.Marks), func(mark trackers.Mark) bool {
		change, found := lastChange(issue, mark)
		return found && !change.Added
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
