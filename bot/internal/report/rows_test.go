package report_test

import (
	"strings"
	"testing"

	"pointbot/bot/internal/report"
	"pointbot/bot/internal/rig"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

func TestEveryFormatHasTheRisksAndTheEpics(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "MODEL=none", "TEAMS=core=acme/*")
	r.Teach(70)
	epic := r.File(scene.Draft{Title: "=Pay | *now*", Epic: true})
	epic.Adopt(r.File(scene.Draft{Title: "Card form", Points: 13}))
	epic.SetDue(r.Now().AddDate(0, 0, -2))
	r.File(scene.Draft{Title: "Leftover", Points: 1}).MoveTo(r.AddMilestone("Old", r.Now().AddDate(-2, 0, 0)))
	r.Settle()
	r.Sweep()
	reporter := report.Reporter{Store: r.Store, Projects: r.Projects, History: r.History, Records: r.Records}
	figures, err := reporter.Report(t.Context(), "core")
	testbed.Check(t, err)
	row := figures.Team.Epics[0]
	likely := row.Finish.P50.String()

	var markdown, csv strings.Builder
	testbed.Check(t, figures.WriteMarkdown(&markdown))
	testbed.Check(t, figures.WriteCSV(&csv))
	team, project, _ := strings.Cut(markdown.String(), "# acme/shop\n")
	for _, section := range []string{team, project} {
		r.Holds(section,
			"- The epic "+epic.Key()+` =Pay \| \*now\* is late. The due date, 9 May, has passed. `+row.Dates()+"\n",
			"1 old milestone or epic is long overdue.",
			"| 2027-05-09 |   late | "+likely+" |",
		)
	}
	r.Holds(csv.String(),
		"acme/shop,epics,"+epic.Key()+",name,'=Pay | *now*",
		"acme/shop,epics,"+epic.Key()+",p50,"+likely,
		"acme/shop,risks,"+epic.Key()+",risk,late",
		"acme/shop,milestones,Old,risk,long overdue",
	)
}
