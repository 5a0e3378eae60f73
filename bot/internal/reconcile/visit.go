package reconcile

import (
	"time"

	"pointbot/bot/policy"
	"pointbot/trackers"
)

// Task is what a visit is for.
type Task int

// The tasks.
const (
	// Tend does whatever the issue needs.
	Tend Task = iota
	// Learn reads the issue's points, and writes nothing to the tracker.
	Learn
	// Backfill estimates the issue whatever its age, and posts no comment.
	Backfill
	// BackfillWithComment is Backfill with the comment.
	BackfillWithComment
	// Undo removes what the bot wrote.
	Undo
)

// Reason says why an issue is visited.
type Reason struct {
	Task Task
	// Assigned says that a webhook told of an assignment.
	Assigned bool
	// RetryPlaceholder says that there is now another model, or a history.
	RetryPlaceholder bool
	// Quiet says that a room needs an estimate, which the issue must not show.
	Quiet bool
}

// Result is what came of a visit.
type Result struct {
	// Example is what the issue teaches, and Skip says why that is nothing.
	Example *Example
	Skip    Skip
	// Estimate is the issue's latest estimate, if any.
	Estimate *Estimate
	// Wrote says that the issue was changed.
	Wrote bool
	// Trouble is a lasting problem that did not stop the visit.
	Trouble string
	// RedoAt is when to visit again, if ever.
	RedoAt time.Time
	// Importing says that the visit must be made again once the project's history is read.
	Importing bool
}

// Visit decides, step by step, what to do with one issue.
type Visit struct {
	reason Reason
	now    func() time.Time

	state    State
	commands []Command
	due      bool
	shown    bool

	// These are from the latest reading.
	issue   trackers.Issue
	setting Setting
	bot     accounts
	// editors holds the rights that have been looked up, by account.
	editors map[string]bool

	// ran are the commands whose outcomes are not saved yet.
	ran    []Command
	result Result
	// do hands a step to the worker, and reports whether the visit goes on.
	do func(Step) bool
}

// NewVisit starts a visit.
func NewVisit(memory Memory, reason Reason, now func() time.Time) *Visit {
	v := &Visit{reason: reason, now: now, state: loadState(memory.State, memory.Estimates), commands: memory.Commands, due: memory.Due, shown: memory.Shown, editors: map[string]bool{}}
	return v
}

// Steps yields the steps of the visit. Each depends on the results of those before it.
func (v *Visit) Steps(yield func(Step) bool) {
	v.do = yield
	if !v.read() {
		return
	}
	switch v.reason.Task {
	case Learn:
		v.result.RedoAt = v.state.estimate.Redo.At
		_ = v.teach() && v.save()
	case Undo:
		_ = v.teach() && v.undo()
	default:
		_ = v.takeIn() && v.estimateIfDue() && v.write()
	}
}

// Result returns what has come of the visit so far.
func (v *Visit) Result() Result {
	v.result.Estimate = v.state.estimate.Latest
	return v.result
}

func (v *Visit) backfilling() bool {
	return v.reason.Task == Backfill || v.reason.Task == BackfillWithComment
}

func (v *Visit) ignored() bool { return v.setting.Ignore.Match(v.issue) != "" }

// read accounts for what has changed on the issue.
func (v *Visit) read() bool {
	if !v.do(ReadIssue{Done: func(issue trackers.Issue, setting Setting) { v.issue, v.setting = issue, setting }}) {
		return false
	}
	if v.setting.Mode == policy.OnRequest && v.backfilling() {
		v.setting.Mode = policy.Write // A backfill is the request that the mode waits for.
	}
	v.observe()
	teams, _ := v.choice()
	return teams.Source != atOpening || v.lookUp(v.issue.Author)
}

// lookUp sees to it that editors has a user.
func (v *Visit) lookUp(user trackers.User) bool {
	_, known := v.editors[user.ID]
	return known || v.do(CheckRights{User: user, Done: func(editor bool) { v.editors[user.ID] = editor }})
}

func (v *Visit) save() bool {
	save := Save{Issue: v.issue, State: v.state.stored(), Estimates: v.state.estimate.Estimates, Summary: v.summary(), Due: v.due, Ran: v.ran}
	if v.ran = nil; v.issue.Restricted {
		save.Estimates = save.Estimates.Redacted()
	}
	return v.do(save)
}

func (v *Visit) teach() bool {
	v.result.Example, v.result.Skip = v.example()
	return v.do(Teach{Example: v.result.Example})
}

// takeIn deals with what people have done since the last visit: an assignment, commands and answers.
func (v *Visit) takeIn() bool {
	if v.isNewlyAssigned() {
		if v.state.estimate.Assigned, v.due = v.issue.AssignedAt, true; !v.do(NoteAssignment{}) {
			return false
		}
	}
	v.adopt()
	v.gatherCommands()
	if !v.checkCommandRights() {
		return false
	}
	v.runCommands()
	for _, note := range v.possibleAnswers() {
		if note.Author.ID != v.issue.Author.ID && !v.lookUp(note.Author) {
			return false
		}
	}
	v.takeAnswers()
	return (len(v.ran) == 0 || v.save()) && v.teach()
}

// checkCommandRights asks the tracker, once for each account, for the rights that no webhook gave.
func (v *Visit) checkCommandRights() bool {
	rights := map[string]trackers.Rights{}
	for i := range v.commands {
		c := &v.commands[i]
		if c.Outcome != "" || c.Rights != trackers.UnknownRights || v.ignored() {
			continue
		}
		record := func(editor bool) {
			if rights[c.By.ID] = trackers.Reader; editor {
				rights[c.By.ID] = trackers.Editor
			}
		}
		if rights[c.By.ID] == trackers.UnknownRights && !v.do(CheckRights{User: c.By, Fresh: true, Done: record}) {
			return false
		}
		c.Rights = rights[c.By.ID]
	}
	return true
}

func (v *Visit) isNewlyAssigned() bool {
	at, handled := v.issue.AssignedAt, v.state.estimate.Assigned
	unseen := at.After(handled) && (v.due || !at.Before(v.setting.Arrived))
	return !v.ignored() && (unseen || v.reason.Assigned && handled.IsZero())
}
