package reconcile_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

func TestWhatAnIssueEndsUpWith(t *testing.T) {
	field := func(value string) trackers.Mark { return trackers.Mark{Slot: trackers.PointsField, Value: value} }
	withField := func(b *board) { b.issue.Fields = []trackers.Slot{trackers.PointsField} }
	for _, c := range []struct {
		name        string
		story       func(*board)
		want, teams string
		standing    reconcile.Standing
	}{
		{"a new estimate replaces the bot's own", func(b *board) { b.estimate(3); b.estimate(5) }, "points=5", "", reconcile.Untouched},
		{"a person's label outlasts a re-estimate", func(b *board) { b.estimate(3); b.add(person, label(8)); b.estimate(5) }, "points=8", "8", reconcile.Corrected},
		{"so it does on a shared account", func(b *board) { b.estimate(3); b.add(self, label(8)); b.estimate(5) }, "points=8", "8", reconcile.Corrected},
		{"a value that the bot once had is a person's when they set it", func(b *board) {
			b.estimate(3)
			b.add(self, label(8))
			b.add(self, label(3))
			b.estimate(5)
		}, "points=3", "3", reconcile.Accepted},
		{"a label displaced by the write is restored", func(b *board) {
			b.estimate(3)
			b.race = func() { b.add(person, label(8)) }
			b.estimate(5)
			b.estimate(13)
		}, "points=8", "8", reconcile.Corrected},
		{"so it is if the person tried the bot's value first", func(b *board) {
			b.estimate(3)
			b.race = func() { b.add(person, label(5)); b.add(person, label(8)) }
			b.estimate(5)
		}, "points=8", "8", reconcile.Corrected},
		{"a label removed during the write stays off", func(b *board) {
			b.estimate(3)
			b.race = func() { b.remove(person, label(3)) }
			b.estimate(5)
		}, "", "", reconcile.Untouched},
		{"a command brings a removed label back", func(b *board) {
			b.estimate(3)
			b.remove(person, label(3))
			b.order("/estimate", b.tick())
			b.estimate(5)
		}, "points=5", "", reconcile.Untouched},
		{"a command older than the removal does not", func(b *board) {
			b.estimate(3)
			asked := b.tick()
			b.remove(person, label(3))
			b.order("/estimate", asked)
			b.estimate(5)
		}, "", "", reconcile.Untouched},
		{"the bot's label gives way to another pattern", func(b *board) {
			b.estimate(3)
			b.add(person, trackers.Mark{Slot: trackers.PointsLabel, Value: "8", Label: "sp/8"})
			b.tend()
		}, "points=8", "8", reconcile.Corrected},
		{"a command older than a person's change is superseded", func(b *board) {
			asked := b.tick()
			b.add(person, label(8))
			b.order("/estimate 2", asked)
		}, "points=8", "8", ""},
		{"a label that is read after a later command gives way to it", func(b *board) {
			b.estimate(3)
			stale := b.issue
			stale.Marks = slices.Clone(stale.Marks)
			b.add(person, label(8))
			current := b.issue
			b.issue = stale
			b.order("/estimate 3", b.tick())
			b.issue.Marks, b.issue.Changes = current.Marks, current.Changes
			b.tend()
		}, "points=3", "3", reconcile.Accepted},
		{"accepted points are the team's", func(b *board) { b.estimate(3); b.order("/estimate accept", b.tick()); b.estimate(5) }, "points=3", "3", reconcile.Accepted},
		{"points set in shadow mode are blind", func(b *board) {
			b.setting.Mode = policy.Shadow
			b.estimate(3)
			b.add(person, label(5))
			b.estimate(5)
		}, "points=5", "5", reconcile.Blind},
		{"a fallback writes nothing", func(b *board) { b.adopt(estimator.Result{Points: points.Snap(5), Fallback: true}) }, "", "", ""},
		{"the marker stands in for a lost database", func(b *board) { b.estimate(3); b.state = reconcile.State{}; b.estimate(5) }, "points=5", "", reconcile.Untouched},
		{"with no marker either, the points are in doubt", func(b *board) {
			b.estimate(3)
			b.state, b.issue.Notes = reconcile.State{}, nil
			b.estimate(5)
		}, "points=3", "", ""},
		{"the account's points on an issue that the bot never touched are a person's", func(b *board) { b.add(self, label(8)); b.estimate(5) }, "points=8", "8", ""},
		{"points with no history are a person's", func(b *board) { b.issue.Marks = []trackers.Mark{label(8)}; b.estimate(5) }, "points=8", "8", ""},
		{"a number off the scale wins", func(b *board) { withField(b); b.estimate(3); b.add(person, field("0.5")); b.estimate(5) }, "field=0.5", "0.5", reconcile.Corrected},
		{"a started issue keeps its field", func(b *board) { withField(b); b.estimate(3); b.issue.Started = true; b.estimate(5) }, "field=3 points=5", "", reconcile.Untouched},
		{"unless someone asks", func(b *board) {
			withField(b)
			b.issue.Started = true
			b.order("/estimate", b.tick())
			b.estimate(5)
		}, "field=5 points=5", "", reconcile.Untouched},
		{"undo leaves a command's points", func(b *board) {
			b.estimate(3)
			b.order("/estimate 8", b.tick())
			for _, mark := range b.state.Undo(b.issue).Remove {
				b.remove(self, mark)
			}
		}, "points=8", "8", reconcile.Corrected},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBoard(t)
			c.story(b)
			team, _ := strconv.ParseFloat(b.teams(), 64)
			standing := b.state.Summary(b.issue, points.Given(team)).Standing
			if got := strings.Join(b.points(), " "); got != c.want || b.teams() != c.teams || standing != c.standing {
				t.Fatalf("the issue has %q, teaches %q and stands %q; want %q, %q and %q", got, b.teams(), standing, c.want, c.teams, c.standing)
			}
		})
	}
}

func TestAPersonsLastChoiceStandsAndNoGuessIsLearned(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, chosen := newBoard(t), ""
		size := func(t *rapid.T) int { return points.At(rapid.IntRange(0, points.Steps-1).Draw(t, "step")).Int() }
		by := rapid.SampledFrom([]trackers.User{person, self}).Draw(t, "account")
		set := func(n int) {
			before := len(b.issue.Changes)
			if b.add(by, label(n)); len(b.issue.Changes) > before {
				chosen = strconv.Itoa(n)
			}
		}
		b.estimate(size(t))
		t.Repeat(map[string]func(*rapid.T){
			"estimate": func(t *rapid.T) { b.estimate(size(t)) },
			"label":    func(t *rapid.T) { set(size(t)); b.tend() },
			"label during a write": func(t *rapid.T) {
				estimate, n := size(t), size(t)
				if n == estimate && by == self {
					return // Nothing can tell this from the bot's own write.
				}
				b.race = func() { set(n) }
				b.estimate(estimate)
				b.race = nil
			},
			"command": func(t *rapid.T) {
				chosen = strconv.Itoa(size(t))
				b.order("/estimate "+chosen, b.tick())
			},
			"lose the database": func(*rapid.T) { b.state = reconcile.State{}; b.tend() },
			"": func(t *rapid.T) {
				if on := b.points(); len(on) != 1 || b.teams() != chosen || chosen != "" && on[0] != "points="+chosen {
					t.Fatalf("the team chose %q; the issue has %v and teaches %q", chosen, on, b.teams())
				}
			},
		})
	})
}
