package report

import (
	"fmt"
	"io"
	"strconv"
	"time"

	"pointbot/internal/planning/forecast"
	"pointbot/internal/plumbing/table"
)

// WriteJSON writes all the figures.
func (r Report) WriteJSON(w io.Writer) error {
	return table.WriteJSON(w, r)
}

// WriteCSV writes one figure a row, under its JSON name, which is the shape
// that a pivot table takes. No cell is a formula.
func (r Report) WriteCSV(w io.Writer) error {
	s := sheet{rows: [][]string{{"project", "section", "item", "figure", "value"}}}
	for _, p := range r.Projects {
		s.project = p.Name
		s.accuracy(p.Accuracy)
		for _, standing := range p.Standings {
			s.add("standings", string(standing.Name), number("issues", standing.Issues))
			if standing.MAE != nil {
				s.add("standings", string(standing.Name), number("mae", *standing.MAE))
			}
		}
		s.attention(p.Attention)
		for _, m := range p.Milestones {
			s.add("milestones", m.Name, number("issues", m.Issues), number("open", m.Open), number("unsized", m.Unsized),
				number("team_points", m.Team), number("bot_points", m.Bot), number("range_80_low", m.Range[0]), number("range_80_high", m.Range[1]),
				number("done", m.Done), number("remaining", m.Remaining))
		}
		s.forecast(p.Forecast)
		s.add("running", "", figure{"mode", string(p.Mode)}, number("estimates", p.Estimates),
			number("emissions_gco2", p.Grams), figure{"emissions_method", p.GramsMethod})
		s.add("queue", "", number("issues", p.Queue.Issues), date("since", p.Queue.Since))
		for _, f := range p.Failures {
			s.add("failures", f.Cause, number("issues", f.Issues), figure{"example", f.Example}, date("at", f.At))
		}
	}
	return table.WriteCSV(w, s.rows)
}

type sheet struct {
	project string
	rows    [][]string
}

type figure struct{ name, value string }

func number[N ~int | ~float64](name string, value N) figure {
	return figure{name, fmt.Sprintf("%.8g", float64(value))}
}

func date(name string, at time.Time) figure {
	if at.IsZero() {
		return figure{name, ""}
	}
	return figure{name, at.Format(time.RFC3339)}
}

func (s *sheet) add(section, item string, figures ...figure) {
	for _, f := range figures {
		s.rows = append(s.rows, []string{s.project, section, item, f.name, f.value})
	}
}

func (s *sheet) accuracy(a Accuracy) {
	s.add("accuracy", "", figure{"verdict", string(a.Verdict)}, figure{"basis", string(a.Basis)},
		number("issues", a.Issues), number("mae", a.MAE), number("median_mae", a.MedianMAE),
		number("difference_low", a.Interval[0]), number("difference_high", a.Interval[1]),
		number("exact", a.Exact), number("within_one_step", a.WithinOneStep))
	for i, period := range a.OverTime {
		s.add("over_time", strconv.Itoa(i+1), date("until", period.Until),
			number("issues", period.Issues), number("mae", period.MAE), number("median_mae", period.MedianMAE))
	}
	for _, level := range a.Levels() {
		s.add("confidence", string(level.Confidence), number("issues", level.Issues), number("within_one_step", level.WithinOneStep))
	}
}

func (s *sheet) forecast(f forecast.Forecast) {
	s.add("forecast", f.Milestone, number("remaining", f.Remaining), number("points_per_week", f.Pace),
		figure{"p50", f.Finish.P50.String()}, figure{"p85", f.Finish.P85.String()}, figure{"p95", f.Finish.P95.String()})
	for _, week := range f.Velocity.Weeks {
		s.add("velocity_weeks", week.Date.String(), number("points", week.Points))
	}
	for _, sprint := range f.Velocity.Sprints {
		s.add("velocity_sprints", sprint.Name, number("points", sprint.Points))
	}
}

func (s *sheet) attention(a Attention) {
	s.add("attention", "", number("total", a.Total))
	for _, issue := range a.Issues {
		s.add("attention", issue.Key, figure{"title", issue.Title}, number("points", issue.Points), figure{"reasons", issue.because()})
	}
	for _, pair := range a.Pairs {
		s.add("inconsistent_pairs", pair[0].Key, number("points", pair[0].Points), figure{"other", pair[1].Key}, number("other_points", pair[1].Points))
	}
}
