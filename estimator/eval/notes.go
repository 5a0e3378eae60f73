package eval

import (
	"fmt"
	"slices"

	"pointbot/estimator"
)

// notes say what a reader should know before trusting the figures.
func (r *replay) notes(report Report) []string {
	notes := append([]string{}, r.advice...)
	add := func(when bool, format string, args ...any) {
		if when {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	summary, estimated := report.Summary, len(report.Items)
	dated := slices.ContainsFunc(r.issues, func(issue estimator.Example) bool { return !issue.Created.IsZero() })
	add(r.sorted, "The file has no dates and is sorted by points, so it was not replayed: the model is scored alone, "+
		"and the median and mean are those of each whole project.")
	add(!dated && !r.sorted, "The file has no dates, so its order is taken as the order in time, with no lag.")
	add(summary.Issues < estimated, "Not scored, having no points: %d of %d issues.", estimated-summary.Issues, estimated)

	if i := slices.IndexFunc(report.Items, modelFailed); i >= 0 {
		add(true, "%s gave no estimate for %s of the issues (%s). The history stood in where there was one.",
			summary.Model, percent(summary.FailureRate), report.Items[i].Failure.Cause)
	}
	add(summary.Fallbacks > 0, "Scored as the fallback of %s points, with nothing to estimate from: %d of %d issues.", summary.Scale.Placeholder(), summary.Fallbacks, estimated)
	add(summary.Fallbacks > estimated/2 && summary.History && dated && r.Lag > 0,
		"Most issues are too close in time to teach each other. If they were created in bulk, try --lag 0.")
	return notes
}

func modelFailed(item Item) bool { return item.Model != estimator.NoModel && item.ModelPoints.IsZero() }
