package eval

import (
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"time"

	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/plumbing/table"
)

// Comparison is one or more replays of the same issues. The first is the main one.
type Comparison []Report

// WriteJSON writes the first report. If there are more, "comparison" holds the
// summaries of all.
func (c Comparison) WriteJSON(w io.Writer) error {
	type scaledItem struct {
		estimator.Estimate
		Project string       `json:"project,omitempty"`
		Created time.Time    `json:"created,omitzero"`
		Actual  points.Given `json:"story_points"`
		Median  points.Given `json:"median_sp"`
		Mean    points.Given `json:"mean_sp"`
	}
	document := struct {
		Items      []scaledItem `json:"items"`
		Summary    Summary      `json:"summary"`
		Notes      []string     `json:"notes"`
		Total      points.Given `json:"total"`
		Comparison []Summary    `json:"comparison,omitempty"`
	}{Items: []scaledItem{}, Summary: c[0].Summary, Notes: c.notes()}
	for _, item := range c[0].Items {
		document.Items = append(document.Items, scaledItem{item.Estimate(), item.Project, item.Created, item.Actual, item.Median, item.Mean})
		document.Total = (document.Total + estimator.Sum(item.Estimate())).Rounded()
	}
	if len(c) > 1 {
		for _, report := range c {
			document.Comparison = append(document.Comparison, report.Summary)
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

// WriteCSV writes a row for each item of each report.
func (c Comparison) WriteCSV(w io.Writer) error {
	rows := [][]string{{
		"story_id", "project", "created", "title", "story_points", "predicted_sp", "confidence", "fallback",
		"model_sp", "median_sp", "latency_s", "emissions_gco2", "emissions_method", "model", "strategy",
	}}
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', 6, 64) }
	unless := func(none bool, cell string) string {
		if none {
			return ""
		}
		return cell
	}
	for _, report := range c {
		for _, item := range report.Items {
			rows = append(rows, []string{
				item.StoryID, item.Project, unless(item.Created.IsZero(), item.Created.Format(time.RFC3339)), item.Title,
				unless(!item.Actual.Teaches(), item.Actual.String()), item.Estimate().Points.String(), string(item.Confidence),
				strconv.FormatBool(item.Fallback), unless(item.ModelPoints.IsZero(), item.Estimate().ModelPoints.String()), item.Median.String(),
				number(item.Seconds), number(item.Grams), item.GramsMethod, item.Model, string(item.Strategy),
			})
		}
	}
	return table.WriteCSV(w, rows)
}

// notes returns the notes of all the reports, each once.
func (c Comparison) notes() []string {
	notes := []string{}
	for _, report := range c {
		for _, note := range report.Notes {
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}
