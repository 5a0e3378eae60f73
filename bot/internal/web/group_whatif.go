package web

// This file answers the what-if form on a group's page. The form is sent with GET, so the address holds the question.

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"pointbot/bot/internal/report"
	"pointbot/estimator/points"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/typed"
	"pointbot/internal/plumbing/plural"
)

// whatIf is the form, with the answer to it.
type whatIf struct {
	// Points and Share are the texts of the two fields, and Without has the keys of the ticked issues.
	Points, Share string
	Without       []string
	// ShareNote says how the share was read, if that could surprise.
	ShareNote string
	// Mistakes say what is wrong with the question.
	Mistakes                    []string
	IsPointsWrong, IsShareWrong bool
	// Answer is nil if there is no question, or a mistake.
	Answer *whatIfAnswer
}

type whatIfAnswer struct {
	// Question puts the form into words, such as "With 5 points more".
	Question string
	Forecast forecast.Forecast
	// Difference compares the likely date with that of the work as it stands. It is empty unless both have one.
	Difference string
	// Notes are those that the work as it stands does not have.
	Notes []string
}

// askWhatIf reads the form from a query, and answers it.
func askWhatIf(rawQuery string, group report.Group) whatIf {
	form, changes := readWhatIf(rawQuery)
	isQuestion := changes.Points > 0 || changes.Share > 0 || len(changes.Without) > 0
	if len(form.Mistakes) > 0 || !isQuestion {
		return form
	}
	answer, err := group.WhatIf(changes)
	if err != nil {
		form.Mistakes = append(form.Mistakes, "Leave out: "+err.Error()+".")
		return form
	}
	form.Answer = &whatIfAnswer{
		Question:   describeChanges(changes, answer),
		Forecast:   answer.Forecast,
		Difference: describeDifference(group.Forecast.Finish.P50, answer.Forecast.Finish.P50),
		Notes:      newNotes(group.Forecast, answer),
	}
	return form
}

// readWhatIf returns the form as it is to be shown again, and the changes that it asks for.
func readWhatIf(rawQuery string) (whatIf, forecast.Request) {
	query, errQuery := url.ParseQuery(rawQuery)
	form := whatIf{
		Points:  strings.TrimSpace(query.Get("points")),
		Share:   strings.TrimSpace(query.Get("share")),
		Without: typed.Keys(query["without"]),
	}
	// ParseQuery leaves out what it cannot read, such as "share=60%", and the answer would be to another question.
	if errQuery != nil {
		form.Mistakes = append(form.Mistakes, "A part of the address could not be read. Write a % sign there as %25.")
	}
	if len(form.Without) > forecast.MaxWithout {
		form.Without = form.Without[:forecast.MaxWithout]
		const format = "Leave out: a what-if takes at most %d issues. The first of them are still ticked."
		form.Mistakes = append(form.Mistakes, fmt.Sprintf(format, forecast.MaxWithout))
	}

	changes := forecast.Request{Without: form.Without}
	var err error
	if form.Points != "" {
		changes.Points, err = typed.Points(form.Points)
		err = cmp.Or(err, forecast.Request{Points: changes.Points}.Check())
		if err != nil {
			form.IsPointsWrong = true
			form.Mistakes = append(form.Mistakes, "Add: "+err.Error()+".")
		}
	}
	if form.Share != "" {
		changes.Share, err = parseShare(form.Share)
		err = cmp.Or(err, forecast.Request{Share: changes.Share}.Check())
		if err != nil {
			form.IsShareWrong = true
			form.Mistakes = append(form.Mistakes, "Share of the pace: "+err.Error()+".")
		} else {
			form.ShareNote = shareNote(form.Share)
			form.Share = shareField(changes.Share)
		}
	}
	return form, changes
}

// describeChanges returns words such as "With 5 points more, 2 issues left out and 60% of the pace".
func describeChanges(changes forecast.Request, answer report.WhatIf) string {
	var parts []string
	if changes.Points > 0 {
		parts = append(parts, answer.Forecast.Unit.Amount(points.Given(changes.Points))+" more")
	}
	if len(changes.Without) > 0 {
		parts = append(parts, plural.Count(len(answer.Without), "issue")+" left out")
	}
	if changes.Share > 0 {
		parts = append(parts, sharePercent(changes.Share)+" of the pace")
	}
	last := len(parts) - 1
	if last == 0 {
		return "With " + parts[0]
	}
	return "With " + strings.Join(parts[:last], ", ") + " and " + parts[last]
}

func describeDifference(asItStands, changed forecast.Date) string {
	if asItStands.IsZero() || changed.IsZero() {
		return ""
	}
	switch days := changed.DaysSince(asItStands); {
	case days > 0:
		return fmt.Sprintf("%s later than without these changes.", plural.Count(days, "day"))
	case days < 0:
		return fmt.Sprintf("%s earlier than without these changes.", plural.Count(-days, "day"))
	default:
		return "The likely date stays the same."
	}
}

func newNotes(asItStands forecast.Forecast, answer report.WhatIf) []string {
	var notes []string
	for _, note := range answer.Forecast.Notes {
		if !slices.Contains(asItStands.Notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}
