package chat

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"
)

// Slack and Mattermost read the same field by different rules, and an address does not tell which of them it belongs
// to. They have no way of escaping in common, except for the entities of "&", "<" and ">". So the other characters that
// either acts on are replaced by ones that look like them, or are parted from their neighbours by an invisible space.

// invisibleSpace ends a word for both services.
const invisibleSpace = "\u200b"

// replacements has the characters that are replaced wherever they stand.
var replacements = map[rune]string{
	'&':  "&amp;",
	'<':  "&lt;",
	'>':  "&gt;",
	'@':  "＠",
	'*':  "∗",
	'~':  "∼",
	'`':  "'",
	'\\': "∖",
	'$':  "＄",
}

// Format returns the text of a message: some lines that stay plain text, and then a link, which may be empty. Each line
// must start with a word, because at that place Mattermost also reads lists and headings.
func Format(lines []string, link string) string {
	var formatted []string
	for _, line := range lines {
		formatted = append(formatted, escape(line))
	}
	if address := escapeLink(link); address != "" {
		formatted = append(formatted, address)
	}
	return strings.Join(formatted, "\n")
}

// escape makes one line of a text, in which neither service finds a mention, a link, an emoji or any formatting.
func escape(text string) string {
	line := []rune(strings.Join(strings.FieldsFunc(text, isBlank), " "))
	at := func(i int) rune {
		if i < 0 || i >= len(line) {
			return ' '
		}
		return line[i]
	}
	var escaped strings.Builder
	for i, r := range line {
		switch {
		case replacements[r] != "":
			escaped.WriteString(replacements[r])
		case r == '_' && (!isInWord(at(i-1)) || !isInWord(at(i+1))):
			escaped.WriteRune('＿')
		case startsMarkup(r, at(i+1), at(i+2)):
			escaped.WriteString(string(r) + invisibleSpace)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// isBlank is also true for the characters that turn the direction of writing round.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// startsMarkup reports whether a character has a meaning together with the two after it.
func startsMarkup(r, next, afterNext rune) bool {
	switch r {
	case ':': // An address's scheme, or an emoji.
		return next != ' '
	case '.': // A host's name.
		return unicode.IsLetter(next) && isInWord(afterNext)
	case '#': // A channel in Slack, and a hashtag in Mattermost.
		return unicode.IsLetter(next)
	case ']': // A link or an image in Markdown.
		return next == '('
	default:
		return false
	}
}

// escapeLink returns a web address in a form that both services take as one whole link. It returns "" for anything
// else. The address stands bare, as both services find those by themselves.
func escapeLink(link string) string {
	parsed, err := url.Parse(link)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return ""
	}
	parsed.User = nil
	var escaped strings.Builder
	for _, b := range []byte(parsed.String()) {
		if b <= ' ' || b > unicode.MaxASCII || strings.IndexByte("<>|@*~`\\$()\"'", b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}
