package work_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/rig"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

const (
	maintainer = scene.Maintainer
	untouched  = reconcile.Untouched
	corrected  = reconcile.Corrected
	accepted   = reconcile.Accepted
)

func pointsLabels(issue rig.Issue) string {
	return strings.Join(slices.DeleteFunc(issue.Look().Labels, func(label string) bool {
		return strings.HasPrefix(label, "confidence/") || strings.HasPrefix(label, "gco2/")
	}), " ")
}

func doTask(r *rig.Rig, issue rig.Issue, task reconcile.Task) {
	r.T.Helper()
	_, err := r.Queue.VisitNow(r.T.Context(), issue.Stored, r.Info().ID, task)
	testbed.Check(r.T, err)
	r.Settle()
}

// Each story starts with an issue that the bot has given 3 points, and ends with a new estimate of 5.
func TestWhosePointsAnIssueEndsUpWith(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name     string
		story    func(*rig.Rig, rig.Issue)
		labels   string
		teaches  float64
		standing reconcile.Standing
	}{
		{"a new estimate replaces the bot's own", func(*rig.Rig, rig.Issue) {}, "points/5", 0, untouched},
		{"a person's label outlasts it", func(_ *rig.Rig, i rig.Issue) { i.SetPoints(8) }, "points/8", 8, corrected},
		{"so it does on a shared account", func(_ *rig.Rig, i rig.Issue) { i.As(scene.Bot).SetPoints(8) }, "points/8", 8, corrected},
		{"a value that the bot once had is a person's when they set it", func(_ *rig.Rig, i rig.Issue) {
			i.As(scene.Bot).SetPoints(8)
			i.As(scene.Bot).SetPoints(3)
		}, "points/3", 3, accepted},
		{"a label displaced by the write is restored", func(r *rig.Rig, i rig.Issue) { r.BeforeNext(memory.Mark, func() { i.SetPoints(8) }) }, "points/8", 8, corrected},
		{"so it is if the person tried the bot's value first", func(r *rig.Rig, i rig.Issue) {
			r.BeforeNext(memory.Mark, func() { i.SetPoints(5); i.SetPoints(8) })
		}, "points/8", 8, corrected},
		{"a label removed during the write stays off", func(r *rig.Rig, i rig.Issue) { r.BeforeNext(memory.Mark, i.RemovePoints) }, "", 0, untouched},
		{"a write whose reply is lost is still the bot's", func(r *rig.Rig, _ rig.Issue) { r.LoseNextReply(memory.Mark) }, "points/5", 0, untouched},
		{"a command brings a removed label back", func(_ *rig.Rig, i rig.Issue) { i.RemovePoints(); i.Say(maintainer, "/estimate") }, "points/5", 0, untouched},
		{"a command older than the removal does not", func(_ *rig.Rig, i rig.Issue) { i.Comment(maintainer, "/estimate"); i.RemovePoints() }, "", 0, untouched},
		{"the bot's label gives way to another pattern", func(_ *rig.Rig, i rig.Issue) { i.AddLabel("sp/8") }, "sp/8", 8, corrected},
		{"and to a size, on any scale", func(_ *rig.Rig, i rig.Issue) { i.AddLabel("size/XS") }, "size/XS", 1, corrected},
		{"a command older than a person's change is superseded", func(_ *rig.Rig, i rig.Issue) { i.Comment(maintainer, "/estimate 2"); i.SetPoints(8) }, "points/8", 8, corrected},
		{"a label gives way to a later command", func(_ *rig.Rig, i rig.Issue) { i.SetPoints(8); i.Say(maintainer, "/estimate 3") }, "points/3", 3, accepted},
		{"accepted points are the team's", func(_ *rig.Rig, i rig.Issue) { i.Say(maintainer, "/estimate accept") }, "points/3", 3, accepted},
		{"the marker stands in for a lost database", func(r *rig.Rig, _ rig.Issue) { r.LoseDatabase() }, "points/5", 0, untouched},
		{"with no marker either, the points are in doubt", func(r *rig.Rig, i rig.Issue) {
			i.DeleteComment(i.Look().Comments[0].ID)
			r.LoseDatabase()
		}, "points/3", 0, ""},
		{"a new pattern leaves the old label the bot's", func(r *rig.Rig, _ rig.Issue) { r.Restart("POINTS_LABEL=sp/{n}"); r.Sweep() }, "sp/5", 0, untouched},
		{"so does a renamed label", func(r *rig.Rig, _ rig.Issue) { r.RenameLabel("points/3", "sp/3"); r.Sweep() }, "points/5", 0, untouched},
		{"even if it no longer reads as points", func(r *rig.Rig, _ rig.Issue) { r.RenameLabel("points/3", "three"); r.Sweep() }, "points/5", 0, untouched},
		{"another account takes over the guess", func(r *rig.Rig, _ rig.Issue) { r.SwitchBot(); r.Restart() }, "points/5", 0, untouched},
		{"also with a new database", func(r *rig.Rig, _ rig.Issue) { r.SwitchBot(); r.LoseDatabase() }, "points/5", 0, untouched},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			issue := r.File(rig.Export)
			c.story(r, issue)
			issue.Reword(5)
			labels := pointsLabels(issue)
			standing := issue.Row().Standing
			if labels != c.labels || issue.Teaches() != c.teaches || standing != c.standing {
				t.Fatalf(
					"the issue has %q, teaches %v and stands %q; want %q, %v and %q",
					labels,
					issue.Teaches(),
					standing,
					c.labels,
					c.teaches,
					c.standing,
				)
			}
		})
	}
}

