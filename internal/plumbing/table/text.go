package table

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pointbot/internal/plumbing/limits"
)

// Text decodes UTF-8, UTF-16 with a byte order mark, or Windows-1252, and changes
// every line ending to "\n". It uses no library to detect the encoding, because
// those misread UTF-8 that is short or whose first kilobyte is ASCII.
func Text(data []byte) (string, error) {
	encoding := unicode.UTF8
	if !utf8.Valid(data) {
		encoding = charmap.Windows1252
	}
	decoder := unicode.BOMOverride(encoding.NewDecoder())
	var decoded strings.Builder
	decoded.Grow(len(data))
	source := transform.NewReader(bytes.NewReader(data), decoder)
	// In UTF-8 a text can be three times as long as in its file.
	if _, err := io.Copy(&decoded, io.LimitReader(source, limits.FileBytes+1)); err != nil {
		return "", err
	}
	if decoded.Len() > limits.FileBytes {
		return "", fmt.Errorf("converted to UTF-8, %w", limits.ErrFileBytes)
	}
	text := strings.ReplaceAll(decoded.String(), "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	if offset := strings.IndexByte(text, 0); offset >= 0 {
		return "", fmt.Errorf("line %d holds a NUL byte, so the file is not text: save it as xlsx or as CSV in UTF-8",
			lineAt(text, offset))
	}
	return text, nil
}

// lineAt returns the number of the line that an offset is on, counted from 1.
func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:offset], "\n")
}

// Unfenced removes a Markdown code fence that encloses the whole of a text. A
// table that was copied from a chat often has one.
func Unfenced(text string) string {
	fenced, endsInFence := strings.CutSuffix(strings.TrimSpace(text), "\n```")
	if !endsInFence || !strings.HasPrefix(fenced, "```") {
		return text
	}
	_, content, _ := strings.Cut(fenced, "\n")
	return content
}
