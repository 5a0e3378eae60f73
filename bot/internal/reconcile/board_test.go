package reconcile

import (
	"slices"
	"strconv"
	"time"

	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

var (
	self   = trackers.User{ID: "1", Login: "pointbot"}
	editor = trackers.User{ID: "2", Login: "editor"}
)

func label(value string) trackers.Mark {
	return trackers.Mark{Slot: trackers.PointsLabel, Value: value}
}
func field(value string) trackers.Mark {
	return trackers.Mark{Slot: trackers.PointsField, Value: value}
}

func confidence(value string) trackers.Mark {
	return trackers.Mark{Slot: trackers.ConfidenceLabel, Value: value}
}

// board is an issue and its state, for tests of the rules alone. Its methods stand for what a tracker and a visit do.
type board struct {
	state   State
	reading Reading
	issue   trackers.Issue
	setting Setting
	family  Family
	// dates is what a forecast would give, and forecasts counts those that were made.
	dates     CommentDates
	forecasts int
	now       time.Time
}

// newBoard returns a new issue that has been read once, in a project that gets points and confidence labels.
func newBoard() *board {
	b := &board{now: time.Unix(1e9, 0)}
	b.setting = Setting{Self: self, Arrived: b.now}
	b.setting.Mode = policy.Write
	b.setting.Labels = policy.Labels{trackers.PointsLabel, trackers.ConfidenceLabel}
	b.issue = trackers.Issue{Title: "Export orders as CSV", Author: editor, Created: b.tick()}
	b.observe()
	return b
}

func (b *board) tick() time.Time {
	b.now = b.now.Add(time.Second)
	return b.now
}

func (b *board) observe() { b.state, b.reading = b.state.Observe(b.issue, b.setting, Reason{}) }

// add puts a mark on the issue. Like a tracker, it first removes what the mark's slot holds.
func (b *board) add(by trackers.User, mark trackers.Mark) {
	for _, old := range slices.Clone(b.issue.Marks) {
		if old.Slot == mark.Slot && old.Label == mark.Label {
			b.remove(by, old)
		}
	}
	b.issue.Marks = append(b.issue.Marks, mark)
	b.issue.Changes = append(b.issue.Changes, trackers.Change{Mark: mark, Added: true, By: by, At: b.tick()})
}

func (b *board) remove(by trackers.User, mark trackers.Mark) {
	if slices.Contains(b.issue.Marks, mark) {
		b.issue.Marks = without(b.issue.Marks, mark)
		b.issue.Changes = append(b.issue.Changes, trackers.Change{Mark: mark, By: by, At: b.tick()})
	}
}

// command returns an editor's comment, made now, as a command.
func (b *board) command(text string) Command {
	at := b.tick()
	c, _ := CommandIn(trackers.Note{ID: strconv.FormatInt(at.Unix(), 10), Author: editor, Body: text, Created: at})
	c.Rights = trackers.Editor
	return c
}

func (b *board) run(c Command) { b.state, _ = b.state.RunCommands([]Command{c}, b.reading, b.now) }

func (b *board) say(text string) { b.run(b.command(text)) }

func (b *board) keep(made estimator.Estimate) {
	call := b.state.Call(b.reading, b.now)
	call.Estimate = true
	b.state = b.state.KeepAnswer(Answer{Call: call, Estimate: made}, Tend)
}

func (b *board) adopt() {
	b.observe()
	b.state = b.state.AdoptEstimate(b.reading, b.now)
}

func (b *board) estimate(given points.Given) {
	b.keep(estimator.Estimate{Points: given})
	b.adopt()
}

// writeMarks makes the planned writes, and reads the issue again.
func (b *board) writeMarks() {
	for _, writes := range b.state.PlanMarks(b.reading, nil) {
		b.state = b.state.Intend(writes)
		b.apply(writes)
	}
	b.observe()
	b.state = b.state.MarksWritten()
}

func (b *board) apply(writes Writes) {
	for _, mark := range writes.Add {
		b.add(self, mark)
	}
	for _, mark := range writes.Remove {
		b.remove(self, mark)
	}
}

// postComment puts the estimate comment on the issue, and does not tell the state.
func (b *board) postComment() {
	b.issue.Notes = []trackers.Note{{ID: "7", Author: self, Marker: b.state.Marker(), Created: b.tick()}}
}

// guess is a whole visit in which the bot estimates some points.
func (b *board) guess(given points.Given) {
	b.estimate(given)
	b.writeMarks()
	b.postComment()
	b.state = b.state.CommentWritten("7")
	b.observe()
}
