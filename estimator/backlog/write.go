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

// WriteCSV writes a row for each item, under the names of the JSON fields. No
// cell is a formula.
func WriteCSV(w io.Writer, batch estimator.Batch) error {
	sheet := batch.Sheet()
	rows := [][]string{{
		"story_id", "title", "predicted_sp", "confidence", "fallback", "reasoning", "raw_response", "latency_s", "emissions_gco2",
		"emissions_method", "model", "strategy", "complexity", "effort", "risk", "judges", "question",
	}}
	for _, item := range sheet.Items {
		rows = append(rows, slices.Concat([]string{
			item.StoryID, item.Title, item.Points.String(), string(item.Confidence), strconv.FormatBool(item.Fallback),
			item.Reasoning, item.RawResponse, strconv.FormatFloat(item.Seconds, 'f', 3, 64), strconv.FormatFloat(item.Grams, 'g', 4, 64),
			item.GramsMethod, item.Model, string(item.Strategy),
		}, cells(factors(item), points.Scale{}, ""), []string{strings.Join(cells(item.Judges, points.Scale{}, "null"), ";"), item.Question}))
	}
	return table.WriteCSV(w, rows)
}

func factors(item estimator.Estimate) []points.Given {
	return []points.Given{item.Factors.Complexity, item.Factors.Effort, item.Factors.Risk}
}

func cells[T ~float64](values []T, scale points.Scale, none string) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		if texts[i] = scale.Name(points.Given(value)); value == 0 {
			texts[i] = none
		}
	}
	return texts
}

// WriteMarkdown writes the table of items and points, and the notes below it.
// With showFactors it adds the rubric's factors and the judges' points.
func WriteMarkdown(w io.Writer, batch estimator.Batch, showFactors bool) error {
	sheet := batch.Sheet()
	header := []string{"Item", "Points"}
	if showFactors {
		header = append(header, "Complexity", "Effort", "Risk")
		if slices.ContainsFunc(sheet.Items, func(item estimator.Estimate) bool { return item.Judges != nil }) {
			header = append(header, "Judges")
		}
	}
	rows := [][]string{header}
	notes := batch.Notes
	for _, item := range sheet.Items {
		row := []string{item.Title, mark(item)}
		if item.Question == "" {
			row = append(append(row, cells(factors(item), item.Scale, "–")...), strings.Join(cells(item.Judges, item.Scale, "–"), " / "))
		}
		rows = append(rows, row)
	}
	estimated := slices.DeleteFunc(slices.Clone(sheet.Items), func(item estimator.Estimate) bool { return item.Fallback })
	if len(estimated) < len(sheet.Items) {
		sheet.Total, notes = estimator.Sum(estimated...), append(slices.Clone(notes), "Placeholders are left out of the total.")
	}
	rows = append(rows, []string{"Total", sheet.Total.String()})
	if slices.ContainsFunc(sheet.Items, func(item estimator.Estimate) bool { return item.Disputed() && item.Question == "" && !item.Fallback }) {
		notes = append([]string{"⚠ Low confidence: the judges were two or more steps apart, or one gave no answer."}, notes...)
	}
	if _, err := io.WriteString(w, table.Markdown(rows)); err != nil {
		return err
	}
	return WriteNotes(w, notes)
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

func mark(item estimator.Estimate) string {
	size := item.Scale.Name(item.Points)
	switch {
	case item.Question != "":
		return "?"
	case item.Fallback:
		return size + " (placeholder)"
	case item.Disputed():
		return size + " ⚠"
	}
	return size
}
