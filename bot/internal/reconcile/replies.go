package reconcile

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"pointbot/bot/internal/command"
	"pointbot/bot/internal/short"
	"pointbot/bot/internal/stored"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

// Reply is what a comment's commands are still owed: a thumb, and perhaps words.
// It is stored until it has been given.
type Reply struct {
	NoteID string
	// Marker goes into the reply's comment, and tells whether it has been posted.
	Marker string
	// Says are the actions that are answered in words.
	Says []command.Action
	// Waiting holds the reply back until the estimate that it is about is made.
	Waiting bool
	// Failed gets a thumb down. Reasons say why, with what to type between backticks.
	Failed  bool
	Reasons []string
	// Before is the estimate that was shown when the command came.
	Before points.Given
	Parts  []Part
}

func newReply(c Command) Reply {
	return Reply{NoteID: c.ID, Marker: stored.ReplyMarker(c.Stored())}
}

// refuse names the command too, if its comment has several.
func (r *Reply) refuse(line command.Command, reason string, several bool) {
	if several {
		typed := cmp.Or(line.Argument, string(line.Strategy), strings.TrimPrefix(string(line.Action), string(command.Estimate)))
		reason = "`" + strings.TrimSpace("/estimate "+strings.ReplaceAll(typed, "`", "")) + "` did not run. " + reason
	}
	r.Failed, r.Reasons = true, append(r.Reasons, reason)
}

// refuseOverLimit gives its reason once a minute, so that the bot cannot be made to flood an issue.
func (v *Visit) refuseOverLimit(r *Reply, reason string) {
	r.Failed, r.Says, r.Waiting = true, nil, false
	if told := &v.state.commands.LimitTold; v.now().Sub(*told) >= time.Minute {
		r.Reasons, *told = append(r.Reasons, reason), v.now()
	}
}

// waitingReplies calls change for each reply that waits for an estimate.
func (v *Visit) waitingReplies(change func(*Reply)) {
	for i := range v.state.commands.Replies {
		if r := &v.state.commands.Replies[i]; r.Waiting {
			change(r)
		}
	}
}

// fail turns the promise of some actions into a refusal.
func (r *Reply) fail(reason string, actions ...command.Action) {
	promised := len(r.Says)
	if r.Says = slices.DeleteFunc(r.Says, func(a command.Action) bool { return slices.Contains(actions, a) }); len(r.Says) < promised {
		r.Failed, r.Reasons = true, append(r.Reasons, reason)
	}
}

// releaseReplies is for when the visit has estimated all that it will.
func (v *Visit) releaseReplies() {
	latest := v.state.estimate.Latest
	v.waitingReplies(func(r *Reply) {
		switch r.Waiting = false; {
		case v.issue.Closed || latest == nil:
			r.fail("The issue was closed or came to be ignored, so it was not estimated.", command.Estimate, command.Explain, command.Split)
		case latest.Placeholder && latest.Failure.Transient:
			r.fail("There is no estimate yet: "+latest.Failure.Cause+". It follows when the model is back.", command.Estimate, command.Explain)
		case latest.Placeholder:
			r.fail("There is no estimate: "+latest.Failure.Cause+".", command.Estimate, command.Explain)
		}
	})
}

// words returns the reply's comment, which is empty if a thumb says it all.
func (v *Visit) words(r Reply, cited []Citation) trackers.Comment {
	comment := trackers.Comment{Marker: r.Marker}
	for _, reason := range r.Reasons {
		comment.Body = append(comment.Body, sentence(reason))
	}
	shown := v.state.estimate.Shown
	for _, action := range slices.Compact(slices.Clone(r.Says)) {
		switch {
		case action == command.Help:
			comment.Body = append(comment.Body, help(v.setting.Scale)...)
		case action == command.Split:
			comment.Body = append(comment.Body, parts(r.Parts, v.setting.Scale)...)
		case !shown.isReal():
		case action == command.Explain:
			comment.Body = append(comment.Body, explanation(shown, cited)...)
		case v.setting.Reacts:
		case v.numberIsHidden() && r.Before > 0:
			comment.Body = append(comment.Body, sentence("Estimated again. Reply `/estimate explain` to see the number."))
		case shown.Points == r.Before:
			comment.Body = append(comment.Body, paragraph(plain("Estimated again: still "+size(shown.Scale, shown.Points)+".")))
		}
	}
	return comment
}

func help(scale points.Scale) []trackers.Block {
	blocks := []trackers.Block{paragraph(plain("Commands start a line of a new comment:"))}
	for _, form := range command.Forms() {
		if form.Does != "" {
			blocks = append(blocks, item(sentence(form.Sentence(scale)).Spans...))
		}
	}
	return blocks
}

func parts(proposed []Part, scale points.Scale) []trackers.Block {
	if len(proposed) == 0 {
		return nil
	}
	blocks := []trackers.Block{paragraph(plain("It could be split into:"))}
	for _, part := range proposed {
		words := "not estimated"
		if part.Points > 0 {
			words = size(scale, part.Points)
		}
		blocks = append(blocks, item(plain(short.Text(part.Title, short.TitleLength)+" ("+words+")")))
	}
	return blocks
}
