package table

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// maxColumnWidth limits the padding, so that one long cell does not widen every row.
const maxColumnWidth = 72

// Markdown returns a Markdown table whose header is the first row. The cells are
// escaped, and padded so that the table lines up in a terminal. The first column
// is aligned left and the others right. Each row is cut or filled to the length
// of the header.
func Markdown(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	escaped := make([][]string, len(rows))
	for number, row := range rows {
		escaped[number] = make([]string, len(widths))
		for i := range min(len(row), len(widths)) {
			cell := Plain(row[i])
			escaped[number][i] = cell
			widths[i] = max(widths[i], min(uniseg.StringWidth(cell), maxColumnWidth))
		}
	}

	var text strings.Builder
	writeRow(&text, escaped[0], widths)
	writeDelimiterRow(&text, widths)
	for _, row := range escaped[1:] {
		writeRow(&text, row, widths)
	}
	return text.String()
}

func writeRow(text *strings.Builder, cells []string, widths []int) {
	for i, cell := range cells {
		padding := strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(cell)))
		if i == 0 {
			fmt.Fprintf(text, "| %s%s |", cell, padding)
		} else {
			fmt.Fprintf(text, " %s%s |", padding, cell)
		}
	}
	text.WriteString("\n")
}

func writeDelimiterRow(text *strings.Builder, widths []int) {
	fmt.Fprintf(text, "|-%s-|", strings.Repeat("-", widths[0]))
	for _, width := range widths[1:] {
		fmt.Fprintf(text, "-%s:|", strings.Repeat("-", width))
	}
	text.WriteString("\n")
}

// inlineMarkup matches what Markdown would interpret within a line. It matches
// as little as it can, so that text such as snake_case and R&D stays readable.
var inlineMarkup = regexp.MustCompile(strings.Join([]string{
	"[\\\\|*`\\[<~]", // A sign that may be markup anywhere.
	`\b_+|_+\b`,      // Underscores at the start or the end of a word.
	`&[#\w]+;`,       // An HTML character reference: "&amp;".
}, "|"))

// Plain escapes a text for use within a line of Markdown. Like Printable, it
// also replaces control characters.
func Plain(text string) string {
	return inlineMarkup.ReplaceAllStringFunc(Printable(text), func(found string) string {
		if found[0] == '_' {
			return strings.Repeat(`\_`, len(found))
		}
		return `\` + found
	})
}

// Printable replaces each control character with a space, so that a text cannot
// send escape codes to a terminal or change the direction of writing.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}
