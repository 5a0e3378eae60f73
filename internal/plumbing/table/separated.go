package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
)

// layout is how a text file is cut into cells.
type layout struct {
	separator rune
	header    header
	// offset and line are where the header's line starts.
	offset, line int
}

func (t *Table) readSeparated(text string) error {
	found, likeliest := findLayout(text, t.mapping)
	if (found.header.known() < 2 || found.separator == '|') && HasMarkdownTable(text[:found.end(text)]) {
		return t.readMarkdown(text)
	}
	if found.header.known() == 0 {
		return &HeaderError{Found: likeliest}
	}
	if t.Format = CSV; found.separator == '\t' && len(found.header.names) > 1 {
		t.Format = TSV
	}
	if err := t.use(found.header); err != nil {
		return err
	}
	err := t.readRecords(found, text, false)
	if errors.Is(err, csv.ErrBareQuote) {
		// People type 5" disk without quoting the cell.
		t.Rows = nil
		err = t.readRecords(found, text, true)
	}
	if broken, ok := errors.AsType[*csv.ParseError](err); ok {
		return fmt.Errorf(`line %d: a quoted cell is not closed, or has a quote in it that is not doubled ("")`,
			found.line+broken.StartLine-1)
	}
	return err
}

// end is how far a Markdown table is looked for. Below a header of cells, one
// would be part of a description.
func (l layout) end(text string) int {
	if l.separator != '|' && len(l.header.names) > 1 && l.line == 1 {
		return 0
	}
	return len(text)
}

// findLayout tries each separator on each of the first lines, and keeps the
// one that names the most columns. A single column is read as TSV, so that
// its titles may hold commas. It also returns the first of the widest rows.
func findLayout(text string, mapping Mapping) (best layout, likeliest widest) {
	const longestHeader = 1 << 20
	var offset, number int
	var first widest
	for line := range strings.Lines(text) {
		if number++; number > headerRows || best.header.known() > 1 {
			break
		}
		above := filled(likeliest)
		for _, separator := range "\t,;|" {
			names, _ := newReader(text[offset:min(len(text), offset+longestHeader)], separator, true).Read()
			if h := newHeader(names, mapping.meaningOf); h.beats(best.header) && h.credible(above) {
				best = layout{separator, h, offset, number}
			}
			if strings.TrimSpace(line) != "" {
				likeliest.see(names)
			}
		}
		if first == nil && filled(likeliest) > 2 {
			first = likeliest
		}
		offset += len(line)
	}
	// A sentence in a cell further down may have more commas than the header.
	if first != nil {
		likeliest = first
	}
	return best, likeliest
}

func newReader(text string, separator rune, lazy bool) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = lazy
	reader.TrimLeadingSpace = separator != '\t'
	reader.ReuseRecord = true
	return reader
}

func (t *Table) readRecords(l layout, text string, lazy bool) error {
	reader := newReader(text[l.offset:], l.separator, lazy)
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return t.end(l.header, 0)
		}
		if err != nil {
			return err
		}
		line, _ := reader.FieldPos(0)
		line += l.line - 1
		if width := len(l.header.names); len(record) > width && filled(record[width:]) > 0 {
			return fmt.Errorf("line %d has %d cells but the header has %d: put quotes around text that holds %q",
				line, len(record), width, l.separator)
		}
		if err := t.add(l.header, line, record); err != nil {
			return err
		}
	}
}
