package backlog

import (
	"fmt"
	"slices"

	"pointbot/estimator"
)

// Summarize totals the results of the requests, and adds the notes that stand
// below the table: failures, questions, items to split and inconsistencies.
func Summarize(requests []estimator.Request, results []estimator.Result) estimator.Batch {
	batch := estimator.NewBatch(results...)
	estimates := batch.Sheet().Items
	batch.Notes = append(batch.Notes, failureNotes(estimates)...)
	var rows []Row
	for i, result := range estimates {
		switch {
		case result.Question != "":
			batch.Notes = append(batch.Notes, fmt.Sprintf("'%s' is too vague to estimate. %s", result.Title, result.Question))
		case result.TooLarge():
			batch.Notes = append(batch.Notes, fmt.Sprintf("'%s' (%s): Consider breaking this down into smaller stories.", result.Title, pts(result.Scale, result.Points)))
		}
		if result.Question == "" && !result.Fallback {
			rows = append(rows, Row{Story: requests[i].Story.Trimmed(), Size: result.Points, Scale: result.Scale})
		}
	}
	pairs, total := Inconsistencies(rows)
	for _, pair := range pairs {
		batch.Notes = append(batch.Notes, pair.String())
	}
	if more := total - len(pairs); more > 0 {
		bound := ""
		if len(rows) > maxRivals {
			bound = "at least "
		}
		batch.Notes = append(batch.Notes, fmt.Sprintf("And %s%s.", bound, count(more, "more possible inconsistency", "more possible inconsistencies")))
	}
	return batch
}

// failureNotes has one note for each cause, however many items it struck.
func failureNotes(results []estimator.Estimate) []string {
	type outcome struct {
		cause    string
		fallback bool
	}
	var outcomes []outcome
	struck := map[outcome]int{}
	for _, result := range results {
		if o := (outcome{result.Failure.Cause, result.Fallback}); o.cause != "" {
			if !slices.Contains(outcomes, o) {
				outcomes = append(outcomes, o)
			}
			struck[o]++
		}
	}
	notes := make([]string, len(outcomes))
	for i, o := range outcomes {
		what := "estimated from the history alone"
		if o.fallback {
			what = "not estimated, with " + results[0].Scale.Name(results[0].Scale.Placeholder()) + " as a placeholder"
		}
		notes[i] = fmt.Sprintf("%s %s: %s.", count(struck[o], "item was", "items were"), what, o.cause)
	}
	return notes
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
