package reconcile

import (
	"cmp"
	"slices"

	"pointbot/trackers"
)

// followRenames keeps the ledger's marks pointing at their labels after a label
// is renamed, or the project's pattern or scale is changed. It returns the issue
// with those of these labels that no longer read as marks among its marks.
func (l *ledger) followRenames(issue trackers.Issue, bot accounts) trackers.Issue {
	l.findUnlistedLabels(issue, bot)
	issue.Marks, issue.Changes = slices.Clone(issue.Marks), slices.Clone(issue.Changes)
	for _, change := range issue.OtherChanges {
		if old, known := l.Labels[change.LabelID]; known {
			change.Mark.Slot, change.Mark.Value = old.Slot, old.Value
			issue.Changes = append(issue.Changes, change)
			if slices.Contains(issue.Labels, change.Mark.Label) && !slices.Contains(issue.Marks, change.Mark) {
				issue.Marks = append(issue.Marks, change.Mark)
			}
		}
	}
	slices.SortStableFunc(issue.Changes, func(a, b trackers.Change) int { return a.At.Compare(b.At) })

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

// findUnlistedLabels finds the labels of marks that were stored without an id,
// as format 1 did: by their value, and by who added them.
func (l *ledger) findUnlistedLabels(issue trackers.Issue, bot accounts) {
	if l.Labels != nil {
		return
	}
	l.Labels = map[string]trackers.Mark{}
	for _, change := range issue.Changes {
		if !change.Added || change.LabelID == "" || change.At.After(l.Read) {
			continue
		}
		own := slices.IndexFunc(l.Own, func(mark trackers.Mark) bool { return sameValue(mark, change.Mark) })
		if own >= 0 && bot.made(change) {
			l.Labels[change.LabelID] = l.Own[own]
		} else if l.Team != nil && sameValue(l.Team.Mark, change.Mark) && change.At.Equal(l.Changed) {
			l.Labels[change.LabelID] = l.Team.Mark
		}
	}
}

// listLabels stores the ids of the labels that the ledger's marks stand for.
func (l *ledger) listLabels(issue trackers.Issue) {
	l.Labels = map[string]trackers.Mark{}
	for _, change := range issue.Changes {
		if change.LabelID != "" && (slices.Contains(l.Own, change.Mark) || l.Team != nil && l.Team.Mark == change.Mark) {
			l.Labels[change.LabelID] = change.Mark
		}
	}
}
