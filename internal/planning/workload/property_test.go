package workload_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pointbot/estimator/points"
	"pointbot/internal/planning/workload"
)

// board is a team of two projects whose people split, move, close, reopen and re-point issues, one step an hour.
type board struct {
	now    time.Time
	issues []*workload.Issue
	// whole is what the open and the done work should add up to. A split shares an issue's points out, and so leaves it
	// as it is.
	whole points.Given
	// leaves are the issues that have not been split.
	leaves []*workload.Issue
	// seen has the totals that the board showed after each step.
	seen map[time.Time]map[string]workload.Totals
}

var (
	anyProject = rapid.SampledFrom([]string{"shop", "app"})
	anySprint  = rapid.SampledFrom([]string{"", "1", "2"})
)

func (b *board) records() workload.Records {
	records := workload.Records{Issues: b.issues}
	for _, project := range []string{"shop", "app"} {
		for _, id := range []string{"1", "2"} {
			records.Milestones = append(
				records.Milestones,
				workload.Milestone{Project: project, ID: id, Name: "Sprint " + id},
			)
		}
	}
	return records
}

func (b *board) add(t *rapid.T, size points.Given) *workload.Issue {
	added := issue(
		fmt.Sprint(len(b.issues)),
		sized(size),
		inProject(anyProject.Draw(t, "project")),
		inSprint(anySprint.Draw(t, "sprint")),
	)
	added.Created = b.now
	b.issues = append(b.issues, added)
	b.leaves = append(b.leaves, added)
	return added
}

func (b *board) pick(t *rapid.T, from []*workload.Issue) *workload.Issue {
	return from[rapid.IntRange(0, len(from)-1).Draw(t, "issue")]
}

func (b *board) open(t *rapid.T) {
	b.whole += b.add(t, points.Given(rapid.IntRange(1, 13).Draw(t, "points"))).Size.Points
}

func (b *board) split(t *rapid.T) {
	parent := b.pick(t, b.leaves)
	b.leaves = slices.DeleteFunc(b.leaves, func(leaf *workload.Issue) bool { return leaf == parent })
	for _, share := range []points.Given{0.25, 0.75} {
		child := b.add(t, parent.Size.Points*share)
		switch rapid.IntRange(0, 2).Draw(t, "link") {
		case 0:
			child.ParentID = parent.ID
		case 1:
			parent.ChildIDs = append(parent.ChildIDs, child.ID)
		default: // The child's task list names its parent too, which makes a cycle.
			parent.ChildIDs = append(parent.ChildIDs, child.ID)
			child.ChildIDs = append(child.ChildIDs, parent.ID)
		}
	}
}

func (b *board) move(t *rapid.T) {
	moved := b.pick(t, b.issues)
	moved.Past.SprintIDs = append(moved.Past.SprintIDs, workload.Earlier[string]{Value: moved.SprintID, Until: b.now})
	moved.SprintID = anySprint.Draw(t, "sprint")
}

func (b *board) closeOrReopen(t *rapid.T) {
	changed := b.pick(t, b.issues)
	if changed.State == workload.Open {
		changed.State, changed.Closed = workload.Done, b.now
		return
	}
	changed.Past.Closings = append(changed.Past.Closings, workload.Closing{At: changed.Closed, ReopenedAt: b.now})
	changed.State, changed.Closed = workload.Open, time.Time{}
}

func (b *board) rePoint(t *rapid.T) {
	changed := b.pick(t, b.issues)
	size := points.Given(rapid.IntRange(1, 13).Draw(t, "points"))
	if slices.Contains(b.leaves, changed) {
		b.whole += size - changed.Size.Points
	}
	changed.Past.Sizes = append(changed.Past.Sizes, workload.Earlier[workload.Size]{Value: changed.Size, Until: b.now})
	changed.Size.Points = size
}

func totalsOf(snapshot *workload.Snapshot) map[string]workload.Totals {
	totals := map[string]workload.Totals{
		"all":      snapshot.Entries.Totals(),
		"finished": snapshot.Finished.Totals(),
		"backlog":  snapshot.Entries.Where(func(e *workload.Entry) bool { return e.Sprint == nil }).Totals(),
	}
	for _, sprint := range snapshot.Sprints {
		totals[sprint.Name] = sprint.Issues.Totals()
	}
	return totals
}

