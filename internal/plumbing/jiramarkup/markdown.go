package jiramarkup

import (
	"regexp"
	"strings"
)

// This file writes the pieces of Markdown that both conversions need.

// languageName matches the name of a programming language, such as "c++".
var languageName = regexp.MustCompile(`^[\w+#-]+$`)

// codeBlock returns a fenced code block. The fence is longer than any run of
// backquotes in the code, so the code cannot close it.
func codeBlock(code, language string) string {
	const shortestFence = 3
	if !languageName.MatchString(language) {
		language = ""
	}
	fence := strings.Repeat("`", max(longestBackquoteRun(code)+1, shortestFence))
	return fence + language + "\n" + strings.Trim(code, "\n") + "\n" + fence
}

// codeSpan returns inline code, between enough backquotes that the code cannot close it.
func codeSpan(code string) string {
	backquotes := strings.Repeat("`", longestBackquoteRun(code)+1)
	if len(backquotes) > 1 {
		code = " " + code + " "
	}
	return backquotes + code + backquotes
}

func longestBackquoteRun(text string) int {
	var longest, run int
	for _, b := range []byte(text) {
		if b == '`' {
			run++
		} else {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// targetEscaper escapes the characters that would end a link's target early.
var targetEscaper = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29")

// link returns a link, or the bare target if the text adds nothing to it.
func link(text, target string) string {
	if text == "" || text == target {
		return target
	}
	return "[" + text + "](" + targetEscaper.Replace(target) + ")"
}

// heading returns a heading of a level from 1 to 6, with its text on one line.
func heading(level int, text string) string {
	return strings.Repeat("#", level) + " " + strings.ReplaceAll(text, "\n", " ")
}

// indent puts firstPrefix before the first line of a text, and otherPrefix before each other line.
func indent(text, firstPrefix, otherPrefix string) string {
	lines := strings.Split(text, "\n")
	prefix := firstPrefix
	for i, line := range lines {
		if line == "" {
			lines[i] = strings.TrimRight(prefix, " ")
		} else {
			lines[i] = prefix + line
		}
		prefix = otherPrefix
	}
	return strings.Join(lines, "\n")
}

func blockQuote(text string) string {
	return indent(text, "> ", "> ")
}

// cellEscaper puts a cell's text on one line, and escapes each "|" that is not escaped yet.
var cellEscaper = strings.NewReplacer("\n\n", " ", "\n", " ", `\|`, `\|`, "|", `\|`)

// table returns a table, or "" if there are no cells. A Markdown table must have
// a header, so the first row becomes one.
func table(rows [][]string) string {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	if width == 0 {
		return ""
	}
	var out strings.Builder
	for i, row := range rows {
		out.WriteString("|")
		for _, cell := range row {
			out.WriteString(" " + cellEscaper.Replace(cell) + " |")
		}
		if i == 0 {
			out.WriteString(strings.Repeat(" |", width-len(row)))
			out.WriteString("\n|" + strings.Repeat(" --- |", width))
		}
		out.WriteString("\n")
	}
	return strings.TrimSpace(out.String())
}

// opensCodeOrHTML matches a line that would make Markdown read the lines after
// it as code or HTML: one that starts with a code fence or with "<".
var opensCodeOrHTML = regexp.MustCompile("^(?:```+[^`]*$|~~~|<)")

// prose trims the lines of a text, and escapes those that would open a code
// block or an HTML block. Other Markdown signs are left alone, because people
// who type them usually mean what Markdown does.
func prose(text string) string {
	isLineEnd := func(r rune) bool { return r == '\n' || r == '\r' }
	lines := strings.FieldsFunc(strings.TrimSpace(text), isLineEnd)
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if opensCodeOrHTML.MatchString(line) {
			line = `\` + line
		}
		lines[i] = line
	}
	return strings.Join(lines, "\n")
}
