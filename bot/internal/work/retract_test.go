package work_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/rig"
	"pointbot/bot/internal/store"
	"pointbot/bot/internal/stored"
	"pointbot/estimator/story"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

// leak is a team in which an issue's comment and a reply both quote a secret of another project.
type leak struct {
	*rig.Rig
	other  *memory.Scene
	secret rig.Issue
	citing rig.Issue
	// before are the bot's comments on the citing issue.
	before []scene.Comment
}

func newLeak(r *rig.Rig, prepare ...func(*leak)) *leak {
	r.T.Helper()
	l := &leak{Rig: r, other: r.NewProject("acme/vault")}
	r.Restart("TEAMS=core=acme/*,core=SHOP")
	for _, step := range prepare {
		step(l)
	}
	l.secret = r.FileIn(l.other, maintainer, secret)
	r.Model.SetScript(testbed.Always(`{"reasoning": "It is like the zeppelin one.", "points": 5}`))
	l.citing = r.File(rig.Export)
	_, reply := l.citing.Say(maintainer, "/estimate explain")
	r.Holds(l.citing.Text(), secret.Title)
	r.Holds(reply, "zeppelin", l.secret.Key())
	l.before = l.citing.Look().By(scene.Bot)
	return l
}

func (l *leak) sweepTwice() {
	l.Sweep()
	l.Sweep()
}

// wantRetracted checks that the secret is gone from the bot's comments, and that the bot then rests.
func (l *leak) wantRetracted() {
	l.T.Helper()
	after := l.citing.Look().By(scene.Bot)
	if len(after) != len(l.before) {
		l.T.Fatalf("the bot had %d comments, and now has %+v", len(l.before), after)
	}
	for _, comment := range after {
		l.Holds(comment.Text, "!zeppelin", "!"+l.secret.Key())
		wasEdited := slices.ContainsFunc(l.before, func(old scene.Comment) bool { return old.ID == comment.ID })
		if wasEdited != l.LikeJira() {
			l.T.Errorf("comment %s: edited in place is %v", comment.ID, wasEdited)
		}
	}
	l.Holds(fmt.Sprint(after), "points", "/estimate explain")
	issue, err := l.Tracker().Issue(l.T.Context(), l.citing.ID())
	testbed.Check(l.T, err)
	for _, note := range issue.Notes {
		marker, _ := stored.DecodeMarker(note.Marker)
		l.Holds(strings.Join(marker.Quotes, " "), "!"+l.secret.Stored.String())
	}
	l.wantNoWrites()
}

func (l *leak) wantNoWrites() {
	l.T.Helper()
	before := len(l.Writes())
	l.sweepTwice()
	if writes := l.Writes()[before:]; len(writes) > 0 {
		l.T.Fatalf("the bot wrote %+v", writes)
	}
}

func bothPublic(l *leak) {
	l.SetPublic(true)
	l.other.SetPublic(true)
	l.Sweep()
}

func TestWhatBecomesPrivateIsRetracted(t *testing.T) {
	changes := map[string]func(*leak){
		"the citing project becomes public": func(l *leak) { l.SetPublic(true) },
		"the cited project leaves the team": func(l *leak) { l.Restart("TEAMS=core=acme/shop,core=SHOP") },
		"the citing project leaves it":      func(l *leak) { l.Restart("TEAMS=core=acme/vault") },
		"the issue gains a security level":  func(l *leak) { l.secret.SetDetails(memory.Details{Restricted: true}) },
		"the citing issue is closed": func(l *leak) {
			l.citing.Close()
			l.Settle()
			l.SetPublic(true)
		},
		"the citing issue is ignored": func(l *leak) {
			l.Restart("IGNORE=label:wontfix")
			l.citing.AddLabel("wontfix")
			l.SetPublic(true)
		},
		"the mode writes only on request": func(l *leak) {
			l.Restart("MODE=on-request")
			l.SetPublic(true)
		},
		"the database was lost": func(l *leak) {
			l.LoseDatabase()
			_, err := l.Projects.Meet(l.T.Context(), l.Tracker().Name(), l.other.Info(), l.Now())
			testbed.Check(l.T, err)
			l.Sweep()
			l.SetPublic(true)
		},
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			rig.Each(t, func(_ *testing.T, r *rig.Rig) {
				l := newLeak(r)
				change(l)
				l.sweepTwice()
				l.wantRetracted()
			})
		})
	}
}

