package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const (
	// maxDepth limits the nesting of quotes, lists and list items.
	maxDepth = 32
	// maxMarks limits the emphasis, code, link and HTML marks of one block.
	maxMarks = 256
	// maxColumns limits a table's width, because goldmark pads every short row to it.
	maxColumns = 64
)

// These are the priorities that goldmark's own extensions give the two parsers.
const (
	checkBoxPriority = 0
	tablePriority    = 200
)

// newParser returns a goldmark parser with the limits above. It does not read
// link reference definitions, because they take quadratic time and pointbot
// follows no links.
func newParser() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if block.Value == parser.NewListParser() || block.Value == parser.NewBlockquoteParser() {
			blocks[i].Value = depthLimiter{block.Value.(parser.BlockParser)}
		}
	}

	checkBoxes := util.Prioritized(extension.NewTaskCheckBoxParser(), checkBoxPriority)
	inlines := append(parser.DefaultInlineParsers(), checkBoxes)
	marks := &markCount{}
	for i, inline := range inlines {
		inlines[i].Value = markLimiter{InlineParser: inline.Value.(parser.InlineParser), marks: marks}
	}

	tables := columnLimiter{extension.NewTableParagraphTransformer()}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(util.Prioritized(tables, tablePriority)),
	)
}

// depthLimiter wraps the parser of lists or quotes, and opens none that would
// be nested deeper than maxDepth.
type depthLimiter struct{ parser.BlockParser }

func (l depthLimiter) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for above := parent.Parent(); above != nil; above = above.Parent() {
		depth++
	}
	if depth >= maxDepth {
		return nil, parser.NoChildren
	}
	return l.BlockParser.Open(parent, reader, pc)
}

// markCount counts the marks of the current block. All the markLimiters of a
// parser share one.
type markCount struct {
	block ast.Node
	seen  int
}

// markLimiter wraps an inline parser, and stops reading marks after maxMarks of
// them in one block. Each opening mark may scan the rest of the block for its
// closing mark, which would otherwise take quadratic time.
type markLimiter struct {
	parser.InlineParser
	marks *markCount
}

func (l markLimiter) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if l.marks.block != parent {
		*l.marks = markCount{block: parent}
	}
	l.marks.seen++
	if l.marks.seen > maxMarks {
		return nil
	}
	return l.InlineParser.Parse(parent, block, pc)
}

// CloseBlock passes on goldmark's optional callback, which the wrapper would otherwise hide.
func (l markLimiter) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	if closer, ok := l.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

// columnLimiter wraps the table parser, and leaves a table of more than
// maxColumns columns as a paragraph.
type columnLimiter struct{ parser.ParagraphTransformer }

func (l columnLimiter) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	for i := range node.Lines().Len() {
		line := node.Lines().At(i)
		if bytes.Count(line.Value(reader.Source()), []byte("|")) > maxColumns+1 {
			return
		}
	}
	l.ParagraphTransformer.Transform(node, reader, pc)
}