func TestAFieldIsLeftAloneOnceWorkHasStarted(t *testing.T) {
	t.Parallel()
	issue := rig.NewLikeJira(t).File(rig.Export)
	issue.SetDetails(memory.Details{Started: true})
	if issue.Reword(5); issue.Look().Points != 3 || !issue.Has("points/5") {
		t.Fatalf("after a new estimate: %+v", issue.Look())
	}
	if issue.Say(maintainer, "/estimate"); issue.Look().Points != 5 {
		t.Fatalf("after a command: %+v", issue.Look())
	}
	issue.SetPoints(0.5)
	if issue.Reword(8); issue.Look().Points != 0.5 || issue.Has("points/") || issue.Teaches() != 0.5 {
		t.Fatalf("after points off the scale: %+v", issue.Look())
	}
}

func TestUndoRemovesOnlyWhatIsTheBots(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	guessed, set := r.File(rig.Export), r.File(rig.Export)
	set.Say(maintainer, "/estimate 8")
	guessed.Say(maintainer, "/estimate help")
	r.RenameLabel("points/3", "sp/3")
	doTask(r, guessed, reconcile.Undo)
	doTask(r, set, reconcile.Undo)
	if view := guessed.Look(); len(view.Labels)+len(view.By(scene.Bot)) > 0 || guessed.Row().Standing != "" {
		t.Errorf("the guess left %+v, and reports count %+v", view, guessed.Row())
	}
	if pointsLabels(set) != "points/8" || set.Teaches() != 8 {
		t.Errorf("the team's points became %+v", set.Look())
	}
}

func TestAPastedMarkerProvesNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	original, err := r.Tracker().Issue(t.Context(), r.File(rig.Export).ID())
	testbed.Check(t, err)
	issue := r.Wrap(r.OpenWith(maintainer, rig.Export, memory.Details{}))
	issue.SetPoints(3)
	issue.CommentWith(scene.Stranger, original.Notes[0])
	if issue.Reword(8); pointsLabels(issue) != "points/3" || issue.Teaches() != 3 || issue.Text() == "" {
		t.Fatalf("the issue shows %+v and teaches %v", issue.Look(), issue.Teaches())
	}
}

func TestAPersonsLastChoiceStandsAndNoGuessIsLearned(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "LABELS=points,confidence")
	size := rapid.SampledFrom([]float64{1, 2, 3, 5, 8, 13, 21})
	rapid.Check(t, func(t *rapid.T) {
		issue, chosen := r.File(rig.Export), 0.0
		by := rapid.SampledFrom([]scene.Role{maintainer, scene.Bot}).Draw(t, "account")
		set := func(points float64) {
			if issue.Look().Points != points {
				issue.As(by).SetPoints(points)
				chosen = points
			}
		}
		for range rapid.IntRange(1, 4).Draw(t, "steps") {
			switch points := size.Draw(t, "points"); rapid.IntRange(0, 3).Draw(t, "step") {
			case 0:
				issue.Reword(points)
			case 1:
				set(points)
			case 2:
				chosen = points
				issue.Comment(maintainer, fmt.Sprint("/estimate ", points))
			default:
				stop := r.Intercept(func(call memory.Call, do func() error) error {
					// Nothing can tell the bot's own write from the same one on its account.
					if call.Method == memory.Mark && points > 0 &&
						(by != scene.Bot || !slices.ContainsFunc(call.Add, func(mark trackers.Mark) bool { return float64(mark.Points()) == points })) {
						set(points)
						points = 0
					}
					return do()
				})
				issue.Reword(size.Draw(t, "answer"))
				stop()
			}
			r.Settle()
			if shown := issue.Look().Points; shown == 0 || issue.Teaches() != chosen || chosen != 0 && shown != chosen {
				t.Fatalf(
					"the team chose %v; the issue has %v and teaches %v",
					chosen,
					issue.Look().Labels,
					issue.Teaches(),
				)
			}
		}
		issue.Delete() // So that the next run has no history.
		r.Settle()
	})
}