func TestAProjectThatBecomesPrivateIsRetractedFromPublicOnes(t *testing.T) {
	t.Parallel()
	l := newLeak(rig.New(t), bothPublic)
	l.other.SetPublic(false)
	l.sweepTwice()
	l.wantRetracted()
}

func TestAnIssueThatJiraNoLongerShowsIsRetracted(t *testing.T) {
	t.Parallel()
	l := newLeak(rig.NewLikeJira(t))
	key := l.secret.Key()
	l.secret.Edit(secret.Title, "It is confidential from now on.")
	l.secret.Vanish()
	l.sweepTwice()
	l.Holds(fmt.Sprint(l.citing.Look().Comments), "!zeppelin", "!"+key)
}

func TestAnEarlierVersionOfTheCommentIsRetractedToo(t *testing.T) {
	t.Parallel()
	l := newLeak(rig.New(t))
	l.secret.RemovePoints()
	l.citing.Reword(3)
	l.Holds(l.citing.Text(), "!zeppelin")
	l.SetPublic(true)
	l.sweepTwice()
	l.wantRetracted()
}

func TestReasoningIsRetractedThoughItsExampleIsNotListed(t *testing.T) {
	t.Parallel()
	l := newLeak(rig.New(t))
	unlike := l.File(scene.Draft{Title: "Dim lights", Body: "Too bright during evenings."})
	l.Holds(unlike.Text(), "zeppelin", "!Similar issues")
	l.SetPublic(true)
	l.sweepTwice()
	l.Holds(unlike.Text(), "points", "!zeppelin")
}

func TestNothingIsRetractedWithoutAChangeOfVisibility(t *testing.T) {
	events := map[string]func(*leak){
		"a restart":                 func(l *leak) { l.Restart() },
		"a rename":                  func(l *leak) { l.other.Rename("acme/safe") },
		"the other becomes public":  func(l *leak) { l.other.SetPublic(true) },
		"access to it is lost":      func(l *leak) { l.other.SetAccess(false) },
		"a proxy answers 404":       func(l *leak) { l.SetNotFound(true) },
		"its scale is mistyped":     func(l *leak) { l.Restart("SCALE=fibonacci,acme/vault=linear") },
		"it is no longer served":    func(l *leak) { l.Restart("PROJECTS=acme/shop,SHOP") },
		"the issue loses its label": func(l *leak) { l.secret.RemovePoints() },
	}
	for name, event := range events {
		t.Run(name, func(t *testing.T) {
			rig.Each(t, func(t *testing.T, r *rig.Rig) {
				l := newLeak(r)
				event(l)
				l.sweepTwice()
				if after := l.citing.Look().By(scene.Bot); !slices.Equal(after, l.before) {
					t.Errorf("the comments became %+v", after)
				}
			})
		})
	}
}

func TestOnlyCommentsWithPrivateQuotesAreReplaced(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "TEAMS=core=acme/*")
	r.Teach(3)
	issue := r.File(rig.Export)
	r.Holds(issue.Text(), "Similar issues")
	l := newLeak(r)
	before := issue.Look().Comments
	l.SetPublic(true)
	l.sweepTwice()
	l.wantRetracted()
	l.Holds(l.citing.Text(), "Export a list as CSV")
	if after := issue.Look().Comments; !slices.Equal(after, before) {
		t.Errorf("the comment became %+v", after)
	}
}

// A failed call ends a visit as a kill does: the next one starts from what was saved.
func TestARetractionSurvivesAnInterruptionAtEveryCall(t *testing.T) {
	t.Parallel()
	const calls = 7 // There are three readings, two posts and two deletions.
	for failing := range calls {
		for _, takesEffect := range []bool{false, true} {
			t.Run(fmt.Sprint("call ", failing, ", takes effect: ", takesEffect), func(t *testing.T) {
				t.Parallel()
				l := newLeak(rig.New(t))
				l.SetPublic(true)
				count := 0
				l.Intercept(func(call memory.Call, do func() error) error {
					if call.IssueID != l.citing.ID() {
						return do()
					}
					if call.Method == memory.Delete && len(l.citing.Look().By(scene.Bot)) <= len(l.before) {
						t.Error("a comment is deleted before its replacement is posted")
					}
					count++
					if count != failing+1 {
						return do()
					}
					if takesEffect {
						testbed.Check(t, do())
					}
					return memory.ErrLostReply
				})
				l.sweepTwice()
				l.wantRetracted()
				if count <= failing {
					t.Errorf("there were only %d calls", count)
				}
			})
		}
	}
}

