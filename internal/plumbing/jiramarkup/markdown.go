// Package jiramarkup reads Jira's two kinds of rich text, wiki markup and Atlassian
// Document Format, into Markdown. Neither reader fails: what it does not know
// stays text.
package jiramarkup

import (
	"cmp"
	"regexp"
	"strings"
)

// maxDepth is how deeply lists and quotes nest. Deeper ones are flattened, so
// that indentation cannot make the output outgrow the input.
const maxDepth = 8

// Names gives the names of mentioned accounts by their ids.
type Names map[string]string

func (n Names) mention(id, shown string) string {
	return "@" + cmp.Or(n[id], strings.TrimPrefix(shown, "@"), id)
}

var language = regexp.MustCompile(`^[\w+#-]+$`)

// fenced returns a code block that nothing in the code can end.
func fenced(code, lang string) string {
	if !language.MatchString(lang) {
		lang = ""
	}
	fence := strings.Repeat("`", max(longestTicks(code)+1, 3))
	return fence + lang + "\n" + strings.Trim(code, "\n") + "\n" + fence
}

func codeSpan(code string) string {
	ticks := strings.Repeat("`", longestTicks(code)+1)
	if len(ticks) > 1 {
		code = " " + code + " "
	}
	return ticks + code + ticks
}

func longestTicks(text string) int {
	longest, run := 0, 0
	for _, b := range []byte(text) {
		if run++; b != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

func link(text, target string) string {
	if text == "" || text == target {
		return target
	}
	return "[" + text + "](" + strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29").Replace(target) + ")"
}

// indent puts first before the first line of text, and rest before the others.
func indent(text, first, rest string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = first + line
		if line == "" {
			lines[i] = strings.TrimRight(first, " ")
		}
		first = rest
	}
	return strings.Join(lines, "\n")
}

func quoted(text string) string { return indent(text, "> ", "> ") }

// table takes the first row for the header, which Markdown cannot do without.
func table(rows [][]string) string {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	if width == 0 {
		return ""
	}
	var out strings.Builder
	oneLine := strings.NewReplacer("\n\n", " ", "\n", " ", `\|`, `\|`, "|", `\|`)
	for i, row := range rows {
		out.WriteString("|")
		for _, cell := range row {
			out.WriteString(" " + oneLine.Replace(cell) + " |")
		}
		if i == 0 {
			out.WriteString(strings.Repeat(" |", width-len(row)) + "\n|" + strings.Repeat(" --- |", width))
		}
		out.WriteString("\n")
	}
	return strings.TrimSpace(out.String())
}

// hiding matches a line that would make Markdown take those after it for code
// or HTML. Other signs that people type mean in Markdown what they look like.
var hiding = regexp.MustCompile("^(?:```+[^`]*$|~~~|<)")

// prose returns lines that stay visible text.
func prose(text string) string {
	lines := strings.FieldsFunc(strings.TrimSpace(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for i, line := range lines {
		if lines[i] = strings.TrimSpace(line); hiding.MatchString(lines[i]) {
			lines[i] = `\` + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}
