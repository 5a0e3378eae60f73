package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"pointbot/internal/plumbing/limits"
)

// layout describes a CSV or TSV file: its separator, and its header.
type layout struct {
	separator rune
	header    header
	// offset is where the header starts in the text, and line is its line number.
	offset, line int
}

// readSeparated reads a text whose cells are separated by tabs, commas, semicolons or bars.
func (t *Table) readSeparated(text string) error {
	found, likeliestHeader := t.findLayout(text)
	if found.mayBeMarkdown() && HasMarkdownTable(text) {
		return t.readMarkdown(text)
	}
	if found.header.knownColumns() == 0 {
		return &HeaderError{Found: likeliestHeader}
	}
	t.Format = found.format()
	if err := t.addHeader(found.header); err != nil {
		return err
	}

	err := t.readRecords(found, text, false)
	if errors.Is(err, csv.ErrBareQuote) {
		// People type text such as 5" disk without quoting the cell, so try again and allow that.
		t.Rows = nil
		t.filledCells = 0
		err = t.readRecords(found, text, true)
	}
	if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
		return fmt.Errorf(`line %d: a quoted cell is not closed, or has a quote in it that is not doubled ("")`,
			found.lineInFile(parseErr.StartLine))
	}
	return err
}

// mayBeMarkdown reports whether the file may be a Markdown document. If it
// clearly starts as CSV or TSV, a Markdown table in it is part of a description.
func (l layout) mayBeMarkdown() bool {
	if l.separator == '|' {
		return true
	}
	startsWithCells := l.line == 1 && len(l.header.names) > 1
	return l.header.knownColumns() < 2 && !startsWithCells
}

func (l layout) format() Format {
	if l.separator == '\t' && len(l.header.names) > 1 {
		return TSV
	}
	return CSV
}

// lineInFile converts a line number of the CSV reader, which starts at the header.
func (l layout) lineInFile(readerLine int) int {
	return l.line + readerLine - 1
}

// separators are tried in this order. The tab comes first so that a file with a
// single column is split at tabs, and its titles may hold commas.
const separators = "\t,;|"

// findLayout tries each separator on each of the first lines, and returns the
// layout whose header names the most known columns. It also returns the row that
// looks most like a header, for the error message in case none is recognised.
func (t *Table) findLayout(text string) (best layout, likeliestHeader []string) {
	const maxHeaderBytes = 1 << 20
	var offset, number int
	var widest, firstWideRow []string
	for line := range strings.Lines(text) {
		number++
		if number > maxHeaderLine || best.header.knownColumns() > 1 {
			break
		}
		widthAbove := countFilled(widest)
		rest := text[offset:min(len(text), offset+maxHeaderBytes)]
		for _, separator := range separators {
			h := t.newHeader(firstCells(rest, separator))
			if h.betterThan(best.header) && h.isPlausible(widthAbove) {
				best = layout{
					separator: separator,
					header:    h,
					offset:    offset,
					line:      number,
				}
			}
			if strings.TrimSpace(line) != "" {
				widest = wider(widest, h.names)
			}
		}
		if firstWideRow == nil && countFilled(widest) > 2 {
			firstWideRow = widest
		}
		offset += len(line)
	}
	// The widest row is only the second choice, because a sentence further down
	// may have more commas than the header.
	if firstWideRow != nil {
		return best, firstWideRow
	}
	return best, widest
}

// firstCells returns the cells of a text's first row, but at most one more than the limit allows.
func firstCells(text string, separator rune) []string {
	// A row that cannot be read has no cells, so it is not the header.
	cells, _ := newCSVReader(strings.NewReader(text), separator, true).Read()
	return cells[:min(len(cells), limits.Columns+1)]
}

func newCSVReader(input io.Reader, separator rune, lazyQuotes bool) *csv.Reader {
	reader := csv.NewReader(input)
	reader.Comma = separator
	reader.FieldsPerRecord = -1 // Rows may differ in length.
	reader.LazyQuotes = lazyQuotes
	reader.TrimLeadingSpace = separator != '\t' // Trimming tabs would drop empty cells.
	reader.ReuseRecord = true
	return reader
}

// readRecords adds all the records from the header on.
func (t *Table) readRecords(l layout, text string, lazyQuotes bool) error {
	input := limits.NewRowReader(strings.NewReader(text[l.offset:]))
	reader := newCSVReader(input, l.separator, lazyQuotes)
	width := len(l.header.names)
	for {
		input.StartRow()
		start := l.offset + int(reader.InputOffset())
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return t.endRows(l.header, 0)
		}
		if errors.Is(err, limits.ErrRowBytes) {
			return fmt.Errorf("%w (a quote that is not closed has this effect too)", t.rowTooLarge(lineAt(text, start)))
		}
		if err != nil {
			return err
		}
		if len(cells) > limits.Columns {
			return limits.ErrColumns
		}
		readerLine, _ := reader.FieldPos(0)
		line := l.lineInFile(readerLine)
		if len(cells) > width && countFilled(cells[width:]) > 0 {
			return fmt.Errorf("line %d has %d cells but the header has %d: put quotes around text that holds %q",
				line, len(cells), width, l.separator)
		}
		if err := t.addRecord(l.header, line, recordOf(cells)); err != nil {
			return err
		}
	}
}
