package workload

import "pointbot/estimator/points"

// Row is one line of a list as it is shown to people.
type Row struct {
	// Key is empty for a row that stands for no single issue.
	Key   string `json:"story_id"`
	Title string `json:"title"`
	URL   string `json:"url,omitempty"`
	// State is "open", "done" or "dropped".
	State string `json:"state"`
	// Adds is what the row adds to the total, and Remark says why if that is not simply the issue's points.
	Adds   points.Given `json:"adds"`
	Remark string       `json:"remark,omitempty"`
	// Size is the issue's own size, whether it counts or not.
	Size Size `json:"-"`
}

// StateAndRemark returns the row's state with its remark, such as "open, unsized".
func (r Row) StateAndRemark() string {
	if r.Remark == "" || r.Remark == r.State {
		return r.State
	}
	return r.State + ", " + r.Remark
}

// Rows returns a row for each issue. Those that are restricted, or whose estimate the team has not seen, are summed up
// in the last rows instead, so that the rows still add up to the list's total.
func (l List) Rows(unit Unit) []Row {
	var rows []Row
	var restricted, silent List
	for _, entry := range l {
		switch {
		// All silent estimates share one row, because a row of only one or two would give them away.
		case entry.Size.Source == SilentBot:
			silent = append(silent, entry)
		case entry.IsRestricted():
			restricted = append(restricted, entry)
		default:
			rows = append(rows, entry.row(unit))
		}
	}
	rows = append(rows, restricted.SummaryRows("restricted")...)
	return append(rows, silent.SummaryRows("with a silent estimate")...)
}

func (e *Entry) row(unit Unit) Row {
	return Row{
		Key:    e.Key,
		Title:  e.Title,
		URL:    e.URL,
		State:  e.State.String(),
		Adds:   e.Adds,
		Remark: e.Remark(unit),
		Size:   e.Size,
	}
}

// SummaryRows returns one row for the list's work that is done and one for what is left, if it has any.
func (l List) SummaryRows(remark string) []Row {
	var rows []Row
	for _, state := range []State{Done, Open} {
		totals := l.Where(func(entry *Entry) bool { return entry.State == state }).Totals()
		if totals.Issues > 0 {
			title := Issues.Amount(points.Given(totals.Issues))
			rows = append(rows, Row{Title: title, State: state.String(), Adds: totals.Total, Remark: remark})
		}
	}
	return rows
}
