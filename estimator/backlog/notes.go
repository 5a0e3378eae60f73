package backlog

import (
	"fmt"

	"pointbot/estimator"
)

// Summarize totals the results of the requests, and adds the notes that go below
// the table: failures, questions, items to split and inconsistencies.
func Summarize(requests []estimator.Request, results []estimator.Result) estimator.Batch {
	batch := estimator.NewBatch(results...)
	estimates := batch.Sheet().Items
	batch.Notes = append(batch.Notes, failureNotes(estimates)...)
	batch.Notes = append(batch.Notes, itemNotes(estimates)...)
	batch.Notes = append(batch.Notes, inconsistencyNotes(requests, estimates)...)
	return batch
}

// failureNotes returns one note for each way in which the model failed, however many items it affected.
func failureNotes(estimates []estimator.Estimate) []string {
	type failure struct {
		cause    string
		fallback bool
	}
	var failures []failure
	affected := map[failure]int{}
	for _, estimate := range estimates {
		f := failure{cause: estimate.Failure.Cause, fallback: estimate.Fallback}
		if f.cause == "" {
			continue
		}
		if affected[f] == 0 {
			failures = append(failures, f)
		}
		affected[f]++
	}

	notes := make([]string, len(failures))
	for i, f := range failures {
		outcome := "estimated from the history alone"
		if f.fallback {
			scale := estimates[0].Scale
			outcome = fmt.Sprintf("not estimated, with %s as a placeholder", scale.Name(scale.Placeholder()))
		}
		notes[i] = fmt.Sprintf("%s %s: %s.", plural(affected[f], "item was", "items were"), outcome, f.cause)
	}
	return notes
}

// itemNotes returns a note for each item that is too vague or too large.
func itemNotes(estimates []estimator.Estimate) []string {
	var notes []string
	for _, estimate := range estimates {
		switch {
		case estimate.Question != "":
			notes = append(notes, vagueNote(estimate.Title, estimate.Question))
		case estimate.TooLarge():
			size := formatPoints(estimate.Scale, estimate.Points)
			note := fmt.Sprintf("'%s' (%s): Consider breaking this down into smaller stories.", estimate.Title, size)
			notes = append(notes, note)
		}
	}
	return notes
}

func vagueNote(title, question string) string {
	return fmt.Sprintf("'%s' is too vague to estimate. %s", title, question)
}

// inconsistencyNotes describes the strongest inconsistencies, and counts the others.
func inconsistencyNotes(requests []estimator.Request, estimates []estimator.Estimate) []string {
	var rows []Row
	for i, estimate := range estimates {
		if hasPoints(estimate) {
			rows = append(rows, Row{Story: requests[i].Story.Trimmed(), Size: estimate.Points, Scale: estimate.Scale})
		}
	}
	pairs, total := Inconsistencies(rows)
	var notes []string
	for _, pair := range pairs {
		notes = append(notes, pair.String())
	}
	if total == len(pairs) {
		return notes
	}
	others := plural(total-len(pairs), "more possible inconsistency", "more possible inconsistencies")
	if len(rows) > maxCandidates {
		others = "at least " + others
	}
	return append(notes, fmt.Sprintf("And %s.", others))
}

// hasPoints reports whether an item was really estimated: it is not too vague, and its points are no placeholder.
func hasPoints(estimate estimator.Estimate) bool {
	return estimate.Question == "" && !estimate.Fallback
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
