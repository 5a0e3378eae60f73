package xlsx

import (
	"encoding/xml"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"pointbot/internal/plumbing/limits"
)

// Sheet is a worksheet.
type Sheet struct {
	name string
	book *workbook
	part string
}

// Row is a row that has a cell with text. Number counts from 1, and rises from row to row.
type Row struct {
	Number int
	Cells  []Cell
}

// Cell is a cell with text. Column counts from 0.
type Cell struct {
	Column int
	Text   string
}

// Rows yields the sheet's rows. An error is the last thing that it yields.
func (s Sheet) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		reader := rowReader{book: s.book}
		for token, err := range s.book.tokens(s.part) {
			if err == nil {
				err = reader.read(token)
			}
			if err != nil {
				yield(Row{}, fmt.Errorf("sheet %.40q, row %d: %w", s.name, max(reader.row.Number, 1), err))
				return
			}
			tag, isEnd := token.(xml.EndElement)
			if !isEnd || tag.Name.Local != "row" || len(reader.row.Cells) == 0 {
				continue
			}
			if !yield(reader.row, nil) {
				return
			}
			reader.row.Cells = nil
		}
	}
}

// rowReader collects a row from the tokens of a sheet.
type rowReader struct {
	book *workbook
	row  Row

	// The remaining fields describe the cell that is being read.
	column   int
	isShared bool
	text     textCollector
}

func (r *rowReader) read(token xml.Token) error {
	switch tag := token.(type) {
	case xml.StartElement:
		if tag.Name.Local == "row" {
			r.startRow(tag)
		}
		if tag.Name.Local == "c" {
			r.startCell(tag)
		}
	case xml.EndElement:
		if tag.Name.Local == "c" {
			return r.endCell()
		}
	}
	return r.text.add(token)
}

func (r *rowReader) startRow(tag xml.StartElement) {
	// A row without a number follows the one before it.
	number, _ := strconv.ParseInt(attribute(tag, "r"), 10, 32)
	r.row = Row{Number: max(int(number), r.row.Number+1)}
	r.column = -1
}

func (r *rowReader) startCell(tag xml.StartElement) {
	// A cell without a name follows the one before it.
	r.column++
	if column, named := columnOf(attribute(tag, "r")); named {
		r.column = column
	}
	r.isShared = attribute(tag, "t") == "s"
}

// columnOf returns the column of a cell's name, which is 27 for "AB12". It stops
// counting beyond the limit on columns.
func columnOf(name string) (column int, named bool) {
	const letters = 26
	number := 0
	for _, letter := range strings.ToUpper(strings.TrimPrefix(name, "$")) {
		if letter < 'A' || letter > 'Z' || number > limits.Columns {
			break
		}
		number = number*letters + int(letter-'A') + 1
	}
	return number - 1, number > 0
}

func (r *rowReader) endCell() error {
	text := r.text.take()
	if r.isShared && text != "" {
		index, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || index < 0 || index >= len(r.book.sharedTexts) {
			return fmt.Errorf("a cell refers to the missing text %.20q, so save the workbook again", text)
		}
		text = r.book.sharedTexts[index]
	}
	if text == "" || r.column < 0 {
		return nil
	}
	if r.column >= limits.Columns || len(r.row.Cells) == limits.Columns {
		return limits.ErrColumns
	}
	r.book.textBytes += len(text)
	if r.book.textBytes > limits.FileBytes {
		return limits.ErrWorkbookText
	}
	r.row.Cells = append(r.row.Cells, Cell{Column: r.column, Text: text})
	return nil
}
