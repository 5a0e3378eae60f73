package jiramarkup

import (
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// token matches the pieces of a line that are not plain text.
var token = regexp.MustCompile(strings.Join([]string{
	`\\\\[\w.$-]+\\\w+`,                // A Windows path.
	`\\\\`,                             // A line break.
	`\\[[:punct:]]`,                    // An escape.
	`\{\{(?:\\.|\{\}|[^{}])+\}\}`,      // Monospace.
	`\{(?:color|anchor)(?::[^{}]*)?\}`, // Macros that leave no trace.
	`\{[*_+^~-]\}`,                     // An effect inside a word.
	"`[^`]+`",                          // Pasted Markdown's code.
	`\[(?:\\.|[^\[\]\\])+\]`,           // A link or mention.
	`![^\s!|][^!|]*\.(?i:png|jpe?g|gif|svg|webp|bmp|mp4|mov)(?:\|[^!]*)?!`, // A picture.
	`https?://[^\s\[\]{}|]*[[:alnum:]/]`,                                   // An address, whose signs are no effects.
	`&#?\w+;`,                                                              // A character reference.
	`\*+|_+|-+|\++`,                                                        // Perhaps an effect.
}, "|"))

var (
	escaped = regexp.MustCompile(`\\([[:punct:]])|\{\}`)
	address = regexp.MustCompile(`^(?:[a-z][a-z+]*://|mailto:|/)`)
)

// effect returns Markdown's sign for one of wiki markup's. It has no underline.
func effect(sign byte) string {
	switch sign {
	case '*':
		return "**"
	case '_':
		return "*"
	case '-':
		return "~~"
	default:
		return ""
	}
}

// inline reads one line. A sign is an effect once its partner is found.
func (w *wiki) inline(line string) string {
	if !strings.ContainsAny(line, `\{[!&*_+-`) {
		return prose(line)
	}
	var pieces []string
	opened := map[byte]int{}
	end := 0
	for _, at := range token.FindAllStringIndex(line, -1) {
		match := line[at[0]:at[1]]
		pieces = append(pieces, line[end:at[0]])
		end = at[1]
		braced := len(match) == len("{*}") && match[0] == '{'
		if len(match) > 1 && !braced {
			pieces = append(pieces, w.piece(match, at[0] == 0))
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(" " + line[max(at[0]-utf8.UTFMax, 0):at[0]])
		after, _ := utf8.DecodeRuneInString(line[end:min(end+utf8.UTFMax, len(line))] + " ")
		sign := match[len(match)/2]
		if start, ok := opened[sign]; ok && (braced || bounds(after, before)) {
			match = effect(sign)
			pieces[start] = match
			delete(opened, sign)
		} else if braced || bounds(before, after) && (sign != '-' && sign != '+' || !unicode.IsDigit(after)) {
			opened[sign] = len(pieces)
		}
		pieces = append(pieces, match)
	}
	return prose(strings.Join(pieces, "") + line[end:])
}

// bounds reports whether a sign between two characters can start or end an
// effect: it touches the text inside, and no word outside.
func bounds(outside, inside rune) bool {
	return !unicode.IsSpace(inside) && !unicode.IsLetter(outside) && !unicode.IsDigit(outside)
}

func (w *wiki) piece(match string, startsLine bool) string {
	switch {
	case match == `\\`:
		return "\n"
	case match[0] == '\\' && len(match) == len(`\*`):
		return literal(match[1:], startsLine)
	case match[0] == '&':
		return literal(html.UnescapeString(match), startsLine)
	case strings.HasPrefix(match, "{{"):
		return codeSpan(html.UnescapeString(escaped.ReplaceAllString(match[2:len(match)-2], "$1")))
	case match[0] == '{':
		return ""
	case match[0] == '[':
		return w.link(match[1 : len(match)-1])
	case match[0] == '!':
		file, _, _ := strings.Cut(strings.Trim(match, "!"), "|")
		return "![](" + strings.ReplaceAll(file, " ", "%20") + ")"
	default:
		return match
	}
}

// literal spells a character so that it is text in Markdown too.
func literal(char string, startsLine bool) string {
	if strings.TrimSpace(char) == "" {
		return " "
	}
	if len(char) == 1 && (strings.ContainsAny(char, "*_`<\\") || startsLine && strings.ContainsAny(char, "#-+>~/")) {
		return `\` + char
	}
	return char
}

func (w *wiki) link(inside string) string {
	if account, ok := strings.CutPrefix(inside, "~"); ok {
		return w.names.mention(strings.TrimPrefix(account, "accountid:"), "")
	}
	if attachment, ok := strings.CutPrefix(inside, "^"); ok {
		return attachment
	}
	text, rest, hasText := strings.Cut(inside, "|")
	target, _, _ := strings.Cut(rest, "|")
	switch target = strings.TrimSpace(target); {
	case address.MatchString(target) && text == target, !hasText && address.MatchString(text):
		return text
	case address.MatchString(target):
		return link(w.inline(text), target)
	default:
		return "[" + w.inline(inside) + "]"
	}
}
