package table

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"
)

// maxUnzippedBytes limits the size of an xlsx file, which is a zip archive, once it is unpacked.
const maxUnzippedBytes = 5 * MaxBytes

// IsWorkbook reports whether data starts like a zip archive, as an xlsx file does.
func IsWorkbook(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PK\x03\x04"))
}

// readWorkbook reads one sheet of an xlsx file.
func (t *Table) readWorkbook(data []byte) (err error) {
	t.Format = Workbook
	// The raw value of a date is its day number, which is the same in every locale.
	options := excelize.Options{RawCellValue: true, UnzipSizeLimit: maxUnzippedBytes}
	book, err := excelize.OpenReader(bytes.NewReader(data), options)
	if err != nil {
		return fmt.Errorf("the file cannot be read as xlsx: %w", err)
	}
	defer func() { err = errors.Join(err, book.Close()) }()

	found, err := findSheetHeader(book, t.mapping)
	if err != nil {
		return err
	}
	if err := t.addHeader(found.header); err != nil {
		return err
	}
	err = eachRow(book, found.sheet, excelize.TotalRows, func(line int, record []string) error {
		if line < found.line {
			return nil
		}
		return t.addRecord(found.header, line, record)
	})
	if err != nil {
		return err
	}
	return t.endRows(found.header, 0)
}

// sheetHeader is a header with its position in a workbook.
type sheetHeader struct {
	header header
	sheet  string
	line   int
}

// findSheetHeader returns the header that names the most known columns, among
// the first rows of all visible sheets.
func findSheetHeader(book *excelize.File, mapping Mapping) (sheetHeader, error) {
	var best sheetHeader
	var widestOfBook []string
	for _, sheet := range book.GetSheetList() {
		visible, _ := book.GetSheetVisible(sheet) // A sheet with an invalid name counts as hidden.
		if !visible {
			continue
		}
		var widest []string
		err := eachRow(book, sheet, maxHeaderLine, func(line int, record []string) error {
			h := newHeader(record, mapping)
			if h.knownColumns() > best.header.knownColumns() && h.isPlausible(countFilled(widest)) {
				best = sheetHeader{header: h, sheet: sheet, line: line}
			}
			widest = wider(widest, record)
			return nil
		})
		if err != nil {
			return sheetHeader{}, err
		}
		widestOfBook = wider(widestOfBook, widest)
	}
	if best.header.knownColumns() == 0 {
		return sheetHeader{}, &HeaderError{Found: widestOfBook}
	}
	return best, nil
}

// eachRow calls do for each row of a sheet, up to the row with the number last.
func eachRow(book *excelize.File, sheet string, last int, do func(line int, record []string) error) (err error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return fmt.Errorf("sheet %q: %w", sheet, err)
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for line := 1; line <= last && rows.Next(); line++ {
		record, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return fmt.Errorf("sheet %q, row %d: %w", sheet, line, err)
		}
		for i := range record {
			record[i] = strings.ReplaceAll(record[i], "\r\n", "\n")
		}
		if err := do(line, record); err != nil {
			return err
		}
	}
	return rows.Error()
}
