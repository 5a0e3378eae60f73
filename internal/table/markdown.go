package table

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Markdown writes a header and its rows as a table of plain text. It pads the
// columns: the first to the left, the rest to the right.
func Markdown(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(Plain(cell)))
		}
	}
	var text strings.Builder
	for number, row := range rows {
		fmt.Fprintf(&text, "| %-*s |", widths[0], Plain(row[0]))
		for i := 1; i < len(row); i++ {
			fmt.Fprintf(&text, " %*s |", widths[i], Plain(row[i]))
		}
		if text.WriteString("\n"); number == 0 {
			text.WriteString("|" + strings.Repeat("-", widths[0]+2) + "|")
			for _, width := range widths[1:] {
				text.WriteString(strings.Repeat("-", width+1) + ":|")
			}
			text.WriteString("\n")
		}
	}
	return text.String()
}

// Plain keeps a name from being markup, or a terminal's control code.
func Plain(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			r = ' '
		} else if strings.ContainsRune("\\`*_[]<>|~&", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
