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

// jsonReport is the document that WriteJSON writes.
type jsonReport struct {
	Items   []jsonItem `json:"items"`
	Summary Summary    `json:"summary"`
	Notes   []string   `json:"notes"`
	// Total is the sum of the estimates.
	Total      points.Given `json:"total"`
	Comparison []Summary    `json:"comparison,omitempty"`
}

// jsonItem is an Item with its estimate on the project's own scale.
type jsonItem struct {
	estimator.Estimate
	Project string       `json:"project,omitempty"`
	Created time.Time    `json:"created,omitzero"`
	Actual  points.Given `json:"story_points"`
	Median  points.Given `json:"median_sp"`
	Mean    points.Given `json:"mean_sp"`
}

// WriteJSON writes the first report. If there are more, the field "comparison"
// holds the summaries of all.
func (c Comparison) WriteJSON(w io.Writer) error {
	document := jsonReport{Items: []jsonItem{}, Summary: c[0].Summary, Notes: c.notes()}
	for _, item := range c[0].Items {
		document.Items = append(document.Items, jsonItem{
			Estimate: item.Estimate(),
			Project:  item.Project,
			Created:  item.Created,
			Actual:   item.Actual,
			Median:   item.Median,
			Mean:     item.Mean,
		})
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
	rows := [][]string{csvHeader}
	for _, report := range c {
		for _, item := range report.Items {
			rows = append(rows, csvRow(item))
		}
	}
	return table.WriteCSV(w, rows)
}

// csvHeader names the cells that csvRow returns.
var csvHeader = []string{
	"story_id",
	"project",
	"created",
	"title",
	"story_points",
	"predicted_sp",
	"confidence",
	"fallback",
	"model_sp",
	"median_sp",
	"latency_s",
	"emissions_gco2",
	"emissions_method",
	"model",
	"strategy",
}

func csvRow(item Item) []string {
	estimate := item.Estimate()
	var created, actual, modelPoints string
	if !item.Created.IsZero() {
		created = item.Created.Format(time.RFC3339)
	}
	if item.Actual.Teaches() {
		actual = item.Actual.String()
	}
	if !item.ModelPoints.IsZero() {
		modelPoints = estimate.ModelPoints.String()
	}
	return []string{
		item.StoryID,
		item.Project,
		created,
		item.Title,
		actual,
		estimate.Points.String(),
		string(item.Confidence),
		strconv.FormatBool(item.Fallback),
		modelPoints,
		item.Median.String(),
		strconv.FormatFloat(item.Seconds, 'f', 6, 64),
		strconv.FormatFloat(item.Grams, 'f', 6, 64),
		item.GramsMethod,
		item.Model,
		string(item.Strategy),
	}
}

// notes returns the notes of all the reports, without repeats.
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
