package jiramarkup

import (
	"regexp"
	"strings"
)

// wikiOnlyMarkup matches markup that Jira has and Markdown does not.
var wikiOnlyMarkup = regexp.MustCompile(`(?m)` + strings.Join([]string{
	`^h[1-6]\. \S`,                 // A heading: "h2. Steps".
	`^\{(?:code|noformat|panel)\b`, // A block macro: "{code}".
	`^\*[^*\s].*\*:?\s+^# \S`,      // A bold line above a numbered list: "*Steps*:\n# Open".
}, "|"))

// IsWiki reports whether a text of unknown origin has markup that only Jira uses.
func IsWiki(text string) bool {
	return wikiOnlyMarkup.MatchString(text)
}

// Wiki converts wiki markup to Markdown. Markdown that was pasted into Jira is
// mostly left as it is, since that is how its author meant it.
func Wiki(text string, names Names) string {
	w := wiki{names: names}
	rest := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(text)
	mayHaveTags := strings.ContainsAny(rest, "{`~") // This check is much faster than findBlockTag.
	for mayHaveTags {
		tag, found := findBlockTag(rest)
		if !found {
			break
		}
		w.readLines(rest[:tag.start])
		rest = w.readBlockTag(tag, rest[tag.end:])
	}
	w.readLines(rest)
	return strings.TrimSpace(w.out.String())
}

// wiki holds the state of one conversion of wiki markup.
type wiki struct {
	names Names
	out   strings.Builder
	// inQuote is true between two {quote} tags.
	inQuote bool
	// lastInQuote is true if the last block that was written is part of a quote.
	lastInQuote bool

	// The remaining fields hold the block that is being read: the lines of a
	// paragraph, the lines and levels of a list, or the rows of a table.
	lines  []string
	levels []listLevel
	rows   [][]string
}

// blockTag is a macro that opens or closes a block, such as {code:java} or
// {quote}, or the code fence of pasted Markdown.
type blockTag struct {
	// name is the name of the macro in lower case, or the fence itself.
	name string
	// parameters is the text after the macro's colon, or after the fence.
	parameters string
	// start and end are the offsets of the tag in the text.
	start, end int
}

// blockTagPattern matches block tags. It also matches escapes and monospace
// text, so that a tag inside one of those is not taken for a tag.
var blockTagPattern = regexp.MustCompile(strings.Join([]string{
	// An escape: "\{".
	`\\.`,
	// Monospace text: "{{code}}".
	`\{\{[^{}\n]*\}\}`,
	// A macro: "{code:java}". Group 1 is its name, and group 2 its parameters.
	`(?i:\{(code|noformat|quote|panel|info|note|tip|warning|expand)(?::([^{}\n]*))?\})`,
	// A code fence: "~~~go". Group 3 is the fence, and group 4 the rest of its line.
	"(?m:^ {0,3}(```+|~~~+)([^`\n]*)$)",
}, "|"))

// findBlockTag returns the first block tag of a text.
func findBlockTag(text string) (blockTag, bool) {
	offset := 0
	for {
		rest := text[offset:]
		match := blockTagPattern.FindStringSubmatchIndex(rest)
		if match == nil {
			return blockTag{}, false
		}
		tag := blockTag{
			name:       strings.ToLower(submatch(rest, match, 1) + submatch(rest, match, 3)),
			parameters: submatch(rest, match, 2) + submatch(rest, match, 4),
			start:      offset + match[0],
			end:        offset + match[1],
		}
		if tag.name != "" {
			return tag, true
		}
		offset = tag.end
	}
}

// submatch returns the text of one group in a result of FindStringSubmatchIndex,
// or "" if the group took no part in the match.
func submatch(text string, match []int, group int) string {
	start := match[2*group]
	if start < 0 {
		return ""
	}
	return text[start:match[2*group+1]]
}

// panelTitle finds the title in parameters such as "bgColor=#fff|title=Notes".
var panelTitle = regexp.MustCompile(`(?:^|\|)title=([^|]+)`)

// readBlockTag converts a tag, given the text after it, and returns the part of
// that text which is still to be read.
func (w *wiki) readBlockTag(tag blockTag, rest string) string {
	switch tag.name {
	case "quote":
		w.inQuote = !w.inQuote
		return rest
	case "panel", "info", "note", "tip", "warning", "expand":
		if title := panelTitle.FindStringSubmatch(tag.parameters); title != nil {
			w.writeBlock("**" + w.inline(strings.TrimSpace(title[1])) + "**")
		}
		return rest
	case "code", "noformat":
		return w.readCode(tag, rest, "{"+tag.name+"}")
	default: // The tag is a code fence.
		return w.readCode(tag, rest, "\n"+tag.name)
	}
}

// readCode writes the text up to closingTag as a code block, and returns the text after it.
func (w *wiki) readCode(tag blockTag, rest, closingTag string) string {
	code, after := cutIgnoringCase(rest, closingTag)
	language, _, _ := strings.Cut(strings.TrimPrefix(tag.parameters, "language="), "|")
	w.writeBlock(codeBlock(code, strings.TrimSpace(language)))
	return after
}

// cutIgnoringCase is like strings.Cut, but finds the tag in any letter case. The
// tag must not start with a letter.
func cutIgnoringCase(text, tag string) (before, after string) {
	for at := 0; at+len(tag) <= len(text); at++ {
		if text[at] == tag[0] && strings.EqualFold(text[at:at+len(tag)], tag) {
			return text[:at], text[at+len(tag):]
		}
	}
	return text, ""
}

// writeBlock appends a block of Markdown to the output, unless it is empty.
func (w *wiki) writeBlock(text string) {
	if text == "" {
		return
	}
	if w.inQuote && w.lastInQuote {
		w.out.WriteString("\n>\n")
	} else {
		w.out.WriteString("\n\n")
	}
	if w.inQuote {
		text = blockQuote(text)
	}
	w.out.WriteString(text)
	w.lastInQuote = w.inQuote
}
