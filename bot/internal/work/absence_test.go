package work_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/rig"
	"pointbot/bot/internal/store"
	"pointbot/estimator/story"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

var secret = scene.Draft{
	Title:  "Export the zeppelin orders as CSV",
	Body:   "Accounting wants a monthly file.",
	Points: 8,
}

const day = 24 * time.Hour

func failures(r *rig.Rig) (causes string) {
	r.T.Helper()
	all, err := r.Store.Failures(r.T.Context(), r.Served(r.Scene).Key(), 10)
	testbed.Check(r.T, err)
	for _, failure := range all {
		causes += failure.Cause
	}
	return causes
}

func TestNothingIsLostWhileAProjectCannotBeRead(t *testing.T) {
	for name, lose := range map[string]func(*rig.Rig, bool){
		"a proxy's 404": func(r *rig.Rig, lost bool) { r.SetNotFound(lost) },
		"a lost right":  func(r *rig.Rig, lost bool) { r.SetAccess(!lost) },
	} {
		t.Run(name, func(t *testing.T) {
			rig.Each(t, func(t *testing.T, r *rig.Rig) {
				blind, project := r.File(rig.Export), r.Served(r.Scene)
				blind.SetPoints(5)
				_, err := r.Store.TeachFile(t.Context(), []store.Example{
					{
						ID: store.FileID(
							project.Key(),
							"OLD-1",
						),
						Project: project.ID,
						Key:     "OLD-1",
						Example: reconcile.NewExample(story.Story{Title: "From a file"}, 2, rig.Start),
					},
				})
				testbed.Check(t, err)
				r.Settle()

				lose(r, true)
				blind.Comment(maintainer, "A remark.")
				missed := r.File(rig.Export)
				r.Pass(40 * day)
				r.Sweep()
				_, err = r.Store.DropMissingText(t.Context())
				if err != nil || failures(r) == "" {
					t.Fatalf("no failure shows (%v)", err)
				}

				lose(r, false)
				r.Sweep()
				if row := blind.Row(); row.Standing != reconcile.Blind || row.Title == "" || blind.Teaches() != 5 ||
					r.Count(`SELECT count(*) FROM examples WHERE body <> ''`) != 2 {
					t.Errorf("something is lost: %+v", row)
				}
				if missed.Row().Points == 0 || failures(r) != "" {
					t.Errorf("the issue filed meanwhile is %+v, and the failures are %q", missed.Row(), failures(r))
				}
			}, "MODE=shadow")
		})
	}
}

func TestAnIssueIsDeletedOnlyOnProof(t *testing.T) {
	rig.Each(t, func(t *testing.T, r *rig.Rig) {
		const texts = `SELECT (SELECT count(*) FROM examples WHERE body LIKE '%zeppelin%') + (SELECT count(*) FROM issues WHERE title LIKE '%zeppelin%')`
		r.File(secret).Delete()
		if r.Settle(); r.Count(texts) > 0 {
			t.Fatal("a webhook's deletion left text")
		}
		vanished := r.File(secret)
		r.Holds(r.File(rig.Export).Text(), "zeppelin")
		vanished.Vanish()
		r.Pass(2 * day)
		r.Sweep()
		r.Holds(r.File(rig.Export).Text(), "!zeppelin")
		if kept := r.Count(texts) > 0; kept != r.LikeJira() {
			t.Fatalf("without a webhook, the text is kept: %v", kept)
		}
		r.Pass(30 * day)
		_, err := r.Store.DropMissingText(t.Context())
		figures := r.Count(`SELECT count(*) FROM issues WHERE team_points = 8`)
		if err != nil || r.Count(texts) > 0 || r.LikeJira() && figures != 1 {
			t.Fatalf("after 30 days there are %d texts and %d figures (%v)", r.Count(texts), figures, err)
		}
	})
}

func TestMuchOfAProjectIsNeverDeletedAtOnce(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	for _, issue := range r.Teach(12) {
		issue.Vanish()
	}
	r.Pass(2 * day)
	if r.Sweep(); r.Count(`SELECT count(*) FROM examples WHERE body <> '' AND hidden`) != 9 {
		t.Fatal("more than three issues were deleted in a day")
	}
}

