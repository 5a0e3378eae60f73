// Package reconcile decides what an issue should show, and which writes get
// it there. It does no I/O: a worker reads the issue, lets the State observe
// it, and carries out the plan.
package reconcile

import (
	"time"

	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

// State is all that the bot remembers of an issue. It is stored as JSON, so
// its field names are part of the database's format.
type State struct {
	Ledger    Ledger    `json:"ledger"`
	Estimates Estimates `json:"-"`
	// Known is false until the issue has been observed once.
	Known bool `json:"known,omitempty"`
	// Handled is the time of the latest assignment that has been acted on.
	Handled time.Time `json:"handled,omitzero"`
	// Ask is what commands have asked for and not yet got.
	Ask *Ask `json:"ask,omitempty"`
	// Redo is set while the latest estimate is a failure to be tried again.
	Redo Redo `json:"redo,omitzero"`

	// Display is how the shown estimate is shown.
	Display Display `json:"display,omitzero"`
	// MarksDue says that labels and fields may be out of line with the state.
	// Without it nothing is written, so a new mode or release rewrites nothing.
	MarksDue bool `json:"marks_due,omitempty"`
	// Revision counts the changes to what the comment should say, and Posted
	// is the last of them that it is known to say.
	Revision int `json:"revision,omitempty"`
	Posted   int `json:"posted,omitempty"`
	// NoteID is the bot's comment, once it has been seen.
	NoteID string `json:"note_id,omitempty"`
	// NoComment holds after a person removed the comment, or a backfill left
	// it out, until the next command.
	NoComment bool `json:"no_comment,omitempty"`
	// Reply answers the latest command, if that needs words.
	Reply Reply `json:"reply,omitempty"`
	// Advice says why a label or field could not be written.
	Advice string `json:"advice,omitempty"`

	// LastCommand is the time of the latest command that was run.
	LastCommand time.Time `json:"last_command,omitzero"`
	// Recovered is the LastCommand of a marker that was newer than the
	// database. Commands up to then have run, though they are not on record.
	Recovered time.Time `json:"recovered,omitzero"`
	// Revealed says that the team has been shown a number.
	Revealed bool `json:"revealed,omitempty"`
	// Score holds the bot's estimate against the team's points.
	Score Score `json:"score,omitzero"`
}

// Estimates are an issue's newest estimate and the one that it shows. They
// differ where the mode keeps estimates silent.
type Estimates struct {
	Latest *Estimate `json:"latest,omitempty"`
	Shown  *Estimate `json:"shown,omitempty"`
	// New waits for the next reading of the issue. Points that this reading
	// finds were set before the estimate was made, and do not score it.
	New *Estimate `json:"new,omitempty"`
}

// Redact drops the model's words, which may quote the issue.
func (e *Estimates) Redact() {
	for _, estimate := range []**Estimate{&e.Latest, &e.Shown} {
		if old := *estimate; old != nil && (old.Reasoning+old.Question != "" || len(old.Parts) > 0) {
			redacted := *old
			redacted.Reasoning, redacted.Question, redacted.Parts = "", "", nil
			*estimate = &redacted
		}
	}
}

// Estimate is a result with what the comment says beside it. It is never
// changed once made.
type Estimate struct {
	estimator.Result
	// Fingerprint is that of the story that was estimated.
	Fingerprint string `json:"fingerprint"`
	// Cites are the ids of the similar issues. Their text is looked up for each
	// comment, so that it is stored in one place and can be deleted there.
	Cites []string `json:"cites,omitempty"`
	// Record is how the bot had done on the project at the time.
	Record Record `json:"record,omitzero"`
	// Parts are the proposed sub-items, after a split.
	Parts []Part `json:"parts,omitempty"`
}

// real reports whether e is an estimate, and not missing or a placeholder.
func (e *Estimate) real() bool { return e != nil && !e.Fallback }

// Citation is a similar issue as it is now.
type Citation struct {
	Key, URL, Title string
	Points          points.Given
}

// Record is the bot's error on a team's issues beside that of their median.
type Record struct {
	Issues      int     `json:"issues"`
	Error       float64 `json:"error"`
	MedianError float64 `json:"median_error"`
	WithinStep  float64 `json:"within_step"`
}

// Part is a proposed sub-item. It has no points if the model gave none.
type Part struct {
	Title  string        `json:"title"`
	Points points.Points `json:"points"`
}

// Display is how an estimate is shown.
type Display struct {
	// Hidden keeps the number out of sight, and writes no marks.
	Hidden bool `json:"hidden,omitempty"`
	// Explained shows the details.
	Explained bool `json:"explained,omitempty"`
	// Asked says that a command called for the marks, so a field may be
	// written even on an issue that is in progress.
	Asked bool `json:"asked,omitempty"`
}

// Setting is what a decision depends on beside the issue and the state.
type Setting struct {
	// Self is the bot's account.
	Self   trackers.User
	Mode   policy.Mode
	Labels policy.Labels
}

// writesUnasked reports whether the mode lets the bot write without a command.
func (s Setting) writesUnasked() bool {
	return s.Mode == policy.Write || s.Mode == policy.Suggest
}
