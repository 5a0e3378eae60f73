package report

// A silent estimate is one that the bot has made but has not put on the issue. If the team sizes that issue without
// having seen the estimate, its points are a fair, "blind" test of the bot. So a Reporter must either leave silent
// estimates out, as the pages do, or record that they have been shown, as `pointbot report` and the API do.

import (
	"context"
	"slices"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/internal/planning/workload"
)

// maxDeducible is the most silent estimates that a reader could still work out from their sum.
const maxDeducible = 2

func hasSilentEstimate(issue store.Issue) bool {
	return issue.Silent && issue.Standing == reconcile.Untouched
}

// beforeListing prepares issues that are about to be shown one by one. It either removes their silent estimates, or
// records that those have been shown.
func (r Reporter) beforeListing(ctx context.Context, issues []store.Issue) error {
	if r.HideSilent {
		removeSilentEstimates(issues)
		return nil
	}
	return r.Store.NoteShown(ctx, silentKeys(issues)...)
}

func countsSilentEstimate(entry *workload.Entry) bool {
	return entry.IsWork() && entry.Size.Source == workload.SilentBot
}

// beforeSumming is for lists whose totals are about to be shown. It records a list's silent estimates as shown if they
// are so few that its total gives them away. With HideSilent the count has left those out already.
func (r Reporter) beforeSumming(ctx context.Context, lists ...workload.List) error {
	var shown []store.Key
	for _, list := range lists {
		silent := list.Where(countsSilentEstimate)
		if len(silent) > maxDeducible {
			continue
		}
		for _, entry := range silent {
			shown = append(shown, store.ParseKey(entry.ID))
		}
	}
	return r.Store.NoteShown(ctx, shown...)
}

// noteAttentionShown records that the silent estimates of the issues that an Attention names have been shown.
func (r Reporter) noteAttentionShown(ctx context.Context, attention Attention) error {
	if r.HideSilent {
		return nil
	}
	named := slices.Clone(attention.Issues)
	for _, pair := range attention.Pairs {
		named = append(named, pair[0], pair[1])
	}
	var silent []store.Key
	for _, issue := range named {
		if issue.silent {
			silent = append(silent, issue.ID)
		}
	}
	return r.Store.NoteShown(ctx, silent...)
}

func removeSilentEstimates(issues []store.Issue) {
	for i := range issues {
		if hasSilentEstimate(issues[i]) {
			issues[i].Points = 0
		}
	}
}

// silentKeys returns the keys of the issues that have a silent estimate.
func silentKeys(issues []store.Issue) []store.Key {
	var keys []store.Key
	for _, issue := range issues {
		if hasSilentEstimate(issue) {
			keys = append(keys, issue.ID)
		}
	}
	return keys
}
