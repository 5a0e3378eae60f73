package gitea

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"unicode"

	"pointbot/trackers"
)

// The marker counts only as the very start of a comment, so a quoted copy of
// the bot's comment is not taken for it.
var markerLine = regexp.MustCompile(`^<!-- pointbot:([\w=-]+) -->`)

func markerOf(body string) string {
	if match := markerLine.FindStringSubmatch(body); match != nil {
		return match[1]
	}
	return ""
}

// render writes a comment in Gitea's Markdown.
func render(comment trackers.Comment) string {
	var out strings.Builder
	fmt.Fprintf(&out, "<!-- pointbot:%s -->\n", comment.Marker)
	writeBlocks(&out, comment.Body)
	if len(comment.Folded) > 0 {
		fmt.Fprintf(&out, "\n<details><summary>%s</summary>\n", html.EscapeString(defuse(comment.Fold)))
		writeBlocks(&out, comment.Folded)
		out.WriteString("\n</details>\n")
	}
	if len(comment.Footer) > 0 {
		fmt.Fprintf(&out, "\n<sub>%s</sub>\n", line(comment.Footer))
	}
	return out.String()
}

func writeBlocks(out *strings.Builder, blocks []trackers.Block) {
	for i, block := range blocks {
		if !block.Item || i == 0 || !blocks[i-1].Item {
			out.WriteString("\n")
		}
		if block.Item {
			out.WriteString("- ")
		}
		out.WriteString(line(block.Spans) + "\n")
	}
}

// blockStart is text that would open a list, a rule or a command.
var blockStart = regexp.MustCompile(`^(?:[-+=/:]|\d+[.)](?: |$))`)

func line(spans []trackers.Span) string {
	var out strings.Builder
	for _, span := range spans {
		text := oneLine(span.Text)
		switch {
		case strings.TrimSpace(text) == "":
			out.WriteString(text)
		case strings.HasPrefix(span.URL, "http"):
			// Of all links only this kind leaves no trace on the linked issue.
			fmt.Fprintf(&out, `<a href="%s">%s</a>`, html.EscapeString(oneLine(span.URL)), code(text))
		case span.Style == trackers.Code:
			out.WriteString(code(text))
		case span.Style == trackers.Strong:
			out.WriteString("**" + escape(strings.TrimSpace(text)) + "**")
		default:
			out.WriteString(escape(text))
		}
	}
	text := strings.TrimSpace(out.String())
	if blockStart.MatchString(text) {
		return joiner + text
	}
	return text
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}

// code makes a code span. Gitea looks for no mention or reference in one.
func code(text string) string {
	return "`" + strings.ReplaceAll(text, "`", "'") + "`"
}

// joiner is invisible. Gitea finds mentions, references and links after it has
// undone Markdown's escapes, so only a character within them breaks them.
const joiner = "\u2060"

var (
	trigger = regexp.MustCompile(`(?i)[@#]|!\d|:/|www\.`)
	special = regexp.MustCompile("[\\\\`*_\\[\\]<>&#|~$]")
)

func defuse(text string) string {
	return trigger.ReplaceAllStringFunc(text, func(match string) string { return match[:1] + joiner + match[1:] })
}

func escape(text string) string {
	return special.ReplaceAllString(defuse(text), `\$0`)
}
