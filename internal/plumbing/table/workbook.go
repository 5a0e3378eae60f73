package table

import (
	"bytes"
	"errors"
	"fmt"

	"pointbot/internal/plumbing/limits"
	"pointbot/internal/plumbing/xlsx"
)

// IsWorkbook reports whether data starts like a zip archive, as an xlsx file does.
func IsWorkbook(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PK\x03\x04"))
}

// readWorkbook reads one sheet of an xlsx file.
func (t *Table) readWorkbook(data []byte) error {
	t.Format = Workbook
	sheets, err := xlsx.Open(data)
	if _, overLimit := errors.AsType[limits.Error](err); overLimit {
		return err
	}
	if err != nil {
		return fmt.Errorf("the file cannot be read as xlsx: %w", err)
	}
	found, err := t.findSheetHeader(sheets)
	if err != nil {
		return err
	}
	if err := t.addHeader(found.header); err != nil {
		return err
	}
	for row, err := range found.sheet.Rows() {
		if err != nil {
			return err
		}
		if row.Number < found.line {
			continue
		}
		if err := t.addRecord(found.header, row.Number, recordOfSheetRow(row)); err != nil {
			return err
		}
	}
	return t.endRows(found.header, 0)
}

func recordOfSheetRow(row xlsx.Row) record {
	r := make(record, 0, len(row.Cells))
	for _, cell := range row.Cells {
		r = r.with(cell.Column, cell.Text)
	}
	return r
}

// sheetHeader is a header with its position in a workbook.
type sheetHeader struct {
	header header
	sheet  xlsx.Sheet
	line   int
}

// findSheetHeader returns the header that names the most known columns, among
// the first rows of all sheets.
func (t *Table) findSheetHeader(sheets []xlsx.Sheet) (sheetHeader, error) {
	var best sheetHeader
	var widestOfBook []string
	for _, sheet := range sheets {
		var widest []string
		for row, err := range sheet.Rows() {
			if err != nil {
				return sheetHeader{}, err
			}
			if row.Number > maxHeaderLine {
				break
			}
			h := t.newHeader(recordOfSheetRow(row).texts())
			if h.knownColumns() > best.header.knownColumns() && h.isPlausible(countFilled(widest)) {
				best = sheetHeader{header: h, sheet: sheet, line: row.Number}
			}
			widest = wider(widest, h.names)
		}
		widestOfBook = wider(widestOfBook, widest)
	}
	if best.header.knownColumns() == 0 {
		return sheetHeader{}, &HeaderError{Found: widestOfBook}
	}
	return best, nil
}