func TestAnIssueDoesNotInheritFromAnEarlierOneWithItsID(t *testing.T) {
	rig.Each(t, func(t *testing.T, r *rig.Rig) {
		restore := r.Backup()
		lost := r.File(secret)
		lost.Say(maintainer, "/estimate 13")
		restore()
		fresh := r.File(rig.Export)
		if fresh.ID() != lost.ID() || fresh.Look().Points != 3 || fresh.Teaches() != 0 {
			t.Fatalf(
				"issue %s, after %s, shows %+v and teaches %v",
				fresh.ID(),
				lost.ID(),
				fresh.Look(),
				fresh.Teaches(),
			)
		}
		r.Holds(fresh.Text(), "3 points", "!zeppelin")
		fresh.Say(maintainer, "/estimate 2")
		if fresh.Teaches() != 2 || r.Count(`SELECT count(*) FROM examples WHERE body LIKE '%zeppelin%'`) != 1 {
			t.Fatal("a command with a reused id did not run, or the earlier rows were not kept")
		}
	})
}

func TestAPublicProjectNeverCitesThePrivateOneWhoseIDItGot(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	restore := r.Backup()
	private := r.NewProject("acme/secret")
	id := private.Info().ID
	r.FileIn(private, maintainer, rig.Export)
	r.FileIn(private, maintainer, secret)
	restore()
	public := r.NewProject("acme/site")
	if public.SetPublic(true); public.Info().ID != id {
		t.Fatal("the id was not given out again")
	}
	r.Holds(r.FileIn(public, maintainer, rig.Export).Text(), "3 points", "!zeppelin")
}

func TestATeamsPrivateTitlesStayOutOfItsPublicProject(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "TEAMS=core=acme/*")
	public, private := r.NewProject("acme/site"), r.NewProject("acme/billing")
	public.SetPublic(true)
	r.File(secret)
	r.Holds(r.FileIn(private, maintainer, rig.Export).Text(), "zeppelin")
	issue := r.FileIn(public, maintainer, rig.Export)
	_, explanation := issue.Say(maintainer, "/estimate explain")
	requests := r.Model.Requests()
	r.Holds(issue.Text()+explanation+fmt.Sprint(requests[len(requests)-1].Messages), "!zeppelin")
}

func TestARestrictedIssueLeavesNoTextEvenInShadowMode(t *testing.T) {
	t.Parallel()
	r := rig.NewLikeJira(t, "MODE=shadow")
	issue := r.Wrap(r.OpenWith(maintainer, secret, memory.Details{Restricted: true}))
	issue.Say(maintainer, "/estimate cot")
	texts := r.Count(`SELECT count(*) FROM issues WHERE title <> '' OR estimates LIKE '%touches%'`)
	if texts > 0 || issue.Teaches() > 0 || len(r.Model.Requests()) == 0 {
		t.Fatal("text is stored")
	}
}

func TestARenamedProjectKeepsItsSettings(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "MODE=write,acme/shop=shadow", "PROJECTS=acme/shop")
	r.Rename("acme/store")
	issue := r.File(rig.Export)
	if r.Sweep(); len(r.Writes()) > 0 || issue.Row().Points != 3 {
		t.Fatalf("the bot wrote %+v, and estimated %+v", r.Writes(), issue.Row())
	}
	r.Holds(r.Output.String(), "acme/shop was renamed to acme/store", "POINTBOT_MODE", "POINTBOT_PROJECTS")
	r.Restart("MODE=write", "PROJECTS=acme/store")
	if r.Sweep(); r.File(rig.Export).Look().Points != 3 || r.Served(r.Scene).Renamed != "" {
		t.Fatal("the new settings do not hold")
	}
}

func TestAProjectOffItsTeamsScaleIsLeftAlone(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "TEAMS=core=acme/*", "SCALE=fibonacci,acme/mobile=t-shirt")
	issue := r.FileIn(r.NewProject("acme/mobile"), maintainer, rig.Export)
	if r.Sweep(); issue.Text() != "" || !strings.Contains(r.Output.String(), "must share a scale") ||
		r.File(rig.Export).Text() == "" {
		t.Fatalf("the issue shows %+v", issue.Look())
	}
}

func TestAChangeOfScaleRewritesNothing(t *testing.T) {
	rig.Each(t, func(t *testing.T, r *rig.Rig) {
		r.Answer(21)
		old := r.File(rig.Export)
		r.File(scene.Draft{Title: "Export refunds as CSV", Points: 4})
		before := len(r.Writes())
		r.Restart("SCALE=powers-of-two")
		old.Comment(maintainer, "A remark.")
		if r.Sweep(); len(r.Writes()) != before || old.Teaches() != 0 {
			t.Fatalf("the bot wrote %+v", r.Writes()[before:])
		}
		r.Answer(4)
		if old.Say(maintainer, "/estimate"); old.Look().Points != 4 || old.Has("points/21") {
			t.Fatalf("the issue shows %+v", old.Look())
		}
	})
}
