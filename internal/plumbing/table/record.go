package table

import (
	"slices"
	"strings"
)

// record holds the raw cells of one row. It leaves out the empty ones, so that a
// row costs no more when a cell is far to the right.
type record []rawCell

// rawCell is a cell with its index in the row, counted from 0.
type rawCell struct {
	index int
	text  string
}

func recordOf(texts []string) record {
	var r record
	for index, text := range texts {
		r = r.with(index, text)
	}
	return r
}

// with appends a cell, unless it is empty.
func (r record) with(index int, text string) record {
	if text == "" {
		return r
	}
	return append(r, rawCell{index: index, text: text})
}

// texts returns all the cells up to the last one that is not empty.
func (r record) texts() []string {
	width := 0
	for _, cell := range r {
		width = max(width, cell.index+1)
	}
	texts := make([]string, width)
	for _, cell := range r {
		texts[cell.index] = cell.text
	}
	return texts
}

// size returns the number of bytes in all the cells.
func (r record) size() int {
	size := 0
	for _, cell := range r {
		size += len(cell.text)
	}
	return size
}

func (r record) isBlank() bool {
	return !slices.ContainsFunc(r, func(cell rawCell) bool { return isFilled(cell.text) })
}

// isFilled reports whether a cell holds more than spaces, dashes and colons.
func isFilled(cell string) bool {
	return cell != "" && strings.Trim(cell, " \t\n\u00a0-:") != ""
}

func countFilled(cells []string) int {
	count := 0
	for _, cell := range cells {
		if isFilled(cell) {
			count++
		}
	}
	return count
}

// wider returns whichever row has more filled cells, and widest if they have equally many.
func wider(widest, cells []string) []string {
	if countFilled(cells) > countFilled(widest) {
		return slices.Clone(cells) // The CSV reader reuses its slice.
	}
	return widest
}
