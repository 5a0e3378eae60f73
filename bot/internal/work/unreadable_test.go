package work_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pointbot/bot/internal/report"
	"pointbot/bot/internal/rig"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// damage changes the database behind the bot's back, and restarts the bot, so that no cache hides the change.
func damage(r *rig.Rig, statement string, args ...any) {
	r.T.Helper()
	result, err := r.Tables.ExecContext(r.T.Context(), statement, args...)
	testbed.Check(r.T, err)
	if changed, _ := result.RowsAffected(); changed == 0 {
		r.T.Fatalf("no row was changed by %s", statement)
	}
	r.Restart()
}

// reportedFailures returns the failures in the project's report.
func reportedFailures(r *rig.Rig) string {
	r.T.Helper()
	reporter := report.Reporter{Store: r.Store, Projects: r.Projects, History: r.History, Records: r.Records}
	figures, err := reporter.Bot(r.T.Context(), r.Served(r.Scene))
	testbed.Check(r.T, err)
	return fmt.Sprint(figures.Failures)
}

func TestUnreadableDataIsSetAsideAndRebuilt(t *testing.T) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) {
		t.Parallel()
		checkUnreadableParts(t, func() *rig.Rig { return rig.New(t) })
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		t.Parallel()
		checkUnreadableParts(t, func() *rig.Rig { return rig.New(t, "DATABASE="+testbed.NewDatabase(t)) })
	})
}

func checkUnreadableParts(t *testing.T, newRig func() *rig.Rig) {
	const garbage = `{"ledger": {"read": 12`
	for part, statement := range map[string]string{
		"state":     `UPDATE issues SET state = $1 WHERE id = $2`,
		"estimates": `UPDATE issues SET estimates = $1 WHERE id = $2`,
		"command":   `UPDATE commands SET body = $1 WHERE issue = $2`,
		"example":   `UPDATE examples SET body = $1 WHERE id = $2`,
		"hints":     `UPDATE visits SET hints = $1 WHERE id = $2`,
	} {
		r := newRig()
		issue := r.File(rig.Export)
		issue.Say(maintainer, "/estimate")
		issue.Say(maintainer, "/estimate 8")
		issue.Say(maintainer, "/estimate help")
		before := issue.Look()
		issue.AddLabel("backend")
		damage(r, statement, garbage, issue.ID())
		reportedFailures(r) // The report must work before any visit has come.

		other := r.File(scene.Draft{Title: "Export invoices as PDF"})
		if other.Look().Points == 0 {
			t.Errorf("with unreadable %s, another issue shows %+v", part, other.Look())
		}
		after := issue.Look()
		if after.Points != 8 || !slices.Equal(after.Comments, before.Comments) || len(r.Model.Requests()) != 3 {
			t.Errorf("with unreadable %s, %d calls led to %+v", part, len(r.Model.Requests()), after)
		}
		if row := issue.Row(); issue.Teaches() != 8 || row.Standing != corrected || row.Points != 3 {
			t.Errorf("with unreadable %s, the issue teaches %v and is stored as %+v", part, issue.Teaches(), row)
		}
		if runs := strings.Count(r.Output.String(), "msg=command"); runs != 3 {
			t.Errorf("with unreadable %s, commands ran %d times", part, runs)
		}
		if r.Count(`SELECT count(*) FROM unreadable WHERE part LIKE '`+part+`%' AND body = '`+garbage+`'`) == 0 {
			t.Errorf("the unreadable %s was not kept", part)
		}
		r.Holds(reportedFailures(r), issue.Key(), "could not be decoded")
		r.Pass(8 * 24 * time.Hour)
		r.Holds(reportedFailures(r), "!could not be decoded")
	}
}

func TestAnUnreadableCommandThatHasNotRunIsReadFromItsComment(t *testing.T) {
	rig.Each(t, func(t *testing.T, r *rig.Rig) {
		issue := r.File(rig.Export)
		issue.Comment(maintainer, "/estimate 8")
		damage(r, `UPDATE commands SET body = '[]'`)
		r.Settle()
		if issue.Teaches() != 8 {
			t.Fatalf("the issue shows %+v", issue.Look())
		}
	})
}

func TestAnEstimateThatCameAfterTheTeamsPointsIsNotScoredAfterARebuild(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "MODE=shadow")
	issue := r.File(scene.Draft{Title: rig.Export.Title, Points: 3})
	damage(r, `UPDATE issues SET state = 'null,'`)
	issue.AddLabel("backend")
	r.Settle()
	if row := issue.Row(); row.Standing != "" || issue.Teaches() != 3 {
		t.Fatalf("the issue is stored as %+v", row)
	}
}

func TestUnreadableFiguresAndNamesDoNotBreakTheReport(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	issue := r.File(rig.Export)
	damage(r, `UPDATE issues SET distribution = '{'`)
	damage(r, `UPDATE projects SET former_names = '{'`)
	reportedFailures(r)
	if row := issue.Row(); row.Points != 3 {
		t.Fatalf("the issue is stored as %+v", row)
	}
}

func TestAnIssueThatCannotBeLoadedBacksOffAndIsNamed(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	issue := r.File(rig.Export)
	// This is no JSON, so it cannot be set aside.
	damage(r, `UPDATE issues SET due = 'perhaps'`)
	issue.AddLabel("backend")
	tries := 0
	for range 100 {
		tries += r.Work()
		r.Pass(12 * time.Second)
	}
	if tries < 5 || tries > 30 {
		t.Errorf("it was tried %d times in 20 minutes", tries)
	}
	r.Holds(reportedFailures(r), issue.Key(), "reading what is stored of the issue")
}

func TestUnreadableTextGoesWithItsIssue(t *testing.T) {
	t.Parallel()
	for name, hide := range map[string]func(rig.Issue){
		"deleted":    func(issue rig.Issue) { issue.Delete() },
		"restricted": func(issue rig.Issue) { issue.SetDetails(memory.Details{Restricted: true}) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.NewLikeJira(t)
			issue := r.File(rig.Export)
			damage(r, `UPDATE issues SET estimates = '{"reasoning": "zeppelin'`)
			issue.Say(maintainer, "/estimate help")
			const withText = `SELECT count(*) FROM unreadable WHERE body LIKE '%zeppelin%'`
			before := r.Count(withText)
			hide(issue)
			r.Settle()
			if after := r.Count(withText); before != 1 || after != 0 {
				t.Fatalf("%d rows held the text before, and %d do now", before, after)
			}
		})
	}
}
