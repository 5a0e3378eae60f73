// Package command finds the slash commands in a comment.
package command

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"pointbot/estimator"
	"pointbot/estimator/points"
)

// Action is what a command asks for.
type Action string

// The actions.
const (
	Estimate Action = "estimate"
	// Set is any argument that is no other action. Only the team's scale tells whether it is points.
	Set     Action = "set"
	Accept  Action = "accept"
	Explain Action = "explain"
	Split   Action = "split"
	Help    Action = "help"
	// Mistyped is a near miss of "/estimate" itself.
	Mistyped Action = "mistyped"
)

// SetsPoints reports whether the action is for a project's editors only.
func (a Action) SetsPoints() bool { return a == Set || a == Accept }

// Command is one slash command. It is stored as JSON.
type Command struct {
	Action Action `json:"action"`
	// Argument is the start of what followed, for Set and Mistyped.
	Argument string `json:"argument,omitempty"`
	// Points take the place of Argument where they are known already.
	Points   points.Given       `json:"points,omitzero"`
	Strategy estimator.Strategy `json:"strategy,omitempty"`
	// Mention is the login that the command was addressed to, if any.
	Mention string `json:"mention,omitempty"`
}

// For reports whether the command is addressed to nobody, or to the bot.
func (c Command) For(logins ...string) bool {
	return slices.ContainsFunc(append(logins, "", "pointbot"), func(login string) bool { return strings.EqualFold(c.Mention, login) })
}

const (
	// mostCommands are taken from one comment.
	mostCommands = 10
	// keptWords of an argument tell points from a time or a choice. A reason is not stored.
	keptWords = 4
)

var commandLine = regexp.MustCompile(`(?i)^[\s\p{Zs}]*(?:@([^/@]{1,80}?)[:,]?[\s\p{Zs}]+)?/(?:re-?)?([a-z]{6,10})(?:[.!]?$|[:=][\s\p{Zs}]*(.*)$|[\s\p{Zs}]+(.*)$|(\d.*)$)`)

// Parse returns the commands that start a line of a Markdown comment. Quotes,
// lists, code blocks and HTML hold none. A login may hold spaces, so only the
// caller can tell a mention of the bot from a sentence that starts with
// someone else's.
func Parse(comment string) (commands []Command) {
	if !strings.Contains(comment, "/") {
		return nil
	}
	for _, line := range linesOf(comment) {
		match := commandLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		name, words := strings.ToLower(match[2]), strings.Fields(match[3]+match[4]+match[5])
		command := withArgument(words)
		if name != "estimate" {
			if len(words) > 2 || !isNear(name, "estimate") {
				continue
			}
			command = Command{Action: Mistyped, Argument: shortened(words)}
		}
		if command.Mention = match[1]; len(commands) < mostCommands && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	return commands
}

func withArgument(words []string) Command {
	if len(words) == 0 {
		return Command{Action: Estimate}
	}
	first := strings.ToLower(strings.TrimRight(words[0], ".,;:!"))
	if action := Action(first); slices.Contains([]Action{Accept, Explain, Split, Help}, action) && (action != Accept || !hasNumber(words)) {
		return Command{Action: action}
	}
	var strategy estimator.Strategy
	if strategy.UnmarshalText([]byte(first)) == nil {
		return Command{Action: Estimate, Strategy: strategy}
	}
	return Command{Action: Set, Argument: shortened(words)}
}

// hasNumber finds "accept 5", which may or may not be the bot's estimate.
func hasNumber(words []string) bool {
	return len(words) == 2 && strings.ContainsAny(words[1], "0123456789")
}

func shortened(words []string) string {
	const mostLetters = 60
	letters := []rune(strings.Join(words[:min(len(words), keptWords)], " "))
	return string(letters[:min(len(letters), mostLetters)])
}

// isNear reports whether a word looks like a slip for another.
func isNear(typed, meant string) bool {
	return levenshtein.ComputeDistance(typed, meant) <= min(2, len(meant)/2-1)
}
