package reconcile

import (
	"cmp"
	"slices"

	"pointbot/trackers"
)

// followRenames updates the ledger's marks after a label was renamed, or after the project's label pattern or scale
// was changed. It finds the labels by their ids. It returns the issue as withRenamedLabels gives it.
func (l *ledger) followRenames(issue trackers.Issue, bot accounts) trackers.Issue {
	if l.Labels == nil {
		l.Labels = l.guessLabelIDs(issue, bot)
	}
	issue = l.withRenamedLabels(issue)

	renamed := map[trackers.Mark]trackers.Mark{}
	for _, change := range issue.Changes {
		if old, known := l.Labels[change.LabelID]; known {
			renamed[old] = change.Mark
		}
	}
	for i, mark := range l.Own {
		l.Own[i] = cmp.Or(renamed[mark], mark)
	}
	if l.Team != nil {
		l.Team.Mark = cmp.Or(renamed[l.Team.Mark], l.Team.Mark)
	}
	return issue
}

// withRenamedLabels returns the issue with the ledger's labels among its marks and changes, even those that were
// renamed to something that the adapter no longer reads as a mark, such as "three".
func (l *ledger) withRenamedLabels(issue trackers.Issue) trackers.Issue {
	issue.Marks = slices.Clone(issue.Marks)
	issue.Changes = slices.Clone(issue.Changes)
	for _, change := range issue.OtherChanges {
		old, known := l.Labels[change.LabelID]
		if !known {
			continue
		}
		change.Mark.Slot = old.Slot
		change.Mark.Value = old.Value
		issue.Changes = append(issue.Changes, change)
		if slices.Contains(issue.Labels, change.Mark.Label) && !slices.Contains(issue.Marks, change.Mark) {
			issue.Marks = append(issue.Marks, change.Mark)
		}
	}
	slices.SortStableFunc(issue.Changes, func(a, b trackers.Change) int { return a.At.Compare(b.At) })
	return issue
}

// guessLabelIDs finds the labels of the ledger's marks by their values and by who added them. It is for a ledger from
// the database's first format, which stored no ids.
func (l *ledger) guessLabelIDs(issue trackers.Issue, bot accounts) map[string]trackers.Mark {
	labels := map[string]trackers.Mark{}
	for _, change := range issue.Changes {
		if !change.Added || change.LabelID == "" || change.At.After(l.Read) {
			continue
		}
		own := slices.IndexFunc(l.Own, hasValueOf(change.Mark))
		switch {
		case own >= 0 && bot.made(change):
			labels[change.LabelID] = l.Own[own]
		case l.Team != nil && sameValue(l.Team.Mark, change.Mark) && change.At.Equal(l.Changed):
			labels[change.LabelID] = l.Team.Mark
		}
	}
	return labels
}

// listLabels stores the ids of the labels that the ledger's marks stand for.
func (l *ledger) listLabels(issue trackers.Issue) {
	l.Labels = map[string]trackers.Mark{}
	for _, change := range issue.Changes {
		isTracked := slices.Contains(l.Own, change.Mark) || l.isTeams(change.Mark)
		if isTracked && change.LabelID != "" {
			l.Labels[change.LabelID] = change.Mark
		}
	}
}
