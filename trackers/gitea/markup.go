package gitea

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"unicode"

	"pointbot/trackers"
)

// wordJoiner is an invisible character. Gitea looks for mentions, references and
// links after it has undone Markdown's escapes, so a backslash cannot disable
// them. A word joiner inside them does.
const wordJoiner = "\u2060"

var (
	// markerLine matches the marker, such as "<!-- pointbot:eyJ2IjoxfQ -->". It
	// matches only at the very start, so that a reply which quotes the bot's comment
	// is not mistaken for that comment.
	markerLine = regexp.MustCompile(`^<!-- pointbot:([\w=-]+) -->`)
	// blockStart matches the start of a line that would be read as a list, a
	// heading's underline, a table's ruler or a slash command: "- a", "1. a", "===",
	// ":--" or "/estimate".
	blockStart = regexp.MustCompile(`^(?:[-+=/:]|\d+[.)](?: |$))`)
	// autolinkStart matches what Gitea would turn into a mention, a reference or a
	// link, as in "@ann", "#12", "!12", "https://example.com" and "www.example.com".
	autolinkStart = regexp.MustCompile(`(?i)[@#]|!\d|:/|www\.`)
	// markdownSyntax matches each character that has a meaning in Gitea's Markdown.
	markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>&#|~$]")
)

// markerOf returns the marker in a comment's text, or "" if it has none.
func markerOf(body string) string {
	if match := markerLine.FindStringSubmatch(body); match != nil {
		return match[1]
	}
	return ""
}

// render returns a comment in Gitea's Markdown.
func render(comment trackers.Comment) string {
	var out strings.Builder
	fmt.Fprintf(&out, "<!-- pointbot:%s -->\n", comment.Marker)
	writeBlocks(&out, comment.Body)
	if len(comment.Folded) > 0 {
		fmt.Fprintf(&out, "\n<details><summary>%s</summary>\n", html.EscapeString(breakAutolinks(comment.Fold)))
		writeBlocks(&out, comment.Folded)
		out.WriteString("\n</details>\n")
	}
	if len(comment.Footer) > 0 {
		fmt.Fprintf(&out, "\n<sub>%s</sub>\n", renderLine(comment.Footer))
	}
	return out.String()
}

// writeBlocks writes each block as a line, with an empty line before each
// paragraph and each list.
func writeBlocks(out *strings.Builder, blocks []trackers.Block) {
	inList := false
	for _, block := range blocks {
		continuesList := inList && block.Item
		if !continuesList {
			out.WriteString("\n")
		}
		if block.Item {
			out.WriteString("- ")
		}
		out.WriteString(renderLine(block.Spans) + "\n")
		inList = block.Item
	}
}

func renderLine(spans []trackers.Span) string {
	var out strings.Builder
	for _, span := range spans {
		out.WriteString(renderSpan(span))
	}
	line := strings.TrimSpace(out.String())
	if blockStart.MatchString(line) {
		return wordJoiner + line
	}
	return line
}

func renderSpan(span trackers.Span) string {
	text := oneLine(span.Text)
	switch {
	case strings.TrimSpace(text) == "":
		return text
	case strings.HasPrefix(span.URL, "http"):
		// A Markdown link to an issue adds an event to that timeline. An HTML link does not, as long as its
		// text has no reference either.
		label := renderSpan(trackers.Span{Text: text, Style: span.Style})
		return fmt.Sprintf(`<a href="%s">%s</a>`, html.EscapeString(oneLine(span.URL)), label)
	case span.Style == trackers.Code:
		return codeSpan(text)
	case span.Style == trackers.Strong:
		return "**" + escape(strings.TrimSpace(text)) + "**"
	default:
		return escape(text)
	}
}

// oneLine replaces line breaks with spaces. It does the same with control
// characters, and with characters that change the direction of the text.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}

// codeSpan puts text between backticks. Gitea does not look for mentions or
// references there, so only backticks in the text need to be replaced.
func codeSpan(text string) string {
	return "`" + strings.ReplaceAll(text, "`", "'") + "`"
}

// breakAutolinks keeps Gitea from finding mentions, references and links in text.
func breakAutolinks(text string) string {
	return autolinkStart.ReplaceAllStringFunc(text, func(match string) string {
		return match[:1] + wordJoiner + match[1:]
	})
}

// escape makes Gitea show text literally.
func escape(text string) string {
	return markdownSyntax.ReplaceAllString(breakAutolinks(text), `\$0`)
}
