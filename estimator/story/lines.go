package story

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"pointbot/internal/plumbing/markdown"
)

// line is a line of the body, with what the Markdown tree knows of it. In code
// and quotes it has no Text, so nothing there is taken for a section.
type line struct {
	markdown.Line
	raw string
	// heading is its level, or 0.
	heading int
	// listed says that it stands in a list, and opens that it starts a
	// paragraph outside any.
	listed, opens bool
}

func readLines(body string) []line {
	document := markdown.Parse(body).WithoutComments()
	var lines []line
	var starts []int
	offset := 0
	for raw := range strings.Lines(string(document.Source)) {
		lines, starts = append(lines, line{raw: strings.TrimSuffix(raw, "\n")}), append(starts, offset)
		offset += len(raw)
	}
	visitLines(document, document.Root, false, func(read line) {
		at, exact := slices.BinarySearch(starts, read.Offset)
		if !exact {
			at--
		}
		read.raw = lines[at].raw
		lines[at] = read
	})
	return lines
}

func visitLines(document markdown.Document, parent ast.Node, listed bool, visit func(line)) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.List, *ast.ListItem:
			visitLines(document, node, true, visit)
		case *tables.Table:
			visitLines(document, node, listed, visit)
		case *tables.TableHeader, *tables.TableRow:
			// The row "| Difficulty | hard |" reads as "Difficulty: hard".
			var cells []string
			for cell := node.FirstChild(); cell != nil; cell = cell.NextSibling() {
				cells = append(cells, document.Text(cell))
			}
			text := strings.Join(cells, ": ")
			if first := node.FirstChild(); first != nil && first.Lines().Len() > 0 {
				visit(line{Line: markdown.Line{Offset: first.Lines().At(0).Start, Text: text, Prose: text}, listed: true})
			}
		case *ast.Heading:
			// Above an underline, only the last line is meant as the heading.
			lines := document.Lines(node)
			for i, read := range lines {
				if i < len(lines)-1 {
					visit(line{Line: read, listed: listed})
				} else {
					visit(line{Line: read, heading: node.Level})
				}
			}
		case *ast.Paragraph, *ast.TextBlock:
			for i, read := range document.Lines(node) {
				visit(line{Line: read, listed: listed, opens: i == 0 && !listed})
			}
		}
	}
}
