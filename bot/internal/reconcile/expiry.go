package reconcile

// Expired returns what is kept of a command after its retention. The text and the sender are dropped. The rest is
// enough for GatherCommands to recognise the comment, so that the command never runs again.
func (c Command) Expired() Command {
	expired := Command{ID: c.ID, OnPage: c.OnPage, At: c.At, After: c.After, Vote: c.Vote, Outcome: c.Outcome}
	// A command with one of these outcomes is read again if its comment's text differs from the stored text. The stored
	// text is dropped here, so it would always differ.
	if !c.OnPage && (c.Outcome == Refused || c.Outcome == Edited) {
		expired.Outcome = Ignored
	}
	return expired
}
