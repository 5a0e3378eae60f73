package table

import (
	"slices"
	"strings"
)

// Row is one row that is not empty.
type Row struct {
	// Line is the line of a text file, the row of a sheet or the item of a
	// JSON list, counted from 1.
	Line int
	// Points are the row's non-empty cells in the table's PointsColumns, the likeliest first.
	Points []PointsCell
	// cells has an entry for each column that is filled.
	cells []columnCell
}

// PointsCell is a cell that may hold points.
type PointsCell struct {
	Header, Text string
	rank         int
}

type columnCell struct {
	column Column
	text   string
}

// Get returns a cell without the space around it, or "" if there is none.
func (r Row) Get(column Column) string {
	for _, cell := range r.cells {
		if cell.column == column {
			return cell.text
		}
	}
	return ""
}

// row picks the known columns out of a record. It also returns how many filled cells those have.
func (h header) row(line int, r record) (row Row, filled int) {
	row.Line = line
	var byColumn [columnCount][]string
	for _, cell := range r {
		found := h.meaningAt(cell.index)
		if found == nil {
			continue
		}
		text := cleanCell(cell.text)
		if text == "" {
			continue
		}
		filled++
		if found.rank == h.places[found.column][0].rank {
			byColumn[found.column] = append(byColumn[found.column], text)
		}
		if found.column == Points {
			row.Points = append(row.Points, PointsCell{Header: h.names[cell.index], Text: text, rank: found.rank})
		}
	}
	slices.SortStableFunc(row.Points, func(a, b PointsCell) int { return a.rank - b.rank })

	row.cells = make([]columnCell, 0, min(filled, int(columnCount)))
	for column := range columnCount {
		if texts := byColumn[column]; texts != nil {
			row.cells = append(row.cells, columnCell{column: column, text: mergeCells(column, texts)})
		}
	}
	return row, filled
}

func cleanCell(text string) string {
	text = unescapeFormula(strings.TrimSpace(text))
	// A cell is often a part of a larger string. A copy lets the garbage collector free the rest.
	return strings.Clone(text)
}

// mergeCells makes one value of the filled cells of a column that the file has
// several times. Jira repeats Labels for each label, so all are kept. It repeats
// Sprint for each sprint that an issue was in, so the last is kept.
func mergeCells(column Column, cells []string) string {
	switch column {
	case Labels:
		return strings.Join(cells, "\n")
	case Milestone:
		return cells[len(cells)-1]
	default:
		return cells[0]
	}
}
