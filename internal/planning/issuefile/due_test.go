package issuefile_test

import (
	"strings"
	"testing"
	"time"

	"pointbot/internal/planning/workload"
	"pointbot/internal/test/testbed"
)

var dueCases = []fileCase{
	{"Jira's CSV", "Issue key,Summary,Due date\nA-1,A,22/May/26 12:00 AM\nA-2,B,", "05-22; "},
	{"Jira's JSON", `[{"key":"A-1","fields":{"summary":"A","duedate":"2026-05-22"}}]`, "05-22"},
	{
		"Jira's XML",
		"<rss><item><key>A-1</key><summary>A</summary><due>Fri, 22 May 2026 00:00:00 +0200</due></item></rss>",
		"05-22",
	},
	{"GitLab's CSV", "Title,Due Date (UTC)\nA,2026-05-22", "05-22"},
	{"Gitea's JSON", `[{"title":"A","due_date":"2026-05-22T23:59:59-07:00"}]`, "05-22"},
	{"a target date", "Title,Target Date\nA,5/22/2026 12:00:00 AM", "05-22"},
	{
		"a due date comes before a planned finish",
		"Title,Finish date,Due date\nA,2026-05-01,2026-05-22\nB,2026-05-02,\nC,2026-05-03,-",
		"05-22; 05-02; 05-03",
	},
	{"a milestone's date is not the issue's", "title,milestone,milestone_due\nA,M,2026-05-22", ""},
	{"text", "title,closed,due\nA,2026-05-01,Q3\nB,,ASAP\nC,,2026-02-30\nD,,2026-05-22", "; ; ; 05-22"},
	{"an order that nothing settles", "title,closed,due\nA,2026-05-01,03/04/2026\nB,,04/04/2026", "; 04-04"},
	{"an order that another column settles", "title,closed,due\nA,02/25/2026,03/04/2026", "03-04"},
	{
		"an order that another due date settles",
		"title,closed,finish,due\nA,2026-01-05,2026-01-06,03/04/2026\nB,,,03/25/2026",
		"03-04; 03-25",
	},
}

func TestDueDates(t *testing.T) {
	checkIssues(t, dueCases, func(_ workload.Records, issue *workload.Issue) string {
		if !issue.Due.IsZero() && issue.Due.Format(time.TimeOnly) != "23:59:59" {
			return "not the end of a day: " + issue.Due.String()
		}
		return day(issue.Due)
	})
}

func TestADueDayThatWasConvertedToUTCIsTheTeamsDay(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	testbed.Check(t, err)
	file, err := readInZone("Title,Target Date\nA,2026-05-21T22:00:00Z", berlin)
	testbed.Check(t, err)
	if got := file.Issues[0].Due.In(berlin).Format(time.DateTime); got != "2026-05-22 23:59:59" {
		t.Errorf("got %s", got)
	}
}

func TestOnlyAnEpicsLostDueDateGetsAWarning(t *testing.T) {
	const start = "title,type,points,closed,due\nA,Story,1,2026-05-01,soon\nB,Epic,,,TBD\n"
	if warnings := readForForecast(t, start).Warnings; len(warnings) != 0 {
		t.Errorf("got %q", warnings)
	}
	for _, cell := range []string{"Q3", "03/04/2026"} {
		warnings := readForForecast(t, start+"C,Epic,,,"+cell).Warnings
		if len(warnings) != 1 || !strings.Contains(warnings[0], `"`+cell+`" in line 4`) {
			t.Errorf("%s: got %q", cell, warnings)
		}
	}
}
