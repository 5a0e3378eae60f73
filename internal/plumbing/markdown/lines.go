package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
)

// Line is one line of a paragraph, a heading or a table cell, without its
// markup and its HTML comments.
type Line struct {
	// Offset is the position in the document's source of some character of the line.
	Offset int
	Text   string
	// Prose is Text with a single backquote in place of each code span.
	Prose string
	// Bold is true if all the words of the line are bold.
	Bold bool
	// Box is true if the line starts with a task list's checkbox, and Ticked
	// is true if that checkbox is ticked.
	Box, Ticked bool
}

// Lines returns the non-empty lines of a block that holds text directly, such
// as a paragraph, a heading or a table cell.
func (d Document) Lines(block ast.Node) []Line {
	reader := lineReader{source: d.Source, line: Line{Offset: noOffset}}
	reader.readChildren(block, false)
	reader.endLine()
	return reader.lines
}

// Text returns the lines of a block, joined by spaces.
func (d Document) Text(block ast.Node) string {
	var texts []string
	for _, line := range d.Lines(block) {
		texts = append(texts, line.Text)
	}
	return strings.Join(texts, " ")
}

const (
	// noOffset is the Offset of a line that has no text yet.
	noOffset = -1
	// boldLevel is goldmark's level of emphasis for **bold**. Level 1 is *italic*.
	boldLevel = 2
)

// lineReader collects the text of inline nodes into lines.
type lineReader struct {
	source []byte
	lines  []Line

	// The remaining fields describe the line that is being read.
	line        Line
	text, prose strings.Builder
	hasNonBold  bool
}

func (r *lineReader) readChildren(parent ast.Node, bold bool) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.Text:
			unescaped := util.UnescapePunctuations(node.Value(r.source))
			words := string(util.ResolveEntityNames(unescaped))
			r.write(node.Segment.Start, words, words, bold)
			if node.SoftLineBreak() || node.HardLineBreak() {
				r.endLine()
			}
		case *ast.CodeSpan:
			r.write(node.Pos(), r.code(node), "`", bold)
		case *ast.AutoLink:
			address := string(node.Label(r.source))
			r.write(node.Pos(), address, address, bold)
		case *ast.RawHTML:
			// HTML tags are kept, because a title such as "Remove the <blink> tag" needs them.
			tag := string(node.Segments.Value(r.source))
			if !strings.HasPrefix(tag, "<!--") {
				r.write(node.Pos(), tag, tag, bold)
			}
		case *tables.TaskCheckBox:
			r.line.Box = true
			r.line.Ticked = node.IsChecked
		case *ast.Emphasis:
			r.readChildren(node, bold || node.Level == boldLevel)
		default:
			r.readChildren(node, bold)
		}
	}
}

// code returns the content of a code span on one line.
func (r *lineReader) code(span *ast.CodeSpan) string {
	var code []byte
	for child := span.FirstChild(); child != nil; child = child.NextSibling() {
		if text, ok := child.(*ast.Text); ok {
			code = append(code, text.Value(r.source)...)
		}
	}
	return string(bytes.ReplaceAll(code, []byte("\n"), []byte(" ")))
}

// write adds a piece to the Text and the Prose of the current line.
func (r *lineReader) write(offset int, text, prose string, bold bool) {
	if r.line.Offset < 0 {
		r.line.Offset = offset
	}
	r.text.WriteString(text)
	r.prose.WriteString(prose)
	// A line such as "**Notes**:" counts as bold although its colon is not.
	if !bold && strings.Trim(text, " \t:") != "" {
		r.hasNonBold = true
	}
}

// endLine keeps the current line unless it is empty, and starts a new one.
func (r *lineReader) endLine() {
	r.line.Text = strings.TrimSpace(r.text.String())
	r.line.Prose = strings.TrimSpace(r.prose.String())
	r.line.Bold = !r.hasNonBold
	if r.line.Text != "" {
		r.lines = append(r.lines, r.line)
	}
	r.line = Line{Offset: noOffset}
	r.text.Reset()
	r.prose.Reset()
	r.hasNonBold = false
}
