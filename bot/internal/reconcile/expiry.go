package reconcile

// Expired returns what is kept of a command that has had its outcome for long. That is neither what was typed nor by
// whom, but it is enough for GatherCommands to know the comment, so that the command never runs again.
func (c Command) Expired() Command {
	expired := Command{ID: c.ID, OnPage: c.OnPage, At: c.At, After: c.After, Vote: c.Vote, Outcome: c.Outcome}
	// These two outcomes give way to another text of the comment, and any text differs from none.
	if !c.OnPage && (c.Outcome == Refused || c.Outcome == Edited) {
		expired.Outcome = Ignored
	}
	return expired
}
