// Package limits holds every limit on the files that pointbot reads, with the error
// that refuses a file beyond it. docs/reference/files.md states them for users.
package limits

import "fmt"

// These limits hold for files of any format.
const (
	FileBytes = 200 << 20
	// RowBytes limits one row of a table, or one issue in JSON or XML.
	RowBytes = 8 << 20
	Rows     = 1_000_000
	// Columns limits the cells of a row, and the different headers or JSON names of a file.
	Columns = 20_000
	// Cells limits the filled cells in the columns that pointbot reads.
	Cells = 10_000_000
	// Nesting limits the depth of XML. It is the limit that encoding/json has for JSON.
	Nesting = 10_000
)

// These limits hold for an xlsx file, which is a zip archive. The text of its cells is
// limited to FileBytes too, because many cells can refer to one long text.
const (
	UnpackedBytes = 500 << 20
	Sheets        = 1000
)

// Markdown has lower limits, because a parsed document takes many times the memory of its text.
const (
	MarkdownBytes = 32 << 20
	MarkdownLines = 500_000
	// MarkdownElements limits the table cells, lists, quotes and inline marks together.
	MarkdownElements = 1_500_000
)

// ReplayedIssues limits the issues that eval estimates. Each estimate is kept for the
// report, and takes a few kilobytes however short its row is.
const ReplayedIssues = 200_000

// Error says which limit a file exceeds, and what to do about it.
type Error string

func (e Error) Error() string { return string(e) }

func exceeded(format string, limit int) error { return Error(fmt.Sprintf(format, limit)) }

// These are the errors for each limit.
var (
	ErrFileBytes = exceeded("the file is larger than %d MiB: export fewer issues or columns", FileBytes>>20)
	ErrRowBytes  = exceeded("the row is larger than %d MiB: shorten it, or leave it out", RowBytes>>20)
	ErrRows      = exceeded("the file has more than %d rows: export fewer issues", Rows)
	ErrColumns   = exceeded("the file has more than %d columns: export fewer fields", Columns)
	ErrCells     = exceeded("the file has more than %d filled cells: export fewer issues or columns", Cells)
	ErrNesting   = exceeded("the file is nested more than %d levels deep: export the issues as CSV", Nesting)

	ErrUnpackedBytes = exceeded(
		"the workbook is larger than %d MiB when unpacked: export fewer issues or columns", UnpackedBytes>>20)
	ErrWorkbookText = exceeded(
		"the workbook's cells hold more than %d MiB of text: export fewer issues or columns", FileBytes>>20)
	ErrSheets = exceeded("the workbook has more than %d sheets: save the one with the issues alone", Sheets)

	ErrMarkdownBytes = exceeded(
		"Markdown or a plain list may have at most %d MiB: split it, or save it as CSV", MarkdownBytes>>20)
	ErrMarkdownLines = exceeded(
		"Markdown or a plain list may have at most %d lines: split it, or save it as CSV", MarkdownLines)
	ErrMarkdownElements = exceeded(
		"Markdown may have at most %d table cells and other marks: split it, or save it as CSV", MarkdownElements)

	ErrReplayedIssues = exceeded("eval estimates at most %d issues: choose some with --sample N", ReplayedIssues)
)
