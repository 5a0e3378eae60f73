// Package command finds the slash command in a comment.
package command

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/markdown"
)

// Action is what a command asks for.
type Action string

// The actions.
const (
	Estimate Action = "estimate"
	Set      Action = "set"
	Accept   Action = "accept"
	Explain  Action = "explain"
	Split    Action = "split"
	Help     Action = "help"
)

// SetsPoints reports whether the action is for a project's editors only.
func (a Action) SetsPoints() bool { return a == Set || a == Accept }

// Command is one slash command.
type Command struct {
	Action   Action             `json:"action"`
	Points   points.Points      `json:"points,omitzero"`
	Strategy estimator.Strategy `json:"strategy,omitempty"`
	// Mention is the login that the command was addressed to, if any.
	Mention string `json:"mention,omitempty"`
}

// For reports whether the command is addressed to nobody, or to the bot.
func (c Command) For(logins ...string) bool {
	for _, login := range append(logins, "", "pointbot") {
		if strings.EqualFold(c.Mention, login) {
			return true
		}
	}
	return false
}

var commandLine = regexp.MustCompile(`(?i)^[\s\p{Zs}]*(?:@([^/@]{1,80}?)[:,]?[\s\p{Zs}]+)?/(?:re-?)?estimate(?:[\s\p{Zs}]+(.*))?$`)

// Parse returns the first command that starts a line of a Markdown comment.
// Quotes, lists, code and HTML hold none.
func Parse(comment string) (Command, bool) {
	if !strings.Contains(strings.ToLower(comment), "estimate") {
		return Command{}, false
	}
	// A login may hold spaces, so only the caller can tell a mention of the bot
	// from a sentence that starts with someone else's.
	var addressed Command
	document := markdown.Parse(comment)
	for block := document.Root.FirstChild(); block != nil; block = block.NextSibling() {
		for _, line := range plainLines(block, document.Source) {
			if match := commandLine.FindStringSubmatch(line); match != nil {
				command := withArgument(strings.ToLower(strings.TrimSpace(match[2])))
				if command.Mention = match[1]; command.For() {
					return command, true
				}
				addressed = cmp.Or(addressed, command)
			}
		}
	}
	return addressed, addressed != Command{}
}

// plainLines returns the lines of a paragraph that start outside any code
// span or HTML comment, which may have begun on an earlier line.
func plainLines(block ast.Node, source []byte) []string {
	// A paragraph above a line of dashes, such as a mail's signature, is a heading.
	if block.Kind() != ast.KindParagraph && block.Kind() != ast.KindHeading {
		return nil
	}
	plainAt := map[int]bool{}
	for inline := block.FirstChild(); inline != nil; inline = inline.NextSibling() {
		if text, ok := inline.(*ast.Text); ok {
			plainAt[text.Segment.Start] = true
		}
	}
	var lines []string
	for i := range block.Lines().Len() {
		line := block.Lines().At(i)
		line = line.TrimLeftSpace(source)
		if plainAt[line.Start] && startsLine(source, line.Start) {
			lines = append(lines, strings.TrimSpace(string(line.Value(source))))
		}
	}
	return lines
}

func startsLine(source []byte, at int) bool {
	for at > 0 && (source[at-1] == ' ' || source[at-1] == '\t') {
		at--
	}
	return at == 0 || source[at-1] == '\n'
}

func withArgument(argument string) Command {
	switch action := Action(argument); action {
	case Accept, Explain, Split:
		return Command{Action: action}
	default:
	}
	var strategy estimator.Strategy
	if strategy.UnmarshalText([]byte(argument)) == nil {
		return Command{Action: Estimate, Strategy: strategy}
	}
	if n, err := strconv.Atoi(argument); err == nil {
		if given, err := points.New(n); err == nil && given.String() == argument {
			return Command{Action: Set, Points: given}
		}
	}
	return Command{Action: Help}
}
