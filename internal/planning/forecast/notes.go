package forecast

import (
	"fmt"

	"pointbot/internal/planning/workload"
	"pointbot/internal/plumbing/plural"
)

// This file holds the notes that say what a forecast assumes. Those about the pace are in pacenotes.go.

// notesOn returns a forecast's notes. The list is never nil, so that it is [] in JSON.
func (f Forecast) notesOn(work *workload.Snapshot) []string {
	notes := []string{}
	if f.Unit == workload.Issues && len(work.Entries)+len(work.Finished) > 0 {
		notes = append(notes, "The team does not give points, so all work is counted in issues.")
	}
	if !f.hasEnoughHistory {
		notes = append(notes, f.tooLittleHistoryNote())
	}
	if f.IsEndless {
		notes = append(notes, f.endlessNote())
	}
	if !f.Finish.P50.IsZero() {
		notes = append(notes, f.basisNote())
	}
	if !f.atPresentShare.IsZero() {
		const format = "The dates expect its share to rise, as it usually does. At the present one it would take until %s."
		notes = append(notes, fmt.Sprintf(format, f.Day(f.atPresentShare)))
	}
	if f.question.Group != nil {
		notes = append(notes, f.groupNotes()...)
	}
	return notes
}

func (f Forecast) endlessNote() string {
	const format = "In a week the work grows by %s, and the team finishes %s of it. " +
		"It gets a date once less is added, or once it gets more of the pace."
	finished := f.amount(roundTo(f.situation.share*f.situation.perWeek, 10))
	return fmt.Sprintf(format, f.amount(f.Growth), finished)
}

// basisNote says what the dates mostly rest on.
func (f Forecast) basisNote() string {
	s := f.situation
	switch {
	case f.Kind == "" && f.question.Share > 0:
		return "No milestone is included. The dates assume that the work steadily gets its share, and that nothing is added."
	case f.Kind == "":
		return "No milestone is included. The dates assume that the team works on nothing else, and that nothing is added."
	case f.question.Share > 0:
		return "The dates assume that the work steadily gets that share from today until it is done."
	case s.weightOfArithmetic() >= mostly:
		return "The dates follow from how fast this work has lately been finished, and how fast it has grown."
	case s.weightOfExperience() >= mostly:
		return fmt.Sprintf("The dates follow from how long the team's other %ss took.", f.Kind)
	default:
		return "This work has no steady past of its own, so the dates are mostly based on usual teams, " +
			"where the last issues linger."
	}
}

// groupNotes say what a group's total leaves out, and how it counts the issues without the team's points.
func (f Forecast) groupNotes() []string {
	var notes []string
	if leftOut := f.question.Without.Totals(); leftOut.Issues > 0 {
		const format = "The question leaves out %s."
		notes = append(notes, fmt.Sprintf(format, plural.Count(leftOut.Issues, "open issue")))
	}
	for _, closed := range f.question.notOpen {
		notes = append(notes, closed.Key+" is not open, so leaving it out changes nothing.")
	}
	if f.question.keepsRestricted {
		notes = append(notes, "Restricted children cannot be left out, and still count.")
	}
	if f.countedElsewhere > 0 {
		const format = "The total leaves out work of %s, because it is counted with a parent or with children " +
			"outside this %s."
		where := "work"
		if f.Kind == workload.KindMilestone {
			where = "sprint"
		}
		notes = append(notes, fmt.Sprintf(format, plural.Count(f.countedElsewhere, "open issue"), where))
	}
	if outside := f.question.Group.OpenOutside; outside > 0 {
		const format = "The total leaves out %s of the epic in other projects. A team's forecast counts all its projects."
		notes = append(notes, fmt.Sprintf(format, plural.Count(outside, "open issue")))
	}
	if f.Unit == workload.Points {
		notes = append(notes, sizeNotes(f.question.issues().Where((*workload.Entry).IsLeft))...)
	}
	return notes
}

func (f Forecast) tooLittleHistoryNote() string {
	needed := "finished issues with points"
	if f.Unit == workload.Issues {
		needed = "finished issues"
	}
	const format = "There is too little history for a date. " +
		"It takes %d weeks of %s, and some in %d of the last twelve weeks."
	return fmt.Sprintf(format, minHistoryWeeks, needed, minActiveWeeks)
}

// sizeNotes say how the open issues without the team's points are counted.
func sizeNotes(left workload.List) []string {
	guessed := left.Where(func(entry *workload.Entry) bool { return entry.Size.IsGuess() })
	assumed := left.Where(func(entry *workload.Entry) bool { return entry.IsAssumed })
	neverSized := left.Where(func(entry *workload.Entry) bool { return entry.IsNeverSized })

	var notes []string
	if len(guessed) > 0 {
		const format = "The bot's points count with their uncertainty, for %s."
		notes = append(notes, fmt.Sprintf(format, plural.Count(len(guessed), "issue")))
	}
	if len(assumed) > 0 {
		const format = "The team's average size stands in for %s without points, and adds %s."
		total := workload.Points.Amount(assumed.Totals().Total)
		notes = append(notes, fmt.Sprintf(format, plural.Count(len(assumed), "issue"), total))
	}
	if len(neverSized) > 0 {
		const format = "No points are counted for %s of a kind that the team finishes without points, " +
			"because the pace has none for them either."
		notes = append(notes, fmt.Sprintf(format, plural.Count(len(neverSized), "issue")))
	}
	return notes
}
