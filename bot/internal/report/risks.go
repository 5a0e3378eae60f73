package report

// This file says which milestones and epics are late or at risk, and which of them are the worst.

import (
	"cmp"
	"context"
	"slices"

	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// longOverdueDays is for how long work must have been both overdue and untouched to count as LongOverdue.
const longOverdueDays = 28

// Risk says why a milestone or an epic needs a look. It is empty if it does not.
type Risk string

const (
	// Late means that the due date has passed.
	Late Risk = "late"
	// AtRisk means that the due date has less than an even chance, or that the work grows as fast as it is done.
	AtRisk Risk = "at risk"
	// LongOverdue means that nobody plans with the due date any more. It passed over a year ago, or else over
	// longOverdueDays ago, and nothing was finished in as many days.
	LongOverdue Risk = "long overdue"
)

// riskOf says how a group stands, both for its row and for its own page. A closed group has no risk, even if some open
// issues were left in it.
func riskOf(group *workload.Group, outlook forecast.Outlook) Risk {
	risk := outlook.Risk()
	switch {
	case group.IsClosed():
		return ""
	case risk == forecast.Late && isLongOverdue(group, outlook):
		return LongOverdue
	case risk == forecast.Late:
		return Late
	case risk == forecast.AtRisk:
		return AtRisk
	default:
		return ""
	}
}

func isLongOverdue(group *workload.Group, outlook forecast.Outlook) bool {
	if outlook.Due.Before(outlook.At.AddDate(-1, 0, 0)) {
		return true
	}
	lately := outlook.At.AddDays(-longOverdueDays).Time
	wasDoneLately := func(entry *workload.Entry) bool { return entry.IsDone() && entry.Closed.After(lately) }
	return outlook.Due.Before(lately) && !slices.ContainsFunc(group.Issues, wasDoneLately)
}

// Risks returns one page of the milestones and epics that are late, at risk or long overdue, the worst first.
func (r Reporter) Risks(ctx context.Context, subject Subject, skip, limit int) (RowList, error) {
	b, err := r.readBoard(ctx, subject)
	if err != nil {
		return RowList{}, err
	}
	risks := slices.Concat(b.pressing(), b.longOverdue())
	rows, err := b.riskRows(ctx, partOf(risks, skip, limit))
	if err != nil {
		return RowList{}, err
	}
	return RowList{Rows: rows, Count: len(risks), Restricted: b.restricted}, nil
}

// pressing returns the groups that are late or at risk, the worst first. The late ones lead, by how much is left. The
// others follow by their chance, and those without a due date come last.
func (b *board) pressing() []openGroup {
	late := b.withRisk(Late)
	slices.SortStableFunc(late, mostLeftFirst)
	atRisk := b.withRisk(AtRisk)
	slices.SortStableFunc(atRisk, func(x, y openGroup) int {
		return cmp.Or(
			falseFirst(x.outlook.Due.IsZero(), y.outlook.Due.IsZero()),
			cmp.Compare(chanceOf(x.outlook), chanceOf(y.outlook)),
			earliestFirst(x.outlook.Due, y.outlook.Due),
			mostLeftFirst(x, y),
		)
	})
	return slices.Concat(late, atRisk)
}

// longOverdue returns the groups that are long overdue, the one that was due last first.
func (b *board) longOverdue() []openGroup {
	overdue := b.withRisk(LongOverdue)
	slices.SortStableFunc(overdue, func(x, y openGroup) int { return y.outlook.Due.Compare(x.outlook.Due.Time) })
	return overdue
}

func (b *board) withRisk(risk Risk) []openGroup {
	return b.openWhere(func(group openGroup) bool { return group.risk == risk })
}

func mostLeftFirst(x, y openGroup) int {
	return cmp.Compare(y.outlook.Remaining, x.outlook.Remaining)
}

// chanceOf returns the due date's chance, or 0 if there is none.
func chanceOf(outlook forecast.Outlook) float64 {
	if outlook.DueChance == nil {
		return 0
	}
	return *outlook.DueChance
}

// riskRows is like rows, but a group whose date has not moved in a week gets its last move before that as its trend.
// That move is the likely reason why the group is on the list.
func (b *board) riskRows(ctx context.Context, groups []openGroup) ([]Row, error) {
	rows, err := b.rows(ctx, groups)
	if err != nil {
		return nil, err
	}
	for i, group := range groups {
		if rows[i].Trend == nil || rows[i].Trend.Days != 0 {
			continue
		}
		last, err := b.trends.lastMove(ctx, group)
		if err != nil {
			return nil, err
		}
		rows[i].Trend = cmp.Or(last, rows[i].Trend)
	}
	return rows, nil
}
