// Package render writes the bot's comment in Jira's wiki markup, so that no
// text in it can act as markup, a mention or a command.
package render

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"pointbot/trackers"
)

// FooterStart begins the last line of a comment that has a footer.
const FooterStart = "{color:#6b778c}"

// joiner is invisible. Before a line's first character, it keeps the line from
// being a heading, a quote or a command.
const joiner = "\u2060"

var (
	activeStart = regexp.MustCompile("^(?i:[/@`]|h\\d\\.|bq\\.)")
	// active matches what needs no brackets to become a picture or a link.
	active = regexp.MustCompile(`\((?i:[ynix/]|on|off|flag|flagoff)\)|[:;]-?[()DPp]|://|(?i:mailto|file):`)
	webURL = regexp.MustCompile(`^https?://`)
)

// Wiki renders a comment. Wiki markup can neither fold nor hide, so the folded
// part and the marker are left out.
func Wiki(comment trackers.Comment) string {
	var out strings.Builder
	inList := false
	for _, block := range comment.Body {
		text := line(block.Spans)
		if text == "" {
			continue
		}
		if !block.Item || !inList {
			out.WriteString("\n")
		}
		if inList = block.Item; inList {
			out.WriteString("* ")
		}
		out.WriteString(text + "\n")
	}
	if footer := line(comment.Footer); footer != "" {
		out.WriteString("\n" + FooterStart + footer + "{color}")
	}
	return strings.TrimSpace(out.String())
}

func line(spans []trackers.Span) string {
	out := ""
	spans = merged(spans)
	for i, span := range spans {
		text := strings.TrimSpace(span.Text)
		before, after, _ := strings.Cut(span.Text, text)
		if text == "" {
			out += span.Text
			continue
		}
		out += before
		if strings.TrimSpace(out) == "" && span.Style != trackers.Code && activeStart.MatchString(text) {
			text = joiner + text
		}
		next := after
		if next == "" && i+1 < len(spans) {
			next = spans[i+1].Text
		}
		out += styled(span, text, touches(out, next)) + after
	}
	return strings.TrimSpace(out)
}

// merged puts each span on one line and joins neighbours of one look, so that
// no markup can be put together from two of them.
func merged(spans []trackers.Span) []trackers.Span {
	var out []trackers.Span
	for _, span := range spans {
		span.Text = strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || unicode.IsControl(r) {
				return ' '
			}
			return r
		}, span.Text)
		if !webURL.MatchString(span.URL) {
			span.URL = ""
		}
		if last := len(out) - 1; last >= 0 && out[last].Style == span.Style && out[last].URL == span.URL {
			out[last].Text += span.Text
		} else if span.Text != "" {
			out = append(out, span)
		}
	}
	return out
}

// touches reports whether a word stands right before or after a span, where
// Jira takes an asterisk for text unless it is in braces.
func touches(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return inWord(last) || inWord(first)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func styled(span trackers.Span, text string, touching bool) string {
	if span.URL != "" {
		return link(text, span.URL)
	}
	switch text = escape(text); {
	case span.Style == trackers.Code:
		return "{{" + text + "}}"
	case span.Style == trackers.Strong && touching:
		return "{*}" + text + "{*}"
	case span.Style == trackers.Strong:
		return "*" + text + "*"
	}
	return text
}

// link has plain text: Atlassian's converter drops the link from styled text.
// No escape protects a bar or a bracket there, so those are replaced.
func link(text, address string) string {
	var target strings.Builder
	for _, b := range []byte(address) {
		if b <= ' ' || b > '~' || strings.IndexByte(`[]{}|\!"<>^*`, b) >= 0 {
			fmt.Fprintf(&target, "%%%02X", b)
		} else {
			target.WriteByte(b)
		}
	}
	return "[" + escape(strings.NewReplacer("|", "¦", "[", "(", "]", ")").Replace(text)) + "|" + target.String() + "]"
}

// escape keeps text from being markup. It writes no character references, which
// Atlassian's converter shows as they are.
func escape(text string) string {
	var out strings.Builder
	runes := []rune(text)
	for i, r := range runes {
		var before, after rune
		if i > 0 {
			before = runes[i-1]
		}
		if i+1 < len(runes) {
			after = runes[i+1]
		}
		switch {
		case r == '\\', r == '&' && after != ' ':
			// Two backslashes break the line, and "&amp;" is a reference on Data Center.
			out.WriteString(string(r) + joiner)
		case strings.ContainsRune("|[]{}!*+^~#", r),
			r == '?' && (before == '?' || after == '?' || before == '('),
			(r == '-' || r == '_') && (!inWord(before) || !inWord(after)):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return active.ReplaceAllStringFunc(out.String(), func(match string) string {
		at := strings.IndexAny(match, "(:;") + 1
		return match[:at] + joiner + match[at:]
	})
}
