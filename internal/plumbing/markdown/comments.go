package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
)

// WithoutComments returns the document without its HTML comments. One in code
// is no comment, and stays.
func (d Document) WithoutComments() Document {
	if !bytes.Contains(d.Source, []byte("<!--")) {
		return d
	}
	var kept []byte
	from := 0
	cut := func(start, stop int) {
		for from < stop {
			start = max(start, from)
			open := bytes.Index(d.Source[start:stop], []byte("<!--"))
			if open < 0 {
				return
			}
			kept = append(kept, d.Source[from:start+open]...)
			// As in a browser, a comment that is never closed hides the rest.
			_, after, _ := bytes.Cut(d.Source[start+open+len("<!"):], []byte("-->"))
			from = len(d.Source) - len(after)
		}
	}
	for node := range Walk(d.Root) {
		switch node := node.(type) {
		case *ast.RawHTML:
			cut(node.Segments.At(0).Start, node.Segments.At(node.Segments.Len()-1).Stop)
		case *ast.HTMLBlock:
			cut(node.Lines().At(0).Start, node.Lines().At(node.Lines().Len()-1).Stop)
			if node.HasClosure() {
				cut(node.ClosureLine.Start, node.ClosureLine.Stop)
			}
		}
	}
	return ParseAll(string(append(kept, d.Source[from:]...)))
}
