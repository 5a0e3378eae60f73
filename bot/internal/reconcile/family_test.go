package reconcile

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pointbot/estimator/points"
	"pointbot/internal/planning/workload"
)

func teams(given points.Given) workload.Size {
	return workload.Size{Points: given, Source: workload.Team}
}

func TestWhatAParentsCommentCounts(t *testing.T) {
	type issue = workload.Issue
	const secret = "secret"
	guess := workload.Size{Points: 3, Source: workload.Bot}
	silent := workload.Size{Points: 3, Source: workload.SilentBot}
	for _, c := range []struct {
		name string
		// The first issue is the one that is visited.
		issues []*issue
		want   Family
	}{
		{"a child that is not known", []*issue{{ID: "1", ChildIDs: []string{"2"}}}, Family{}},
		{
			"a story with unsized sub-tasks",
			[]*issue{{ID: "1", Size: guess}, {ID: "2", ParentID: "1", Level: workload.SubTask, Size: silent}},
			Family{},
		},
		{
			"shown points only, with no stand-in and no dropped work",
			[]*issue{
				{ID: "1", Size: teams(13), ChildIDs: []string{"2", "3"}},
				{ID: "2", Size: teams(5), State: workload.Done},
				{ID: "3", Size: guess},
				{ID: "4", Size: silent, ParentID: "1"},
				{ID: "5", Size: teams(8), ParentID: "1", State: workload.Dropped},
			},
			Family{
				IsParent:     true,
				Progress:     Progress{Issues: 3, Points: 8, DonePoints: 5, Unsized: 1},
				Counted:      []string{"2", "3", "4", "5"},
				MayHaveDates: true,
			},
		},
		{
			"issues, under a parent and a grandparent whose points count in their place",
			[]*issue{
				{ID: "1", Size: teams(13), ParentID: "9", ChildIDs: []string{"2", "3"}},
				{ID: "2", State: workload.Done},
				{ID: "3"},
				{ID: "9", Size: teams(21), Level: workload.Epic},
			},
			Family{
				IsParent:     true,
				Progress:     Progress{Issues: 2, DoneIssues: 1},
				Counted:      []string{"2", "3"},
				MayHaveDates: true,
			},
		},
		{
			"grandchildren in place of their parent",
			[]*issue{{ID: "1"}, {ID: "2", ParentID: "1", Size: teams(13)}, {ID: "3", ParentID: "2", Size: teams(8)}},
			Family{
				IsParent:     true,
				Progress:     Progress{Issues: 1, Points: 8},
				Counted:      []string{"2", "3"},
				MayHaveDates: true,
			},
		},
		{
			"nothing of a hidden child, nor below it",
			[]*issue{{ID: "1"}, {ID: "2", ParentID: "1", Project: secret}, {ID: "3", ParentID: "2", Size: teams(8)}},
			Family{IsParent: true},
		},
		{
			"a cycle",
			[]*issue{
				{ID: "1", Size: guess, ChildIDs: []string{"2"}},
				{ID: "2", Size: teams(5), ChildIDs: []string{"1"}},
			},
			Family{
				IsParent:     true,
				Progress:     Progress{Issues: 1, Points: 5},
				Counted:      []string{"2"},
				MayHaveDates: true,
			},
		},
		{
			"no dates for a story with sub-tasks",
			[]*issue{{ID: "1"}, {ID: "2", ParentID: "1", Level: workload.SubTask, Size: teams(2)}},
			Family{IsParent: true, Progress: Progress{Issues: 1, Points: 2}, Counted: []string{"2"}},
		},
		{
			"no dates if only a hidden child is left",
			[]*issue{
				{ID: "1"},
				{ID: "2", ParentID: "1", Project: secret},
				{ID: "3", ParentID: "1", State: workload.Done},
			},
			Family{IsParent: true, Progress: Progress{Issues: 1, DoneIssues: 1}, Counted: []string{"3"}},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			isVisible := func(other *issue) bool { return other.Project != secret }
			got := NewFamily(c.issues[0].ID, c.issues, isVisible, time.Unix(1e9, 0))
			slices.Sort(got.Counted)
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