func TestACommentThatCannotBeDeletedIsReportedAndNotPostedTwice(t *testing.T) {
	t.Parallel()
	l := newLeak(rig.New(t))
	stop := l.Intercept(func(call memory.Call, do func() error) error {
		if call.Method == memory.Delete {
			return &trackers.Error{Status: http.StatusForbidden, Message: "it may not"}
		}
		return do()
	})
	l.SetPublic(true)
	l.sweepTwice()
	l.Holds(failures(l.Rig), "delete it by hand")
	stop()
	l.Sweep()
	l.wantRetracted()
	l.Holds(failures(l.Rig), "!delete")
}

func TestShadowModeWarnsAndRetractsOnceItEnds(t *testing.T) {
	t.Parallel()
	l := newLeak(rig.New(t))
	l.Restart("MODE=shadow")
	l.SetPublic(true)
	l.wantNoWrites()
	l.Holds(l.Output.String(), "in shadow mode it cannot remove them")
	l.Restart("MODE=write")
	l.Sweep()
	l.wantRetracted()
}

func TestARetractionThatShadowModeInterruptsIsFinishedLater(t *testing.T) {
	t.Parallel()
	l := newLeak(rig.NewLikeJira(t))
	l.FailNext(memory.Edit, &trackers.Error{Status: http.StatusForbidden, Message: "it may not"})
	l.SetPublic(true)
	l.Sweep()
	l.Holds(l.citing.Text(), "zeppelin")
	l.Restart("MODE=shadow")
	l.citing.Say(maintainer, "Any comment leads to a visit.")
	l.Restart("MODE=write")
	l.Sweep()
	l.wantRetracted()
}

// After an upgrade, it is not known what the earlier versions of a comment quoted.
func TestUnknownQuotesAreRetractedOnceATeammateBecomesPrivate(t *testing.T) {
	t.Parallel()
	l := newLeak(rig.New(t), bothPublic)
	_, err := l.Tables.ExecContext(t.Context(), `UPDATE quotes SET quoted_tracker = 'unknown', quoted = ''`)
	testbed.Check(t, err)
	l.wantNoWrites()
	l.other.SetPublic(false)
	l.sweepTwice()
	l.wantRetracted()
}

func TestTheRowOfAFileIsRetractedWithItsIssueAndIsNotImportedAgain(t *testing.T) {
	t.Parallel()
	r := rig.NewLikeJira(t)
	unsized := r.File(scene.Draft{Title: secret.Title})
	project := r.Served(r.Scene).Key()
	row := store.Example{
		ID:      store.FileID(project, unsized.Key()),
		Project: project.ID,
		Key:     unsized.Key(),
		Example: reconcile.NewExample(story.Story{Title: secret.Title, Description: secret.Body}, 8, rig.Start),
	}
	_, err := r.Store.TeachFile(t.Context(), []store.Example{row})
	testbed.Check(t, err)
	citing := r.File(rig.Export)
	r.Holds(citing.Text(), "zeppelin")

	unsized.SetDetails(memory.Details{Restricted: true})
	r.Sweep()
	r.Sweep()
	r.Holds(citing.Text(), "points", "!zeppelin")
	if count, err := r.Store.TeachFile(t.Context(), []store.Example{row}); count != 0 || err != nil {
		t.Errorf("the second import stored %d rows (%v)", count, err)
	}
}

// PostgreSQL is stricter than SQLite about the types in a query.
func TestARetractionOnPostgreSQL(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "DATABASE="+testbed.NewDatabase(t))
	l := newLeak(r, bothPublic)
	_, err := l.Tables.ExecContext(t.Context(), `
		INSERT INTO quotes SELECT DISTINCT tracker, issue, project, 'unknown', '', status FROM quotes`)
	testbed.Check(t, err)
	l.wantNoWrites()
	l.other.SetPublic(false)
	l.sweepTwice()
	l.wantRetracted()
}
