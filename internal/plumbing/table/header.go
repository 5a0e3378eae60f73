package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pointbot/internal/plumbing/words"
)

// headerRows is how far down a file its header may stand.
const headerRows = 30

// HeaderError says that no row is known to be a header with a title column.
type HeaderError struct {
	// Found are the cells of the row that is likeliest to be the header.
	Found []string
}

func (e *HeaderError) Error() string {
	if len(e.Found) == 0 {
		return `found no header with a "title" or "summary" column`
	}
	return fmt.Sprintf(`found no "title" column among %s: name the column that holds the titles with --column title=NAME, `+
		"or add a header row if there is none", List(e.Found))
}

// List quotes the first of some headers, for a message.
func List(names []string) string {
	const most = 40
	var quoted []string
	for _, name := range names {
		if name = strconv.Quote(fmt.Sprintf("%.50s", strings.TrimSpace(name))); name != `""` && !slices.Contains(quoted, name) {
			if len(quoted) == most {
				return strings.Join(quoted, ", ") + " and more"
			}
			quoted = append(quoted, name)
		}
	}
	return strings.Join(quoted, ", ")
}

// place is a cell of a record that stands for a column.
type place struct{ index, rank int }

// header says in which cells of a record each column stands, the surest first.
type header struct {
	names  []string
	places [columns][]place
}

func newHeader(names []string, meaningOf func(name string) (meaning, bool)) header {
	h := header{names: slices.Clone(names)}
	for index, name := range names {
		if found, ok := meaningOf(name); ok {
			h.places[found.column] = append(h.places[found.column], place{index, found.rank})
		}
	}
	for _, places := range h.places {
		slices.SortStableFunc(places, func(a, b place) int { return a.rank - b.rank })
	}
	return h
}

// best returns the places of a column that have its lowest rank.
func (h header) best(column Column) []place {
	places := h.places[column]
	if end := slices.IndexFunc(places, func(p place) bool { return p.rank != places[0].rank }); end >= 0 {
		return places[:end]
	}
	return places
}

// known counts the header's columns. Without a title it is no header.
func (h header) known() int {
	if h.places[Title] == nil {
		return 0
	}
	count := 0
	for _, places := range h.places {
		if places != nil {
			count++
		}
	}
	return count
}

// beats reports whether h is likelier than other to be the file's header.
func (h header) beats(other header) bool {
	if h.known() != other.known() {
		return h.known() > other.known()
	}
	return h.known() > 0 && len(h.names) > len(other.names)
}

var dataCell = regexp.MustCompile(`^\s*([A-Z][A-Z\d]*-\d+|\d[\d.,/: -]*)\s*$`)

// credible tells a header from a data row that holds a word such as "Story".
// above is the number of filled cells in the widest row above it.
func (h header) credible(above int) bool {
	if h.known() == 0 {
		return false
	}
	rank, width := h.places[Title][0].rank, filled(h.names)
	mayBeData := above >= max(2, width-1)
	switch {
	case rank == mappedRank:
		return true
	case rank < weakTitleRank:
		return !mayBeData || h.known() > 1
	case mayBeData:
		return h.known() > 1 && 2*h.known() >= width && !slices.ContainsFunc(h.names, dataCell.MatchString)
	}
	return h.known() > 2 || !slices.ContainsFunc(h.names, dataCell.MatchString)
}

// readsTypesAsTitles reports whether the title's header is only the first of a
// column of types, as "Story" is over "Bug" and "Task".
func (h header) readsTypesAsTitles(rows []Row) bool {
	if h.places[Title][0].rank < weakTitleRank {
		return false
	}
	types := 0
	for _, row := range rows {
		if kind := words.KindOf(row.Get(Title)); kind == words.OtherType || kind == words.Epic || kind == words.SubTask {
			types++
		}
	}
	return 2*types > len(rows)
}

// row picks the known columns out of a record. Of a repeated column the first
// filled cell counts, but Jira repeats Labels for each label, and Sprint for
// each sprint up to the last.
func (h header) row(line int, record []string) Row {
	text := func(p place) string {
		if p.index >= len(record) {
			return ""
		}
		// The copy lets go of the record's other cells.
		return strings.Clone(unguard(strings.TrimSpace(record[p.index])))
	}
	row := Row{Line: line}
	for column := range columns {
		var cells []string
		for _, p := range h.best(column) {
			if cell := text(p); cell != "" {
				cells = append(cells, cell)
			}
		}
		switch {
		case cells == nil:
		case column == Labels:
			row.cells[column] = strings.Join(cells, "\n")
		case column == Milestone:
			row.cells[column] = cells[len(cells)-1]
		default:
			row.cells[column] = cmp.Or(cells...)
		}
	}
	for _, p := range h.places[Points] {
		if cell := text(p); cell != "" {
			row.Points = append(row.Points, PointsCell{Header: h.names[p.index], Text: cell})
		}
	}
	return row
}

func filled(record []string) (count int) {
	for _, cell := range record {
		if strings.Trim(cell, " \t\n\u00a0-:") != "" {
			count++
		}
	}
	return count
}

// widest keeps the first of the rows with the most filled cells.
type widest []string

func (w *widest) see(record []string) {
	if filled(record) > filled(*w) {
		*w = slices.Clone(record)
	}
}