func (b *board) check(t *rapid.T) {
	b.now = b.now.Add(30 * time.Minute)
	snapshot := workload.Count(b.records(), b.now)
	team := totalsOf(snapshot)
	b.seen[b.now] = team
	b.now = b.now.Add(30 * time.Minute)

	equal := func(what string, a, b points.Given) {
		if difference := a - b; difference > 1e-6 || difference < -1e-6 {
			t.Fatalf("%s: %v is not %v", what, a, b)
		}
	}
	equal("the total, and the points of the issues that were not split", team["all"].Total, b.whole)
	equal("the sprints and the backlog", team["Sprint 1"].Total+team["Sprint 2"].Total+team["backlog"].Total, b.whole)
	equal("the pace, and what is done", team["finished"].Total, team["all"].Done)
	var listed points.Given
	for _, entry := range snapshot.Entries {
		listed += entry.Adds
	}
	equal("the list", listed, b.whole)

	for _, sprint := range snapshot.Groups(workload.KindMilestone) {
		var sum workload.Change
		for _, change := range snapshot.Changes(sprint) {
			sum.Total += change.Total
			sum.Done += change.Done
			sum.Open += change.Open
		}
		equal(sprint.Name+": the changes to its total", sum.Total, team[sprint.Name].Total)
		equal(sprint.Name+": the changes to what is done", sum.Done, team[sprint.Name].Done)
		equal(
			sprint.Name+": the changes to its open issues",
			points.Given(sum.Open),
			points.Given(team[sprint.Name].Open),
		)
	}

	shop := totalsOf(workload.Count(b.records().Only("shop"), b.now))
	app := totalsOf(workload.Count(b.records().Only("app"), b.now))
	for name, totals := range team {
		equal(name+": done and left", totals.Done+totals.Left, totals.Total)
		equal(name+": whose points", totals.Team+totals.Bot+totals.Assumed, totals.Total)
		equal(name+": the two projects", shop[name].Total+app[name].Total, totals.Total)
	}
}

func TestNoOrderOfChangesMakesTotalsDisagree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := &board{now: today, seen: map[time.Time]map[string]workload.Totals{}}
		b.open(t)
		t.Repeat(map[string]func(*rapid.T){
			"open": b.open, "split": b.split, "move": b.move, "close or reopen": b.closeOrReopen, "re-point": b.rePoint,
			"": b.check,
		})
		for at, then := range b.seen {
			for name, got := range totalsOf(workload.Count(b.records().Before(at), at)) {
				if got != then[name] {
					t.Fatalf("at %v, %s showed %+v, but looking back gives %+v", at, name, then[name], got)
				}
			}
		}
	})
}

// However issues are linked, no point is counted both for an issue and for one below it, and some point is counted.
func TestAnyLinksAreHarmless(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		anyID := rapid.SampledFrom([]string{"0", "1", "2", "3", "4", "5", "unknown"})
		var all []*workload.Issue
		for i := range 6 {
			made := issue(fmt.Sprint(i), parentOf(rapid.SliceOfN(anyID, 0, 3).Draw(t, "children")...))
			if i == 0 || rapid.Bool().Draw(t, "is sized") {
				sized(3)(made)
			}
			all = append(all, made)
		}
		snapshot := count(all...)
		for _, entry := range snapshot.Entries.Where((*workload.Entry).IsWork) {
			if below := snapshot.Under(entry.ID).Totals(); below.Issues > 0 {
				t.Fatalf("%s counts, and so do %d issues below it", entry.ID, below.Issues)
			}
		}
		totals := snapshot.Entries.Totals()
		if totals.Team == 0 {
			t.Fatal("all points were lost")
		}
		if shuffled := count(rapid.Permutation(all).Draw(t, "order")...).Entries.Totals(); shuffled != totals {
			t.Fatalf("in another order, %+v became %+v", totals, shuffled)
		}
	})
}

func TestASprintThatWasClosedLaterWasOpenThen(t *testing.T) {
	records := workload.Records{Milestones: []workload.Milestone{{ID: "1", Closed: true, ClosedAt: daysAgo(3)}}}
	for days, want := range map[int]bool{4: false, 2: true} {
		if got := workload.Count(records.Before(daysAgo(days)), daysAgo(days)).Sprints[0].IsFinished; got != want {
			t.Errorf("%d days ago: finished is %v", days, got)
		}
	}
}
