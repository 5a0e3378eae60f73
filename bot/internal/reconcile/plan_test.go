package reconcile

import (
	"strings"
	"testing"

	"pointbot/bot/policy"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

// inWords gives each call of the tracker as "+points=5 -points=3", with a semicolon between calls.
func inWords(batches []Writes) string {
	var calls []string
	for _, writes := range batches {
		var words []string
		for _, mark := range writes.Add {
			words = append(words, "+"+string(mark.Slot)+"="+mark.Value)
		}
		for _, mark := range writes.Remove {
			words = append(words, "-"+string(mark.Slot)+"="+mark.Value)
		}
		calls = append(calls, strings.Join(words, " "))
	}
	return strings.Join(calls, "; ")
}

func hasFields(slots ...trackers.Slot) func(*board) { return func(b *board) { b.issue.Fields = slots } }

func workStarts(b *board) { b.issue.Started = true }

func TestPlanMarks(t *testing.T) {
	withField := hasFields(trackers.PointsField)
	for _, c := range []struct {
		name  string
		story func(*board)
		want  string
	}{
		{"a first estimate", estimates, "+points=5 +confidence=low"},
		{"nothing has changed", guesses, ""},
		{"a new estimate replaces the bot's own", then(guesses, estimates), "+points=5 -points=3"},
		{"a placeholder", then(fails, (*board).adopt), ""},
		{"a suggestion", then(inMode(policy.Suggest), estimates), ""},
		{"a person's label outlasts an estimate", then(guesses, personSets("8"), estimates), "-confidence=low"},
		{"a removed label takes the confidence with it", then(guesses, personRemoves("3"), estimates), "-confidence=low"},
		{"a removed confidence stays off", func(b *board) {
			b.guess(3)
			b.remove(editor, confidence("low"))
			b.estimate(5)
		}, "+points=5 -points=3"},
		{"the bot's label gives way to another pattern", func(b *board) {
			b.guess(3)
			b.add(editor, trackers.Mark{Slot: trackers.PointsLabel, Value: "8", Label: "sp/8"})
			b.observe()
		}, "-points=3 -confidence=low"},
		{"points with no history are a person's", func(b *board) {
			b.issue.Marks = []trackers.Mark{label("8")}
			b.estimate(5)
		}, ""},
		{"so are those of the bot's account on an issue that it never touched", func(b *board) {
			b.state = State{}
			b.add(self, label("8"))
			b.estimate(5)
			if example, _ := b.state.Example(b.reading); example == nil {
				t.Error("they teach nothing")
			}
		}, ""},
		{"a label that the bot's write displaced is restored", func(b *board) {
			b.estimate(5)
			writes := b.state.PlanMarks(b.reading, nil)[0]
			b.state = b.state.Intend(writes)
			b.add(editor, label("8"))
			b.apply(writes)
			b.observe()
		}, "+points=8 -points=5 -confidence=low"},
		{"a command replaces a person's label", then(personSets("8"), says("/estimate 2")), "+points=2 -points=8"},
		{"a command older than a person's label does not", func(b *board) {
			older := b.command("/estimate 2")
			personSets("8")(b)
			b.run(older)
		}, ""},
		{"a label that is read after a later command gives way to it", func(b *board) {
			b.guess(3)
			b.add(editor, label("8"))
			b.say("/estimate 3")
			b.state = b.state.MarksWritten()
			b.observe()
		}, "+points=3 -points=8 -confidence=low"},
		{"an estimate on a former scale", func(b *board) {
			b.setting.Scale, _ = points.ParseScale("powers-of-two")
			b.estimate(5)
		}, ""},
		{"a field is written apart from the labels", then(withField, estimates), "+field=5; +points=5 +confidence=low"},
		{"a field's new value replaces the old", then(withField, guesses, estimates), "+field=5; +points=5 -points=3"},
		{"a started issue keeps its field", then(withField, guesses, workStarts, estimates), "+points=5 -points=3"},
		{"unless someone asks", then(withField, guesses, workStarts, says("/estimate"), estimates), "+field=5; +points=5 -points=3"},
		{"a number off the scale wins", func(b *board) {
			withField(b)
			b.guess(3)
			b.add(editor, field("0.5"))
			b.estimate(5)
		}, "-points=3 -confidence=low"},
		{"the bot's own field is written beside the team's", func(b *board) {
			hasFields(trackers.PointsField, trackers.EstimateField)(b)
			b.add(editor, field("8"))
			b.estimate(5)
		}, "+estimate-field=5"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBoard()
			c.story(b)
			if got := inWords(b.state.PlanMarks(b.reading, nil)); got != c.want {
				t.Errorf("the plan is %q, want %q", got, c.want)
			}
		})
	}
}

func TestARefusedMarkIsNotPlannedAgain(t *testing.T) {
	b := newBoard()
	b.estimate(5)
	if got := inWords(b.state.PlanMarks(b.reading, []trackers.Mark{confidence("low")})); got != "+points=5" {
		t.Errorf("the plan is %q", got)
	}
}

func TestPlanUndo(t *testing.T) {
	for want, story := range map[string]func(*board){
		"-points=3 -confidence=low": guesses,
		"":                          then(guesses, says("/estimate 8"), (*board).writeMarks),
	} {
		b := newBoard()
		story(b)
		if got := inWords(b.state.Undo().PlanUndo(b.reading)); got != want {
			t.Errorf("the plan is %q, want %q", got, want)
		}
	}
}
