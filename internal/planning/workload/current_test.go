package workload_test

import (
	"errors"
	"strings"
	"testing"

	"pointbot/internal/planning/workload"
)

func TestTheCurrentSprintIsTheOneBeingWorkedOn(t *testing.T) {
	// Each sprint is described by the days on which its issues were finished, and by whether it has one left.
	type sprint struct {
		workload.Milestone
		finished []int
		isSpent  bool
	}
	due := func(days int) workload.Milestone { return workload.Milestone{Due: daysAgo(-days)} }
	for _, test := range []struct {
		name    string
		sprints []sprint
		want    string
	}{
		{"an old one with a leftover", []sprint{{finished: []int{60, 55}}, {finished: []int{4, 2}}}, "B"},
		{"a leftover that was just finished", []sprint{{finished: []int{62, 60, 1}}, {finished: []int{4, 2}}}, "B"},
		{"two leftovers that were just finished", []sprint{{finished: []int{60, 1, 1}}, {finished: []int{5, 4, 2}}}, "B"},
		{"one that has just begun", []sprint{{finished: []int{9, 7, 5, 4}}, {finished: []int{1}}}, "B"},
		{"the next one's issue done early", []sprint{{finished: []int{4, 2}}, {finished: []int{1}}}, "A"},
		{"one that has not begun", []sprint{{finished: []int{60}}, {finished: []int{4, 3, 2}, isSpent: true}, {}}, "C"},
		{"the last one with nothing left", []sprint{{finished: []int{60}}, {finished: []int{4, 3, 2}, isSpent: true}}, "B"},
		{"an overdue one that goes on", []sprint{{Milestone: due(-3), finished: []int{4, 2}}, {Milestone: due(11)}}, "A"},
		{"an overdue one that has stopped", []sprint{{Milestone: due(-3), finished: []int{5, 4}}, {Milestone: due(11)}}, "B"},
		{"an overdue one alone", []sprint{{Milestone: due(-3)}}, "A"},
		{"no history", []sprint{{}, {Milestone: due(20)}, {Milestone: due(6)}}, "C"},
		{
			"one that its dates say is running",
			[]sprint{{finished: []int{4, 2}}, {Milestone: workload.Milestone{Start: daysAgo(1), Due: daysAgo(-9)}}},
			"B",
		},
		{"a closed one", []sprint{{Milestone: workload.Milestone{Closed: true}, finished: []int{2}}}, ""},
		{"nothing left anywhere", []sprint{{finished: []int{2}, isSpent: true}}, "A"},
		{"no work anywhere", []sprint{{isSpent: true}}, ""},
	} {
		var records workload.Records
		for i, s := range test.sprints {
			s.ID = string(rune('A' + i))
			s.Name = s.ID
			records.Milestones = append(records.Milestones, s.Milestone)
			for _, day := range s.finished {
				records.Issues = append(records.Issues, issue("done", inSprint(s.ID), done(day)))
			}
			if !s.isSpent {
				records.Issues = append(records.Issues, issue("left", inSprint(s.ID)))
			}
		}
		got := ""
		if current := workload.Count(records, today).CurrentSprint(); current != nil {
			got = current.Name
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestFindingASprint(t *testing.T) {
	snapshot := workload.Count(workload.Records{Milestones: []workload.Milestone{
		{ID: "1", Name: "Past", Closed: true},
		{ID: "2", Name: "Past", Closed: true},
		{ID: "3", Name: "Next", Closed: true},
		{ID: "4", Name: "Next"},
		{ID: "5", Name: `Shop\Sprint 6`},
	}}, today)
	for name, want := range map[string]string{" next ": "4", "id:1": "1", "sprint 6": "5"} {
		if sprint, err := snapshot.FindSprint(name); err != nil || sprint.ID != want {
			t.Errorf("%q: got %+v, %v", name, sprint, err)
		}
	}
	for name, want := range map[string]string{"past": `2 milestones are called "past": name one of id:2, id:1`, "Last": `There are: "Next"`} {
		_, err := snapshot.FindSprint(name)
		_, isSprintError := errors.AsType[workload.NameError](err)
		if !isSprintError || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", name, err)
		}
	}
}
