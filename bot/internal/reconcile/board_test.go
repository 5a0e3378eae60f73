package reconcile_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"pgregory.net/rapid"

	"pointbot/bot/internal/command"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

var (
	self   = trackers.User{ID: "1", Login: "pointbot"}
	person = trackers.User{ID: "2", Login: "maintainer"}
)

func label(n int) trackers.Mark {
	return trackers.Mark{Slot: trackers.PointsLabel, Value: strconv.Itoa(n)}
}

// board is an issue on which a slot holds one mark, and a bot that tends it.
type board struct {
	t       rapid.TB
	issue   trackers.Issue
	state   reconcile.State
	setting reconcile.Setting
	clock   time.Time
	// race happens between the bot's last look and its next write.
	race func()
}

func newBoard(t rapid.TB) *board {
	return &board{t: t, clock: time.Unix(1e9, 0).UTC(), setting: reconcile.Setting{
		Self: self, Mode: policy.Write, Labels: policy.Labels{trackers.PointsLabel, trackers.ConfidenceLabel},
	}}
}

func (b *board) tick() time.Time {
	b.clock = b.clock.Add(time.Second)
	return b.clock
}

func (b *board) add(by trackers.User, mark trackers.Mark) {
	if slices.Contains(b.issue.Marks, mark) {
		return
	}
	for _, sibling := range slices.Clone(b.issue.Marks) {
		if sibling.Slot == mark.Slot && sibling.Label+mark.Label == "" {
			b.remove(by, sibling)
		}
	}
	b.issue.Marks = append(b.issue.Marks, mark)
	b.issue.Changes = append(b.issue.Changes, trackers.Change{Mark: mark, Added: true, By: by, At: b.tick()})
}

func (b *board) remove(by trackers.User, mark trackers.Mark) {
	if i := slices.Index(b.issue.Marks, mark); i >= 0 {
		b.issue.Marks = slices.Delete(b.issue.Marks, i, i+1)
		b.issue.Changes = append(b.issue.Changes, trackers.Change{Mark: mark, By: by, At: b.tick()})
	}
}

// look also sends the state through JSON, as the database does.
func (b *board) look() {
	data, err := json.Marshal(b.state)
	b.state = reconcile.State{Estimates: b.state.Estimates}
	if err != nil || json.Unmarshal(data, &b.state) != nil {
		b.t.Fatalf("the state does not survive JSON: %s, %v", data, err)
	}
	b.state.Observe(b.issue, b.setting)
}

func (b *board) estimate(n int) {
	b.adopt(estimator.Result{Points: points.Snap(float64(n)), Confidence: points.Medium})
}

func (b *board) adopt(result estimator.Result) {
	b.look()
	b.state.Estimates.New = &reconcile.Estimate{Result: result}
	b.state.Adopt(b.setting, b.clock)
	b.tend()
}

func (b *board) order(text string, at time.Time) reconcile.Outcome {
	parsed, _ := command.Parse(text)
	b.look()
	outcome := b.state.Obey(reconcile.Order{Command: parsed, By: person, At: at, Rights: trackers.Editor}, b.issue, b.setting)
	b.tend()
	return outcome
}

func (b *board) tend() {
	for round := 0; ; round++ {
		b.look()
		writes := reconcile.Plan(b.issue, &b.state, b.setting)
		if writes.IsEmpty() {
			break
		}
		if round == 3 {
			b.t.Fatalf("the plan never ends: %+v", writes)
		}
		b.state.Ledger.Intend(writes.Add, writes.Remove)
		if race := b.race; race != nil {
			b.race = nil
			race()
		}
		for _, mark := range writes.Add {
			b.add(self, mark)
		}
		for _, mark := range writes.Remove {
			b.remove(self, mark)
		}
	}
	b.state.Settle()
	if b.state.CommentDue(b.issue, b.setting) {
		b.issue.Notes = []trackers.Note{{ID: "1", Author: self, Marker: b.state.Comment(b.issue, nil).Marker}}
	}
}

// points lists the points on the issue, as "slot=value".
func (b *board) points() []string {
	var all []string
	for _, mark := range b.issue.Marks {
		if mark.Slot.HoldsPoints() {
			all = append(all, string(mark.Slot)+"="+mark.Value)
		}
	}
	slices.Sort(all)
	return all
}

// teams returns the points that the bot would learn from, or "".
func (b *board) teams() string {
	if choice, ok := b.state.Ledger.Choice(b.issue); ok && choice.Source != reconcile.InDoubt {
		return choice.Mark.Value
	}
	return ""
}
