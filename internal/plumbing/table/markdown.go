package table

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// widestColumn keeps one long cell from widening every row.
const widestColumn = 72

// Markdown writes a header and its rows as a table of plain text. It pads the
// columns for a terminal: the first to the left, the rest to the right. Each row
// is cut or filled to the header's length.
func Markdown(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	cells := make([][]string, len(rows))
	for number, row := range rows {
		cells[number] = make([]string, len(widths))
		for i := range min(len(row), len(widths)) {
			cells[number][i] = Plain(row[i])
			widths[i] = max(widths[i], min(uniseg.StringWidth(cells[number][i]), widestColumn))
		}
	}
	var text strings.Builder
	for number, row := range cells {
		padding := func(i int) string { return strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(row[i]))) }
		fmt.Fprintf(&text, "| %s%s |", row[0], padding(0))
		for i := 1; i < len(row); i++ {
			fmt.Fprintf(&text, " %s%s |", padding(i), row[i])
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

// markup leaves alone what is harmless, so that snake_case and R&D stay readable.
var markup = regexp.MustCompile("[\\\\|*`\\[<~]|\\b_+|_+\\b|&[#\\w]+;")

// Plain keeps text within a line from being Markdown, or a terminal's control code.
func Plain(text string) string {
	return markup.ReplaceAllStringFunc(Printable(text), func(found string) string {
		if found[0] == '_' {
			return strings.Repeat(`\_`, len(found))
		}
		return `\` + found
	})
}

// Printable puts spaces for the characters that would steer a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}
