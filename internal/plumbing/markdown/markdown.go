// Package markdown is the one way into goldmark. It parses CommonMark with
// tables and task lists, under limits that keep the time linear in the input.
// What lies past a limit is read as plain text, so parsing never fails.
package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const (
	// MaxBytes is how much of a text Parse reads.
	MaxBytes = 1 << 20
	// maxDepth limits the nesting of quotes, lists and list items.
	maxDepth = 32
	// maxMarks limits the emphasis, code, link and HTML marks of one block.
	maxMarks = 256
	// maxColumns limits a table's width, because short rows are padded to it.
	maxColumns = 64
)

// Document is a parsed text.
type Document struct {
	Root ast.Node
	// Source is the text that the tree points into: valid UTF-8, with "\n"
	// for every line ending.
	Source []byte
}

// Parse reads the first MaxBytes of an issue's body or a comment.
func Parse(source string) Document {
	return ParseAll(source[:min(len(source), MaxBytes)])
}

// ParseAll reads a text whose size the caller has limited.
func ParseAll(source string) Document {
	source = strings.TrimPrefix(strings.ToValidUTF8(source, "\uFFFD"), "\uFEFF")
	source = strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", "\n")
	data := []byte(source)
	return Document{Root: newParser().Parse(text.NewReader(data)), Source: data}
}

// newParser leaves out link reference definitions: they take quadratic time,
// and nothing here follows a link.
func newParser() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if block.Value == parser.NewListParser() || block.Value == parser.NewBlockquoteParser() {
			blocks[i].Value = shallow{block.Value.(parser.BlockParser)}
		}
	}
	inlines := append(parser.DefaultInlineParsers(), util.Prioritized(extension.NewTaskCheckBoxParser(), 0))
	marks := &markCount{}
	for i, inline := range inlines {
		inlines[i].Value = counted{inline.Value.(parser.InlineParser), marks}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(util.Prioritized(narrow{extension.NewTableParagraphTransformer()}, 200)),
	)
}

// shallow opens no container below maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for above := parent.Parent(); above != nil; above = above.Parent() {
		depth++
	}
	if depth >= maxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

type markCount struct {
	block ast.Node
	seen  int
}

// counted stops reading marks after maxMarks of them in one block, since each
// may scan the rest of the block for its partner.
type counted struct {
	parser.InlineParser
	marks *markCount
}

func (c counted) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if c.marks.block != parent {
		*c.marks = markCount{block: parent}
	}
	if c.marks.seen++; c.marks.seen > maxMarks {
		return nil
	}
	return c.InlineParser.Parse(parent, block, pc)
}

func (c counted) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	if closer, ok := c.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

// narrow makes no table of a paragraph that is wider than maxColumns.
type narrow struct{ parser.ParagraphTransformer }

func (n narrow) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	for i := range node.Lines().Len() {
		line := node.Lines().At(i)
		if bytes.Count(line.Value(reader.Source()), []byte("|")) > maxColumns+1 {
			return
		}
	}
	n.ParagraphTransformer.Transform(node, reader, pc)
}
