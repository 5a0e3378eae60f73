package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"
)

// IsWorkbook reports whether data starts as an xlsx file does.
func IsWorkbook(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// readWorkbook reads the visible sheet whose header names the most columns.
func (t *Table) readWorkbook(data []byte) (err error) {
	t.Format = Workbook
	// Raw values give a date as its day number, which no locale can confuse.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{RawCellValue: true, UnzipSizeLimit: 5 * MaxBytes})
	if err != nil {
		return fmt.Errorf("the file cannot be read as xlsx: %w", err)
	}
	defer func() { err = errors.Join(err, book.Close()) }()

	var best header
	var bestSheet string
	var bestLine int
	var found widest
	for _, sheet := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			continue
		}
		var above widest
		err := eachRow(book, sheet, headerRows, func(line int, record []string) error {
			if h := newHeader(record, t.mapping.meaningOf); h.known() > best.known() && h.credible(filled(above)) {
				best, bestSheet, bestLine = h, sheet, line
			}
			above.see(record)
			return nil
		})
		if err != nil {
			return err
		}
		found.see(above)
	}
	if best.known() == 0 {
		return &HeaderError{Found: found}
	}
	if err := t.use(best); err != nil {
		return err
	}
	err = eachRow(book, bestSheet, excelize.TotalRows, func(line int, record []string) error {
		if line < bestLine {
			return nil
		}
		return t.add(best, line, record)
	})
	return cmp.Or(err, t.end(best, 0))
}

// eachRow visits the rows of a sheet, up to the last.
func eachRow(book *excelize.File, sheet string, last int, visit func(line int, record []string) error) (err error) {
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
		if err := visit(line, record); err != nil {
			return err
		}
	}
	return rows.Error()
}
