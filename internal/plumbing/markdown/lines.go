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
	// Offset is a position in the source that lies on the line.
	Offset int
	Text   string
	// Prose is Text with a single backquote in place of each code span.
	Prose string
	// Bold says that all its words are bold.
	Bold bool
	// Box says that it starts with a task list's box, and Ticked that the box
	// is ticked.
	Box, Ticked bool
}

// Lines returns the lines of a block whose children are inline.
func (d Document) Lines(block ast.Node) []Line {
	reader := lineReader{source: d.Source, line: Line{Offset: -1}}
	reader.children(block, false)
	reader.flush()
	return reader.lines
}

// Text returns the lines of a block as one.
func (d Document) Text(block ast.Node) string {
	var texts []string
	for _, line := range d.Lines(block) {
		texts = append(texts, line.Text)
	}
	return strings.Join(texts, " ")
}

type lineReader struct {
	source      []byte
	lines       []Line
	line        Line
	text, prose strings.Builder
	light       bool
}

func (r *lineReader) children(parent ast.Node, bold bool) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.Text:
			words := string(util.ResolveEntityNames(util.UnescapePunctuations(node.Value(r.source))))
			r.write(node.Segment.Start, words, words, bold)
			if node.SoftLineBreak() || node.HardLineBreak() {
				r.flush()
			}
		case *ast.CodeSpan:
			r.write(node.Pos(), r.code(node), "`", bold)
		case *ast.AutoLink:
			address := string(node.Label(r.source))
			r.write(node.Pos(), address, address, bold)
		case *ast.RawHTML:
			// A tag stays, because "Remove the <blink> tag" needs it.
			if tag := string(node.Segments.Value(r.source)); !strings.HasPrefix(tag, "<!--") {
				r.write(node.Pos(), tag, tag, bold)
			}
		case *tables.TaskCheckBox:
			r.line.Box, r.line.Ticked = true, node.IsChecked
		case *ast.Emphasis:
			r.children(node, bold || node.Level == 2)
		default:
			r.children(node, bold)
		}
	}
}

func (r *lineReader) code(span *ast.CodeSpan) string {
	var code []byte
	for child := span.FirstChild(); child != nil; child = child.NextSibling() {
		if text, ok := child.(*ast.Text); ok {
			code = append(code, text.Value(r.source)...)
		}
	}
	return string(bytes.ReplaceAll(code, []byte("\n"), []byte(" ")))
}

func (r *lineReader) write(offset int, text, prose string, bold bool) {
	if r.line.Offset < 0 {
		r.line.Offset = offset
	}
	r.text.WriteString(text)
	r.prose.WriteString(prose)
	r.light = r.light || !bold && strings.Trim(text, " \t:") != ""
}

func (r *lineReader) flush() {
	r.line.Text, r.line.Prose = strings.TrimSpace(r.text.String()), strings.TrimSpace(r.prose.String())
	if r.line.Text != "" {
		r.line.Bold = !r.light
		r.lines = append(r.lines, r.line)
	}
	*r = lineReader{source: r.source, lines: r.lines, line: Line{Offset: -1}}
}
