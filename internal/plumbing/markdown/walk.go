package markdown

import (
	"iter"

	"github.com/yuin/goldmark/ast"
)

// Walk yields root and all the nodes below it, in the order of the text.
func Walk(root ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) { walk(root, yield) }
}

// walk returns false once yield has asked to stop.
func walk(node ast.Node, yield func(ast.Node) bool) bool {
	if !yield(node) {
		return false
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if !walk(child, yield) {
			return false
		}
	}
	return true
}
