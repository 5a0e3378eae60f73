// Package table reads rows of issues from CSV, TSV, xlsx, JSON, Markdown and
// Jira's XML as trackers and spreadsheets save them, and writes CSV, JSON and
// Markdown in which text stays text.
package table

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"pointbot/internal/plumbing/words"
)

// The limits of one file.
const (
	MaxBytes = 200 << 20
	MaxRows  = 1_000_000
	// MaxColumns limits the different headers or JSON names of a file.
	MaxColumns = 20_000
)

var (
	errTooLarge       = fmt.Errorf("the file is larger than %d MiB: export fewer issues or columns", MaxBytes>>20)
	errTooManyRows    = fmt.Errorf("the file has more than %d rows: export fewer issues", MaxRows)
	errTooManyColumns = fmt.Errorf("the file has more than %d columns: export fewer fields", MaxColumns)
)

// Format is the kind of a file.
type Format string

// The formats.
const (
	CSV            Format = "CSV"
	TSV            Format = "TSV"
	Workbook       Format = "xlsx"
	JSON           Format = "JSON"
	XML            Format = "XML"
	MarkdownTables Format = "Markdown"
)

// Table is the rows of a file, cut down to the columns that pointbot knows.
type Table struct {
	Format Format
	Rows   []Row
	// Names are all the file's headers, known or not.
	Names []string
	// PointsColumns may each hold the points. The surest comes first.
	PointsColumns []PointsColumn

	mapping Mapping
	// used holds the headers that each column is read from.
	used [columns][]string
	// seen holds the headers that are in Names, and those that are in used.
	seen map[string]bool
}

// PointsColumn is a column that may hold points.
type PointsColumn struct {
	Header string
	rank   int
}

// Unnamed reports whether the header is a Jira field's id, which does not say
// what the field holds.
func (c PointsColumn) Unnamed() bool { return c.rank == unnamedRank }

// Equals reports whether both headers are as sure to mean points.
func (c PointsColumn) Equals(other PointsColumn) bool { return c.rank == other.rank }

// Row is one row that is not empty.
type Row struct {
	// Line is the line of a text file, the row of a sheet or the item of a
	// JSON list, counted from 1.
	Line int
	// Points are the filled cells of the table's PointsColumns.
	Points []PointsCell
	cells  [columns]string
}

// PointsCell is a cell that may hold points.
type PointsCell struct{ Header, Text string }

// Get returns a cell without the space around it, or "" if there is none.
func (r Row) Get(column Column) string { return r.cells[column] }

// Has reports whether the file has the column.
func (t *Table) Has(column Column) bool { return t.used[column] != nil }

// Headers returns the headers that a column was read from.
func (t *Table) Headers(column Column) []string { return t.used[column] }

// Mapped reports whether the user said where a column is.
func (t *Table) Mapped(column Column) bool {
	_, mapped := t.mapping[column]
	return mapped
}

// Place says where a row stands, for a message: "line 3".
func (t *Table) Place(row Row) string {
	unit := map[Format]string{Workbook: "row", JSON: "item", XML: "item"}[t.Format]
	return fmt.Sprintf("%s %d", cmp.Or(unit, "line"), row.Line)
}

// Read reads a table in any of the formats, which it tells by their content.
func Read(r io.Reader, mapping Mapping) (*Table, error) {
	data, err := Load(r)
	if err != nil {
		return nil, err
	}
	return Parse(data, mapping)
}

// Parse reads a table from the bytes of a file. If it knows no header, the
// error is a *HeaderError.
func Parse(data []byte, mapping Mapping) (*Table, error) {
	t := &Table{mapping: mapping, seen: map[string]bool{}}
	if err := t.read(data); err != nil {
		return nil, err
	}
	return t, t.finish()
}

func (t *Table) read(data []byte) error {
	if IsWorkbook(data) {
		return t.readWorkbook(data)
	}
	text, err := Text(data)
	switch text = Unfenced(text); {
	case err != nil:
		return err
	case IsJSON(text):
		return t.readJSON(text)
	case IsXML(text):
		return t.readXML(text)
	}
	return t.readSeparated(text)
}

// finish checks that the headers which the user named were there.
func (t *Table) finish() error {
	for _, column := range slices.Sorted(maps.Keys(t.mapping)) {
		if header := t.mapping[column]; header != "" && !t.Has(column) && len(t.Rows) > 0 {
			return fmt.Errorf("--column %s=%s: there is no such column among %s", column, header, List(t.Names))
		}
	}
	slices.SortStableFunc(t.PointsColumns, func(a, b PointsColumn) int { return a.rank - b.rank })
	return nil
}

// use notes the names of a header whose rows are about to be added.
func (t *Table) use(h header) error {
	fresh := func(list, name string) bool {
		known := t.seen[list+name]
		t.seen[list+name] = true
		return !known
	}
	for _, name := range h.names {
		if !t.seen[name] {
			t.seen[name], t.Names = true, append(t.Names, name)
		}
	}
	if len(t.Names) > MaxColumns {
		return errTooManyColumns
	}
	for column := range columns {
		for _, p := range h.best(column) {
			if fresh("\x00used ", h.names[p.index]) {
				t.used[column] = append(t.used[column], h.names[p.index])
			}
		}
	}
	for _, p := range h.places[Points] {
		if fresh("\x00points ", h.names[p.index]) {
			t.PointsColumns = append(t.PointsColumns, PointsColumn{h.names[p.index], p.rank})
		}
	}
	return nil
}

// add appends a record to the table, unless it is empty, a rule of dashes, or
// the header again, as in exports that were joined.
func (t *Table) add(h header, line int, record []string) error {
	if filled(record) == 0 || slices.Equal(record, h.names) {
		return nil
	}
	if len(t.Rows) == MaxRows {
		return errTooManyRows
	}
	t.Rows = append(t.Rows, h.row(line, record))
	return nil
}

// end closes the rows that were added under a header, from the index first on.
// It removes the sum that a spreadsheet has in its last row.
func (t *Table) end(h header, first int) error {
	rows := t.Rows[first:]
	if h.readsTypesAsTitles(rows) {
		return &HeaderError{Found: h.names}
	}
	if len(rows) > 1 {
		last := rows[len(rows)-1]
		label := words.Fold(last.Get(ID) + last.Get(Title) + last.Get(Description))
		if slices.Contains(strings.Fields("total totals grandtotal totalpoints totalstorypoints sprinttotal sum summe gesamt"), label) {
			t.Rows = t.Rows[:len(t.Rows)-1]
		}
	}
	return nil
}
