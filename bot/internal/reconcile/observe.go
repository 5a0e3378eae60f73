package reconcile

import (
	"slices"

	"pointbot/bot/policy"
)

// observe brings the state up to date with a fresh reading of the issue.
func (v *Visit) observe() {
	s := &v.state
	recovered := v.findComment()
	v.bot = v.botAccounts(recovered)
	s.estimate.Known = true
	s.estimate.Revealed = s.estimate.Revealed || v.shown

	v.issue = s.ledger.followRenames(v.issue, v.bot)
	before, changed := s.ledger.teamsValue(), s.ledger.Changed
	s.ledger.read(v.issue.Changes, v.bot)
	s.ledger.listLabels(v.issue)

	shown := s.estimate.Shown != nil
	// A person's change of the points may end the bot's labels, even where it writes only on request.
	if s.ledger.Team != nil && s.ledger.Team.Unwritten || shown && !changed.Equal(s.ledger.Changed) && v.setting.Mode != policy.Suggest {
		s.comment.MarksDue = true
	}
	if before != s.ledger.teamsValue() {
		s.estimate.rescore(s.ledger.Team != nil)
		if shown && v.setting.writesUnasked() {
			s.comment.Revision++
		}
	}
}

// findComment notes which comment is the bot's, or that a person removed it. It
// reports whether the comment's marker was newer than the state, and replaced it.
func (v *Visit) findComment() (recovered bool) {
	comment, own := &v.state.comment, v.ownNotes()
	if len(own) == 0 {
		comment.NoteID, comment.NoComment = "", comment.NoComment || comment.NoteID != ""
		return false
	}
	comment.NoteID = own[0].ID
	m := markerOf(own[0])
	if recovered = m.Revision > comment.Revision; recovered {
		v.state.recoverFrom(m)
	}
	return recovered
}

// botAccounts returns the accounts that may have written to the issue as the bot.
// The bot leaves its other labels beside its points. So on an issue of which
// there is no record, whoever added those may be the bot, and an account of the
// bot's that added none was in a person's hands.
func (v *Visit) botAccounts(recovered bool) accounts {
	bot := accounts{all: []string{v.setting.Self.ID}}
	if own := v.ownNotes(); len(own) > 0 {
		bot.all = append(bot.all, own[0].Author.ID)
	}
	if v.state.estimate.Known {
		return bot
	}
	if recovered || !v.setting.leavesLabels() {
		bot.unrecorded = slices.Clone(bot.all)
	}
	for _, change := range v.issue.Changes {
		if !recovered && change.Added && !change.Opening && !change.Mark.Slot.HoldsPoints() {
			bot.all, bot.unrecorded = append(bot.all, change.By.ID), append(bot.unrecorded, change.By.ID)
		}
	}
	return bot
}

func (v *Visit) choice() (choice, bool) { return v.state.ledger.choiceOn(v.issue, v.bot) }
