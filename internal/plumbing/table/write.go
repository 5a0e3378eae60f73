package table

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"strings"
)

// WriteJSON writes a document for people to read too: indented, and with <, >
// and & as they are.
func WriteJSON[Document any](w io.Writer, document Document) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// WriteCSV writes rows of which no cell is a formula to a spreadsheet.
func WriteCSV(w io.Writer, rows [][]string) error {
	writer := csv.NewWriter(w)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, text := range row {
			cells[i] = Cell(text)
		}
		if err := writer.Write(cells); err != nil {
			return err
		}
	}
	writer.Flush()
	return writer.Error()
}

// Cell puts an apostrophe before text that a spreadsheet would run as a
// formula. Reading the table takes it off again.
func Cell(text string) string {
	if needsGuard(text) {
		return "'" + text
	}
	return text
}

func unguard(cell string) string {
	if text, ok := strings.CutPrefix(cell, "'"); ok && needsGuard(text) {
		return strings.TrimSpace(text)
	}
	return cell
}

func needsGuard(text string) bool {
	text = strings.TrimLeft(text, "' \t\r\n")
	return text != "" && strings.ContainsRune("=+-@", rune(text[0]))
}
