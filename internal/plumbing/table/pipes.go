package table

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"pointbot/internal/plumbing/markdown"
)

// A Markdown tree takes many times the memory of its text.
const (
	MaxMarkdownBytes = 32 << 20
	MaxMarkdownLines = 500_000
)

var (
	tableRule = regexp.MustCompile(`(?m)^[ :|-]*(-:? *\||\| *:?-)[ :|-]*$`)
	lineBreak = regexp.MustCompile(`(?i)<br */?>`)
)

// HasMarkdownTable reports whether a text has the rule that stands below a Markdown table's header.
func HasMarkdownTable(text string) bool {
	for line := range strings.Lines(text) {
		if strings.Trim(line, " :|-\n") == "" && tableRule.MatchString(line) {
			return true
		}
	}
	return false
}

// readMarkdown reads each of a document's tables that has a title column.
func (t *Table) readMarkdown(text string) error {
	if len(text) > MaxMarkdownBytes || strings.Count(text, "\n") > MaxMarkdownLines {
		return fmt.Errorf("a Markdown file may have %d lines and %d MiB: save it as CSV", MaxMarkdownLines, MaxMarkdownBytes>>20)
	}
	document := markdown.ParseAll(text)
	var found []ast.Node
	for node := range markdown.Walk(document.Root) {
		if node.Kind() == tables.KindTable {
			found = append(found, node)
		}
	}
	return t.addMarkdown(document, found, true)
}

// FromMarkdown reads one table of a document. Its rows have no line numbers.
func FromMarkdown(document markdown.Document, node ast.Node, mapping Mapping) (*Table, error) {
	t := &Table{mapping: mapping, seen: map[string]bool{}}
	if err := t.addMarkdown(document, []ast.Node{node}, false); err != nil {
		return nil, err
	}
	return t, t.finish()
}

func (t *Table) addMarkdown(document markdown.Document, nodes []ast.Node, numbered bool) error {
	t.Format = MarkdownTables
	var unknown widest
	line, counted := 1, 0
	for _, node := range nodes {
		h := newHeader(cellsOf(document, node.FirstChild()), t.mapping.meaningOf)
		if h.known() == 0 {
			unknown.see(h.names)
			continue
		}
		if err := t.use(h); err != nil {
			return err
		}
		first := len(t.Rows)
		for row := node.FirstChild().NextSibling(); row != nil; row = row.NextSibling() {
			if cell := row.FirstChild(); numbered && cell != nil && cell.Lines().Len() > 0 {
				at := max(cell.Lines().At(0).Start, counted)
				line, counted = line+bytes.Count(document.Source[counted:at], []byte("\n")), at
			}
			if err := t.add(h, line, cellsOf(document, row)); err != nil {
				return err
			}
		}
		if err := t.end(h, first); err != nil {
			return err
		}
	}
	if !t.Has(Title) {
		return &HeaderError{Found: unknown}
	}
	return nil
}

func cellsOf(document markdown.Document, row ast.Node) (cells []string) {
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		cells = append(cells, lineBreak.ReplaceAllString(document.Text(cell), "\n"))
	}
	return cells
}
