package reconcile

import (
	"pointbot/bot/internal/stored"
	"pointbot/estimator"
	"pointbot/estimator/story"
	"pointbot/trackers"
)

// Step is one piece of I/O. The worker carries it out, and gives the result to
// the step's Done where it has one. If the step fails, the visit ends.
type Step interface{ isStep() }

type step struct{}

func (step) isStep() {}

// ReadIssue reads the issue afresh.
type ReadIssue struct {
	step
	Done func(trackers.Issue, Setting)
}

// CheckRights asks whether a user may edit the project's issues.
type CheckRights struct {
	step
	User trackers.User
	// Fresh forbids an answer from a cache, as for a command.
	Fresh bool
	Done  func(editor bool)
}

// Save stores the state, and checks that the worker still has the issue. One
// comes before each write to the tracker.
type Save struct {
	step
	Issue     trackers.Issue
	State     stored.State
	Estimates Estimates
	Summary   Summary
	Due       bool
	// Ran are the commands that led to the state, with their outcomes.
	Ran []Command
}

// Teach stores what the issue teaches, which is nothing if Example is nil.
type Teach struct {
	step
	Example *Example
}

// NoteAssignment logs the metadata of a newly assigned issue.
type NoteAssignment struct{ step }

// NoteSkip tells why the issue is not sent to the estimator. An empty reason is a story that has not changed.
type NoteSkip struct {
	step
	Reason string
}

// CheckLoad looks up what could put an estimate off.
type CheckLoad struct {
	step
	Account string
	Done    func(Load)
}

// Load is what could put an estimate off.
type Load struct {
	// Importing says that the project's history is still being read.
	Importing bool
	// These count the last hour's model calls.
	ByIssue, ByAccount int
}

// Call is a call of the estimator.
type Call struct {
	Story    story.Story
	Strategy estimator.Strategy
	// Account is the id of whoever the call counts against.
	Account string
	// Commanded calls count even if the model's server fails.
	Commanded bool
}

// EstimateStory estimates the story.
type EstimateStory struct {
	step
	Call
	// HasPoints says that the team has set points, so the model's answer must not replace an earlier one.
	HasPoints bool
	Done      func(estimator.Estimate, Record)
}

// SplitStory asks for sub-items.
type SplitStory struct {
	step
	Call
	Done func([]estimator.Estimate, error)
}

// WriteMarks writes labels, or fields.
type WriteMarks struct {
	step
	Writes
	// Done returns the error if it must end the visit.
	Done func(error) error
}

// WriteComment posts a comment, or edits one if NoteID is set.
type WriteComment struct {
	step
	NoteID string
	// Cites are the ids of the examples that Comment needs.
	Cites   []string
	Comment func([]Citation) trackers.Comment
	// Done returns the error if it must end the visit.
	Done func(noteID string, err error) error
}

// DeleteComment deletes a comment, if it is still there.
type DeleteComment struct {
	step
	NoteID string
}

// React puts a thumb on a command.
type React struct {
	step
	NoteID string
	Up     bool
}
