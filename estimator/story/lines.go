package story

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"pointbot/internal/plumbing/markdown"
)

// line is a line of an issue's body, with what the Markdown parser found out
// about it. A line in a code block or a quote has only its raw text and no Text,
// so that it is never taken for the name of a section or for a value.
type line struct {
	markdown.Line
	// raw is the line as it was written, with its Markdown.
	raw string
	// heading is the level of a heading, from 1 to 6, and 0 for any other line.
	heading int
	// inList says that the line is in a list or a table.
	inList bool
	// startsParagraph says that the line is the first of a paragraph that is not in a list.
	startsParagraph bool
}

// readLines returns every line of a body, without its HTML comments.
func readLines(body string) []line {
	document := markdown.Parse(body).WithoutComments()
	var lines []line
	var starts []int
	offset := 0
	for raw := range strings.Lines(string(document.Source)) {
		lines = append(lines, line{raw: strings.TrimSuffix(raw, "\n")})
		starts = append(starts, offset)
		offset += len(raw)
	}
	visitLines(document, document.Root, false, func(parsed line) {
		// The parsed line replaces the last raw line that starts at or before its offset.
		index, exact := slices.BinarySearch(starts, parsed.Offset)
		if !exact {
			index--
		}
		parsed.raw = lines[index].raw
		lines[index] = parsed
	})
	return lines
}

// visitLines calls visit for each line of the headings, paragraphs, lists and
// tables below parent. It skips code blocks and quotes.
func visitLines(document markdown.Document, parent ast.Node, inList bool, visit func(line)) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.List, *ast.ListItem:
			visitLines(document, node, true, visit)
		case *tables.Table:
			visitLines(document, node, inList, visit)
		case *tables.TableHeader, *tables.TableRow:
			visitTableRow(document, node, visit)
		case *ast.Heading:
			// Markdown makes a heading of a whole paragraph that is underlined with
			// "---", but its author means only the last line.
			lines := document.Lines(node)
			for i, parsed := range lines {
				if i < len(lines)-1 {
					visit(line{Line: parsed, inList: inList})
				} else {
					visit(line{Line: parsed, heading: node.Level})
				}
			}
		case *ast.Paragraph, *ast.TextBlock:
			for i, parsed := range document.Lines(node) {
				visit(line{Line: parsed, inList: inList, startsParagraph: i == 0 && !inList})
			}
		}
	}
}

// visitTableRow visits the row "| Difficulty | hard |" as the line "Difficulty: hard".
func visitTableRow(document markdown.Document, row ast.Node, visit func(line)) {
	first := row.FirstChild()
	if first == nil || first.Lines().Len() == 0 {
		return
	}
	var cells []string
	for cell := first; cell != nil; cell = cell.NextSibling() {
		cells = append(cells, document.Text(cell))
	}
	text := strings.Join(cells, ": ")
	parsed := markdown.Line{Offset: first.Lines().At(0).Start, Text: text, Prose: text}
	visit(line{Line: parsed, inList: true})
}
