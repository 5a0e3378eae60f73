package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
)

// headerRows is how far down a file its header may stand.
const headerRows = 30

// layout is how a text file is cut into cells.
type layout struct {
	separator rune
	header    header
	// offset and line are where the header's line starts.
	offset, line int
}

func parseSeparated(text string) (*Table, error) {
	found := findLayout(text)
	if found.header.known() == 0 {
		return nil, ErrNoHeader
	}
	table, err := found.read(text, false)
	if errors.Is(err, csv.ErrBareQuote) {
		// People type 5" disk without quoting the cell.
		table, err = found.read(text, true)
	}
	if broken, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, fmt.Errorf(`line %d: a quoted cell is not closed, or has a quote in it that is not doubled ("")`,
			found.line+broken.StartLine-1)
	}
	return table, err
}

// findLayout tries each separator on each of the first lines, and keeps the
// one that names the most columns. A single column is read as TSV, so that
// its titles may hold commas.
func findLayout(text string) layout {
	const longestHeader = 1 << 20
	var best layout
	var offset, number int
	for line := range strings.Lines(text) {
		if number++; number > headerRows || best.header.known() > 1 {
			break
		}
		for _, separator := range "\t,;|" {
			names, _ := newReader(text[offset:min(len(text), offset+longestHeader)], separator, true).Read()
			if h := newHeader(names); h.beats(best.header) {
				best = layout{separator, h, offset, number}
			}
		}
		offset += len(line)
	}
	return best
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

func (l layout) read(text string, lazy bool) (*Table, error) {
	table := &Table{}
	reader := newReader(text[l.offset:], l.separator, lazy)
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			table.dropTotal()
			return table, nil
		}
		if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		line += l.line - 1
		if width := len(l.header.names); len(record) > width && !isBlank(record[width:]) {
			return nil, fmt.Errorf("line %d has %d cells but the header has %d: put quotes around text that holds %q",
				line, len(record), width, l.separator)
		}
		if err := table.add(l.header, line, record); err != nil {
			return nil, err
		}
	}
}
