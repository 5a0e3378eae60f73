package report

// This file makes the rows that say how each open milestone and epic stands.

import (
	"cmp"
	"context"
	"slices"

	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// Row is an open milestone or epic that has work left.
type Row struct {
	Kind workload.Kind `json:"kind"`
	ID   string        `json:"id"`
	// Key is empty for a milestone.
	Key  string `json:"key,omitempty"`
	Name string `json:"name"`
	URL  string `json:"url,omitempty"`

	// Unit is that of Total, Done and Remaining.
	Unit      workload.Unit `json:"unit"`
	Total     float64       `json:"total"`
	Done      float64       `json:"done"`
	Remaining float64       `json:"remaining"`
	// IsPartial is true if an epic also has open work in projects that are not counted here.
	IsPartial bool `json:"partial,omitempty"`
	Timing
}

// Timing says when a milestone or an epic is due, and when it will be done. One that is closed, or has no work left,
// has only its due date.
type Timing struct {
	Due       forecast.Date   `json:"due"`
	Finish    forecast.Finish `json:"finish"`
	DueChance *float64        `json:"due_chance"`
	IsEndless bool            `json:"endless"`
	Risk      Risk            `json:"risk,omitempty"`
	// Trend is how the likely date has moved. It is nil if there is no earlier date to compare it with.
	Trend *forecast.Move `json:"trend"`

	outlook forecast.Outlook
}

// openGroup is an open milestone or epic that has work left, with today's outlook.
type openGroup struct {
	*workload.Group
	outlook forecast.Outlook
	risk    Risk
}

// board holds all that the rows of one page or report are made from, so that they share one count of the work.
type board struct {
	reporter   Reporter
	forecaster *forecast.Forecaster
	// open leaves out the restricted epics, which restricted counts.
	open       []openGroup
	restricted int
	trends     trends
}

func (r Reporter) newBoard(ctx context.Context, subject Subject, forecaster *forecast.Forecaster) (*board, error) {
	trends, err := r.readTrends(ctx, subject, forecaster)
	if err != nil {
		return nil, err
	}
	b := &board{reporter: r, forecaster: forecaster, trends: trends}
	for _, group := range forecaster.Work().OpenGroups() {
		if group.IsRestricted() {
			b.restricted++
			continue
		}
		outlook := forecaster.Outlook(group)
		b.open = append(b.open, openGroup{Group: group, outlook: outlook, risk: riskOf(group, outlook)})
	}
	return b, nil
}

// readBoard counts the present work of a project or a team, and returns its board.
func (r Reporter) readBoard(ctx context.Context, subject Subject) (*board, error) {
	question, err := r.ask(ctx, subject.Members, forecast.Request{})
	if err != nil {
		return nil, err
	}
	return r.newBoard(ctx, subject, question.forecaster)
}

func (b *board) counts() Counts {
	counts := Counts{
		Milestones: len(b.forecaster.Work().Sprints),
		Open:       len(b.open) + b.restricted,
		Restricted: b.restricted,
	}
	for _, group := range b.open {
		if group.Kind == workload.KindEpic {
			counts.Epics++
		}
		switch {
		case group.risk == LongOverdue:
			counts.LongOverdue++
		case group.risk != "":
			counts.Risks++
		case group.outlook.DueChance != nil:
			counts.OnTrack++
		}
	}
	return counts
}

// RowList is a part of a list of rows.
type RowList struct {
	Rows []Row
	// Count is the length of the whole list.
	Count int
	// Restricted counts the open epics that no list has, because they may not be named.
	Restricted int
}

// Epics returns one page of the open epics of a project or a team.
func (r Reporter) Epics(ctx context.Context, subject Subject, skip, limit int) (RowList, error) {
	b, err := r.readBoard(ctx, subject)
	if err != nil {
		return RowList{}, err
	}
	epics := b.epics()
	rows, err := b.rows(ctx, partOf(epics, skip, limit))
	if err != nil {
		return RowList{}, err
	}
	return RowList{Rows: rows, Count: len(epics), Restricted: b.restricted}, nil
}

// epics returns the open epics: those with a due date by that date, then the others by their likely date, and last
// those that are long overdue.
func (b *board) epics() []openGroup {
	epics := b.openWhere(func(group openGroup) bool { return group.Kind == workload.KindEpic })
	slices.SortStableFunc(epics, func(x, y openGroup) int {
		return cmp.Or(
			falseFirst(x.risk == LongOverdue, y.risk == LongOverdue),
			earliestFirst(x.outlook.Due, y.outlook.Due),
			earliestFirst(x.outlook.Finish.P50, y.outlook.Finish.P50),
		)
	})
	return epics
}

func (b *board) openWhere(condition func(openGroup) bool) []openGroup {
	var kept []openGroup
	for _, group := range b.open {
		if condition(group) {
			kept = append(kept, group)
		}
	}
	return kept
}

// rows returns the rows of some groups that are about to be shown.
func (b *board) rows(ctx context.Context, groups []openGroup) ([]Row, error) {
	rows := make([]Row, len(groups))
	lists := make([]workload.List, len(groups))
	for i, group := range groups {
		lists[i] = group.Issues
		rows[i] = Row{
			Kind:      group.Kind,
			ID:        group.ID,
			Key:       group.Key,
			Name:      group.Name,
			URL:       group.URL,
			Unit:      group.outlook.Unit,
			Total:     group.outlook.Total,
			Done:      group.outlook.Done,
			Remaining: group.outlook.Remaining,
			IsPartial: group.OpenOutside > 0,
			Timing:    b.timingOf(group),
		}
	}
	if err := b.reporter.beforeSumming(ctx, lists...); err != nil {
		return nil, err
	}
	return rows, nil
}

func (b *board) timingOf(group openGroup) Timing {
	return Timing{
		Due:       group.outlook.Due,
		Finish:    group.outlook.Finish,
		DueChance: group.outlook.DueChance,
		IsEndless: group.outlook.IsEndless,
		Risk:      group.risk,
		Trend:     b.trends.inAWeek(group),
		outlook:   group.outlook,
	}
}

// earliestFirst orders dates, and puts the zero Date last.
func earliestFirst(a, b forecast.Date) int {
	return cmp.Or(falseFirst(a.IsZero(), b.IsZero()), a.Compare(b.Time))
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}
