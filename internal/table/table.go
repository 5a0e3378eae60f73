// Package table reads stories from CSV, TSV, xlsx and JSON files as trackers
// and spreadsheets save them, and writes CSV, JSON and Markdown in which text stays text.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of one file.
const (
	MaxBytes = 200 << 20
	MaxRows  = 1_000_000
)

var (
	// ErrNoHeader says that no row names a title column, so the input is
	// probably not a table of stories.
	ErrNoHeader = errors.New(`found no header with a "title" or "summary" column`)

	errTooLarge    = fmt.Errorf("the file is larger than %d MiB: export fewer issues or columns", MaxBytes>>20)
	errTooManyRows = fmt.Errorf("the file has more than %d rows: export fewer issues", MaxRows)
)

// Table is the rows of a file, cut down to the columns that pointbot knows.
type Table struct {
	Rows []Row
	// Width is the number of cells in the header, known or not.
	Width int
	has   [columns]bool
}

// Has reports whether the file has the column.
func (t *Table) Has(column Column) bool { return t.has[column] }

// Row is one row that is not empty.
type Row struct {
	// Line is the line of a text file, the row of a sheet or the item of a
	// JSON list, counted from 1.
	Line  int
	cells [columns]string
}

// Get returns a cell without the space around it, or "" if there is none.
func (r Row) Get(column Column) string { return r.cells[column] }

// Read reads a table in any of the formats, which it tells by their content.
func Read(r io.Reader) (*Table, error) {
	data, err := Load(r)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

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

// Parse reads a table from the bytes of a file.
func Parse(data []byte) (*Table, error) {
	if IsWorkbook(data) {
		return parseWorkbook(data)
	}
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	if looksLikeJSON(text) {
		return parseJSON(text)
	}
	return parseSeparated(text)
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
