package backlog

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/plumbing/table"
)

// WriteJSON writes the batch with all its fields.
func WriteJSON(w io.Writer, batch estimator.Batch) error {
	return table.WriteJSON(w, batch.Sheet())
}

// WriteCSV writes a row for each item, under the names of the JSON fields. Text
// that a spreadsheet would run as a formula is escaped.
func WriteCSV(w io.Writer, batch estimator.Batch) error {
	rows := [][]string{csvHeader}
	for _, item := range batch.Sheet().Items {
		rows = append(rows, csvRow(item))
	}
	return table.WriteCSV(w, rows)
}

// csvHeader names the cells that csvRow returns.
var csvHeader = []string{
	"story_id",
	"title",
	"predicted_sp",
	"confidence",
	"fallback",
	"reasoning",
	"raw_response",
	"latency_s",
	"emissions_gco2",
	"emissions_method",
	"model",
	"strategy",
	"complexity",
	"effort",
	"risk",
	"judges",
	"question",
}

func csvRow(item estimator.Estimate) []string {
	var numbers points.Scale // The default scale has no names, so CSV always gets numbers.
	return []string{
		item.StoryID,
		item.Title,
		item.Points.String(),
		string(item.Confidence),
		strconv.FormatBool(item.Fallback),
		item.Reasoning,
		item.RawResponse,
		strconv.FormatFloat(item.Seconds, 'f', 3, 64),
		strconv.FormatFloat(item.Grams, 'g', 4, 64),
		item.GramsMethod,
		item.Model,
		string(item.Strategy),
		nameOr(item.Factors.Complexity, numbers, ""),
		nameOr(item.Factors.Effort, numbers, ""),
		nameOr(item.Factors.Risk, numbers, ""),
		strings.Join(judgeNames(item, numbers, "null"), ";"),
		item.Question,
	}
}

// nameOr returns the name of some points on a scale, or ifZero if there are none.
func nameOr(given points.Given, scale points.Scale, ifZero string) string {
	if given == 0 {
		return ifZero
	}
	return scale.Name(given)
}

// judgeNames returns the points of each judge, with ifZero for a judge that gave none.
func judgeNames(item estimator.Estimate, scale points.Scale, ifZero string) []string {
	names := make([]string, len(item.Judges))
	for i, vote := range item.Judges {
		names[i] = nameOr(points.Given(vote), scale, ifZero)
	}
	return names
}

// WriteMarkdown writes the table of items and points, and the notes below it.
// With showFactors it adds the rubric's factors and the judges' points.
func WriteMarkdown(w io.Writer, batch estimator.Batch, showFactors bool) error {
	sheet := batch.Sheet()
	rows := [][]string{markdownHeader(sheet.Items, showFactors)}
	var counted []estimator.Estimate
	for _, item := range sheet.Items {
		rows = append(rows, markdownRow(item))
		if !item.Fallback {
			counted = append(counted, item)
		}
	}

	var notes []string
	if slices.ContainsFunc(sheet.Items, showsWarning) {
		notes = append(notes, "⚠ Low confidence: the judges were two or more steps apart, or one gave no answer.")
	}
	notes = append(notes, batch.Notes...)
	total := sheet.Total
	if len(counted) < len(sheet.Items) {
		total = estimator.Sum(counted...)
		notes = append(notes, "Placeholders are left out of the total.")
	}
	rows = append(rows, []string{"Total", total.String()})

	if _, err := io.WriteString(w, table.Markdown(rows)); err != nil {
		return err
	}
	return WriteNotes(w, notes)
}

func markdownHeader(items []estimator.Estimate, showFactors bool) []string {
	header := []string{"Item", "Points"}
	if !showFactors {
		return header
	}
	header = append(header, "Complexity", "Effort", "Risk")
	if slices.ContainsFunc(items, func(item estimator.Estimate) bool { return item.Judges != nil }) {
		header = append(header, "Judges")
	}
	return header
}

// markdownRow returns all of an item's cells. table.Markdown drops those that the header has no column for.
func markdownRow(item estimator.Estimate) []string {
	if item.Question != "" {
		return []string{item.Title, "?"}
	}
	size := item.Scale.Name(item.Points)
	if item.Fallback {
		size += " (placeholder)"
	}
	if showsWarning(item) {
		size += " ⚠"
	}
	const none = "–"
	return []string{
		item.Title,
		size,
		nameOr(item.Factors.Complexity, item.Scale, none),
		nameOr(item.Factors.Effort, item.Scale, none),
		nameOr(item.Factors.Risk, item.Scale, none),
		strings.Join(judgeNames(item, item.Scale, none), " / "),
	}
}

// showsWarning reports whether an item's points are marked because the judges disagreed.
func showsWarning(item estimator.Estimate) bool {
	return hasPoints(item) && item.Disputed()
}

// WriteNotes writes each note as a paragraph of Markdown.
func WriteNotes(w io.Writer, notes []string) error {
	var text strings.Builder
	for _, note := range notes {
		fmt.Fprintf(&text, "\n%s\n", table.Plain(note))
	}
	_, err := io.WriteString(w, text.String())
	return err
}
