package trackers

import (
	"context"
	"fmt"
)

// Inspector is a Tracker that can check whether a project is set up for the bot.
type Inspector interface {
	// Inspect checks the permissions of the bot's account and the project's
	// configuration. It changes nothing.
	Inspect(ctx context.Context, project Project, needs Needs) []Finding
}

// SiteInspector is a Tracker that can check the settings that hold for all its projects.
type SiteInspector interface {
	// InspectSite changes nothing.
	InspectSite(ctx context.Context) []Finding
}

// Needs lists what the bot will do in a project besides reading it.
type Needs struct {
	// Writes is true if the bot will change issues or comment on them.
	Writes bool
	// Labels lists the kinds of label that the bot will set.
	Labels []Slot
	// Field is true if the bot will write its estimates into a field.
	Field bool
}

// Finding is the outcome of one check.
type Finding struct {
	Verdict Verdict
	// Subject names what was checked, such as "labels".
	Subject string
	// Text says what was found and, if it is a problem, how to fix it.
	Text string
}

// Verdict says whether a check passed.
type Verdict string

// The verdicts, from best to worst.
const (
	OK      Verdict = "ok"
	Warning Verdict = "warning"
	Broken  Verdict = "broken"
)

// Of returns a Finding with this verdict. Its text is formatted as by fmt.Sprintf.
func (v Verdict) Of(subject, format string, args ...any) Finding {
	return Finding{Verdict: v, Subject: subject, Text: fmt.Sprintf(format, args...)}
}
