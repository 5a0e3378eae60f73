package command

import (
	"strings"

	"github.com/yuin/goldmark/ast"

	"pointbot/internal/plumbing/markdown"
)

// linesOf returns the lines of a comment that may hold a command.
func linesOf(comment string) []string {
	document := markdown.Parse(comment)
	// A command that was copied from the bot's help comes with its backticks.
	if isOneCodeSpan(document.Root) {
		return []string{strings.Trim(comment, "` \t\r\n")}
	}
	var lines []string
	for block := document.Root.FirstChild(); block != nil; block = block.NextSibling() {
		lines = append(lines, plainLines(block, document.Source)...)
	}
	return lines
}

// isOneCodeSpan reports whether a document holds a single code span and nothing else.
func isOneCodeSpan(root ast.Node) bool {
	if root.ChildCount() != 1 {
		return false
	}
	block := root.FirstChild()
	if block.Kind() != ast.KindParagraph || block.ChildCount() != 1 {
		return false
	}
	return block.FirstChild().Kind() == ast.KindCodeSpan
}

// plainLines returns the lines of a paragraph that start outside any code
// span or HTML comment, which may have begun on an earlier line.
func plainLines(block ast.Node, source []byte) []string {
	// Markdown reads a paragraph as a heading if a line of dashes follows it, as before a mail's signature.
	if block.Kind() != ast.KindParagraph && block.Kind() != ast.KindHeading {
		return nil
	}
	plainAt := map[int]bool{}
	for inline := block.FirstChild(); inline != nil; inline = inline.NextSibling() {
		if text, ok := inline.(*ast.Text); ok {
			plainAt[text.Segment.Start] = true
		}
	}
	var lines []string
	for i := range block.Lines().Len() {
		line := block.Lines().At(i)
		line = line.TrimLeftSpace(source)
		if plainAt[line.Start] && startsLine(source, line.Start) {
			lines = append(lines, strings.TrimSpace(string(line.Value(source))))
		}
	}
	return lines
}

// startsLine reports whether only white space precedes a position on its line. It is false for a "# heading".
func startsLine(source []byte, at int) bool {
	for at > 0 && (source[at-1] == ' ' || source[at-1] == '\t') {
		at--
	}
	return at == 0 || source[at-1] == '\n'
}
