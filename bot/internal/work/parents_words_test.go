package work_test

import (
	"pointbot/bot/internal/rig"
	"pointbot/internal/test/memory"
)

var parentKinds = []conversation{
	{"an epic from its first child to none", nil, func(r *rig.Rig, t *transcript) {
		first := oldIssue(r, 0)
		second := oldIssue(r, 5)
		epic := r.File(checkout)
		for _, step := range []struct {
			note string
			do   func()
		}{
			{"it gains a child without points", func() { epic.Adopt(first) }},
			{"it gains a child with 5 points", func() { epic.Adopt(second) }},
			{"that child is done", second.Close},
			{"the first child gets 1 point", func() { first.SetPoints(1) }},
			{"the second child is taken out", func() { epic.Disown(second) }},
			{"the first child is deleted", first.Delete},
		} {
			t.note(step.note)
			step.do()
			r.Settle()
		}
	}},
	{"a story that is split after work has started", nil, func(r *rig.Rig, t *transcript) {
		story := r.File(rig.Export)
		child := oldIssue(r, 8)
		t.forget()
		story.SetDetails(memory.Details{Started: true})
		story.Adopt(child)
		r.Settle()
		story.Say(maintainer, "/estimate")
	}},
	{"commands on a parent", nil, func(r *rig.Rig, t *transcript) {
		epic, _ := epicWith(r, 5, 8)
		t.forget()
		for _, text := range []string{"/estimate explain", "/estimate split", "/estimate accept", "/estimate 21"} {
			epic.Say(maintainer, text)
		}
	}},
	{"an epic with dates", []string{"URL=https://bot.example.com"}, func(r *rig.Rig, t *transcript) {
		epic := steadyEpic(r)
		t.note("the epic is closed")
		epic.Close()
	}},
	{"an epic that grows as fast as it is done", nil, func(r *rig.Rig, _ *transcript) { epicWithPast(r, 4, 4) }},
	{"a parent on request", []string{"MODE=on-request"}, func(r *rig.Rig, t *transcript) {
		epic, children := epicWith(r, 5, 8)
		epic.Say(maintainer, "/estimate")
		t.note("a child is done, and the epic is closed")
		children[0].Close()
		epic.Close()
		r.Settle()
		epic.Say(maintainer, "/estimate")
	}},
}
