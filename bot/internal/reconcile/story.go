package reconcile

import (
	"regexp"
	"slices"
	"strings"

	"pointbot/bot/internal/command"
	"pointbot/bot/internal/short"
	"pointbot/estimator/story"
	"pointbot/trackers"
)

const (
	// mostAnswers comments may join a story, with answerLength characters in all.
	mostAnswers  = 5
	answerLength = 2000
)

// story returns what is estimated: the issue's text, and the answers to the bot's question.
func (v *Visit) story() story.Story {
	parsed, _ := story.Parse(v.issue.Title, v.issue.Body)
	var answers []string
	for _, note := range v.issue.Notes {
		if slices.Contains(v.state.estimate.Answers, note.ID) && isPlainComment(note) {
			answers = append(answers, strings.TrimSpace(quotedLine.ReplaceAllString(note.Body, "")))
		}
	}
	if len(answers) > 0 {
		parsed.Description = strings.TrimSpace(parsed.Description + "\n\n" + short.Text(strings.Join(answers, "\n\n"), answerLength))
	}
	return parsed
}

// quotedLine is mostly the bot's own question, in a quoted reply.
var quotedLine = regexp.MustCompile(`(?m)^ {0,3}>.*$`)

func isPlainComment(note trackers.Note) bool {
	return note.Marker == "" && !note.Restricted && len(command.Parse(note.Body)) == 0
}

// possibleAnswers returns the comments that join the story if their authors have the right.
func (v *Visit) possibleAnswers() []trackers.Note {
	shown, own := v.state.estimate.Shown, v.ownNotes()
	if _, chosen := v.choice(); chosen || shown == nil || shown.Question == "" || len(own) == 0 || v.issue.Closed {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(v.issue.Notes), func(note trackers.Note) bool {
		return !note.Created.After(own[0].Created) || slices.Contains(v.state.estimate.Answers, note.ID) || !isPlainComment(note)
	})
}

// takeAnswers adds the new answers to the story. The issue's author gave the
// story, and so may add to it. On-request mode shows the estimate that follows.
func (v *Visit) takeAnswers() {
	answers := &v.state.estimate.Answers
	*answers = slices.DeleteFunc(*answers, func(id string) bool {
		return !slices.ContainsFunc(v.issue.Notes, func(note trackers.Note) bool { return note.ID == id })
	})
	for _, note := range v.possibleAnswers() {
		if len(*answers) < mostAnswers && (note.Author.ID == v.issue.Author.ID || v.editors[note.Author.ID]) {
			*answers = append(*answers, note.ID)
			if !v.setting.writesUnasked() && v.state.commands.Request == nil {
				v.state.commands.Request = &request{By: note.Author}
			}
		}
	}
}

// templateLine is what a template leaves when nobody fills it in, in any language:
// a heading, a bold or bare label, a rule, an empty list item, or a hint in brackets.
var templateLine = regexp.MustCompile(`(?m)^\s*(?:#+ .*|\*\*[^*]+\*\*:?|[^:：\n]{1,40}[:：]|[-*_=.…\s]+|(?:[-*+]|\d+[.)])\s*(?:\[[ xX]\])?\s*[.…]*|\[[^\]]*\]|<[^>]*>)\s*$`)

// isThin reports whether a story has nothing but its title.
func isThin(s story.Story) bool {
	return strings.TrimSpace(templateLine.ReplaceAllString(s.Description+"\n"+s.AcceptanceCriteria, "")) == ""
}
