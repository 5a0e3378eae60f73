package backlog

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"pointbot/internal/plumbing/markdown"
)

// paragraph reads an introduction, one item, or an item on each line.
func (r *reader) paragraph(block ast.Node, introduces bool) {
	lines, text := r.Lines(block), r.Text(block)
	if len(lines) == 0 {
		return
	}
	next := block.NextSibling()
	leads := next != nil && (isCollection(next) || next.Kind() == ast.KindHeading)
	last := lines[len(lines)-1]
	switch {
	case introduces && endsSentence(text), leads && len(lines) == 1 && (last.Bold || introduction.MatchString(text)):
		r.list.Skipped = append(r.list.Skipped, text)
	case len(lines) > 1 && !endsSentence(lines[0].Text) && !strings.HasSuffix(last.Text, ":") && !wraps(lines[0].Text, lines[1].Text) &&
		(lines[0].Bold || endsSentence(last.Text) && block.Parent().ChildCount() > 1):
		r.addText(lines[0].Text)
		r.describeFrom(r.lineStart(lines[1].Offset), block)
	case isWrapped(lines):
		r.addText(text)
	default:
		r.titles(lines, leads)
	}
}

// titles reads plain lines. An indented line describes the one above it.
func (r *reader) titles(lines []markdown.Line, leads bool) {
	for i, line := range lines {
		indented := r.lineStart(line.Offset) < len(r.Source) && unicode.IsSpace(rune(r.Source[r.lineStart(line.Offset)]))
		label := strings.HasSuffix(line.Text, ":") || i == 0 && groupName.MatchString(line.Text)
		switch {
		case i > 0 && (indented || detailName.MatchString(line.Text)):
			r.details.WriteString(line.Text + "\n")
		case label && (leads || i < len(lines)-1):
			r.list.Skipped = append(r.list.Skipped, line.Text)
		default:
			r.addText(line.Text)
		}
	}
}

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune(".!?:。", last)
}

// wraps reports whether next goes on with a sentence that was too long for line.
func wraps(line, next string) bool {
	const shortestWrap = 55
	lineStart, _ := utf8.DecodeRuneInString(line)
	nextStart, _ := utf8.DecodeRuneInString(next)
	// In a list that is all in lower case, a small letter says nothing.
	return len(line) >= shortestWrap && !endsSentence(line) && unicode.IsLower(nextStart) && (!unicode.IsLower(lineStart) || endsSentence(next))
}

func isWrapped(lines []markdown.Line) bool {
	const shortestLine = 40
	if slices.ContainsFunc(lines[:len(lines)-1], func(line markdown.Line) bool { return len(line.Text) < shortestLine }) {
		return false
	}
	for i := 1; i < len(lines); i++ {
		if wraps(lines[i-1].Text, lines[i].Text) {
			return true
		}
	}
	return false
}

// dedent removes the indentation and quote marks that all lines share.
func dedent(text string) string {
	shared := len(text)
	for line := range strings.Lines(text) {
		if strings.Trim(line, " \t\n>") != "" {
			shared = min(shared, len(line)-len(strings.TrimLeft(line, " \t>")))
		}
	}
	if shared == 0 {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(line[min(shared, len(line)-len(strings.TrimLeft(line, " \t>"))):])
	}
	return out.String()
}
