package reconcile

import "pointbot/trackers"

func reply(kind Reply) []trackers.Block {
	var text string
	switch kind {
	case HelpReply:
		return help()
	case NotAllowedReply:
		text = "Only people who can edit this project's issues may set its points."
	case NoEstimateReply:
		text = "There is no estimate to accept yet."
	case TooManyReply:
		text = "Too many estimates were asked for within an hour. The next one follows later."
	case NoSplitReply:
		text = "The model could not propose a split."
	default:
		return nil
	}
	return []trackers.Block{paragraph(plain(text))}
}

func help() []trackers.Block {
	blocks := []trackers.Block{paragraph(plain("Commands start a line of a new comment:"))}
	for _, command := range [][2]string{
		{"/estimate", "estimates again."},
		{"/estimate cot", "does so with a strategy: zero-shot, few-shot-3, cot or rubric."},
		{"/estimate 5", "sets the team's points: 1, 2, 3, 5, 8, 13 or 21."},
		{"/estimate accept", "makes the bot's estimate the team's."},
		{"/estimate explain", "adds the factors, the reasoning and the distribution."},
		{"/estimate split", "proposes sub-items, each estimated."},
	} {
		blocks = append(blocks, item(code(command[0]), plain(" "+command[1])))
	}
	return blocks
}
