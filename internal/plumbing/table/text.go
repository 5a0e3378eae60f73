package table

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Load reads all of r, up to MaxBytes. A larger file is refused unread.
func Load(r io.Reader) ([]byte, error) {
	var data bytes.Buffer
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			if info.Size() > MaxBytes {
				return nil, errTooLarge
			}
			data.Grow(int(info.Size()) + bytes.MinRead)
		}
	}
	if _, err := data.ReadFrom(io.LimitReader(r, MaxBytes+1)); err != nil {
		return nil, err
	}
	if data.Len() > MaxBytes {
		return nil, errTooLarge
	}
	return data.Bytes(), nil
}

// Text decodes UTF-8, UTF-16 with a byte order mark or Windows-1252, and ends
// every line with "\n". It uses no detector, as those misread UTF-8 that is
// short, or whose first kilobyte is ASCII.
func Text(data []byte) (string, error) {
	encoding := unicode.UTF8
	if !utf8.Valid(data) {
		encoding = charmap.Windows1252
	}
	var decoded strings.Builder
	decoded.Grow(len(data))
	if _, err := io.Copy(&decoded, transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(encoding.NewDecoder()))); err != nil {
		return "", err
	}
	text := strings.ReplaceAll(strings.ReplaceAll(decoded.String(), "\r\n", "\n"), "\r", "\n")
	if before, _, found := strings.Cut(text, "\x00"); found {
		return "", fmt.Errorf("line %d holds a NUL byte, so the file is not text: save it as xlsx or as CSV in UTF-8",
			1+strings.Count(before, "\n"))
	}
	return text, nil
}

// Unfenced returns a text without the code fence that it comes in when it is copied from a chat.
func Unfenced(text string) string {
	if fenced, ok := strings.CutSuffix(strings.TrimSpace(text), "\n```"); ok && strings.HasPrefix(fenced, "```") {
		_, text, _ = strings.Cut(fenced, "\n")
	}
	return text
}
