// Package markdown parses CommonMark with tables and task lists. All of pointbot
// parses Markdown through it, because it puts limits on goldmark that keep the
// time linear in the size of the input. Markup beyond a limit is read as plain
// text, so parsing never fails.
package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// MaxBytes is how much of a text Parse reads.
const MaxBytes = 1 << 20

// Document is a parsed text.
type Document struct {
	Root ast.Node
	// Source is the text that the offsets in the tree refer to. It is valid
	// UTF-8, with "\n" for every line ending.
	Source []byte
}

// Parse reads the first MaxBytes of an issue's body or a comment.
func Parse(source string) Document {
	return ParseAll(source[:min(len(source), MaxBytes)])
}

// ParseAll reads the whole of a text. The caller must have limited its size.
func ParseAll(source string) Document {
	const (
		replacementCharacter = "\uFFFD"
		byteOrderMark        = "\uFEFF"
	)
	source = strings.ToValidUTF8(source, replacementCharacter)
	source = strings.TrimPrefix(source, byteOrderMark)
	source = strings.ReplaceAll(source, "\r\n", "\n")
	source = strings.ReplaceAll(source, "\r", "\n")
	data := []byte(source)
	return Document{Root: newParser().Parse(text.NewReader(data)), Source: data}
}
