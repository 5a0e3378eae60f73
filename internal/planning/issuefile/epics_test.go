package issuefile_test

import (
	"testing"

	"pointbot/internal/planning/workload"
)

const (
	gitLabEpics = "Title,Issue ID,Labels,Epic ID,Epic Title\nA,1,,2,Checkout\nB,2,,2,Checkout\nC,3,,7,Search\nD,4,,,"
	jiraParents = "Summary,Issue key,Issue id,Issue Type,Parent,Parent summary\n" +
		"A,SHOP-1,101,Story,900,Checkout\nB,SHOP-2,102,Sub-task,901,A story elsewhere\n" +
		"Search,SHOP-3,103,Epic,,\nD,SHOP-4,104,Story,103,Search\nE,SHOP-5,105,Sub-task,101,A"
)

var epicCases = []fileCase{
	{
		"a column of names",
		"title,epic\nA,Checkout\nB,\nC,\"Big\n  search\"\nD,Coffee",
		"Checkout; ; Big search; Coffee",
	},
	{"words for no epic", "title,epic\nA,None\nB,-\nC,n/a\nD,(none)\nE,No Epic\nF,NULL\nG,X", "; ; ; ; ; ; X"},
	{"numbers from a data frame", "title,type,epic\nA,Bug,12.0\nB,Bug,12\nC,Bug,NaN", "12; 12; "},
	{"GitLab's title and id", gitLabEpics, "Checkout; Checkout; Search; "},
	{"GitLab's id alone", "Title,Labels,Epic ID\nA,,2", "2"},
	{"Jira's link", "Issue key,Summary,Custom field (Epic Link)\nSHOP-2,A,SHOP-1", "SHOP-1"},
	{
		"Jira's name on an epic's own row",
		"Issue key,Summary,Issue Type,Custom field (Epic Link),Custom field (Epic Name)\n" +
			"SHOP-1,A,Epic,,Pay\nSHOP-2,B,Story,SHOP-1,",
		"; SHOP-1",
	},
	{"an epic that names itself", "title,type,epic\nCheckout,Epic,Checkout\nA,Story,Checkout", "; Checkout"},
	{"Jira's parents", jiraParents, "Checkout; ; ; ; "},
	{"a parent's key", "Issue key,Summary,Parent key,Parent summary\nSHOP-2,A,SHOP-1,Checkout", "SHOP-1"},
	{
		"a story with its epic's title",
		"Issue key,Summary,Parent key,Parent summary\nSHOP-2,Pay,SHOP-1,Pay\nSHOP-3,B,SHOP-1,Pay",
		"SHOP-1; SHOP-1",
	},
	{"a parent's title alone", "Issue key,Summary,Parent summary\nSHOP-2,A,Checkout", "Checkout"},
	{"a parent in JSON", `[{"key":"SHOP-2","fields":{"summary":"A","parent":{"id":"9","key":"SHOP-1"}}}]`, "SHOP-1"},
}

func TestEpics(t *testing.T) {
	checkIssues(t, epicCases, func(_ workload.Records, issue *workload.Issue) string { return issue.Epic })
}

func TestAnEpicIsKnownByEachOfItsNames(t *testing.T) {
	for _, c := range []struct{ name, content, typed, want string }{
		{"GitLab's id", gitLabEpics, "2", "Checkout"},
		{"the name that is shown", gitLabEpics, "Search", "Search"},
		{"an unknown name", gitLabEpics, "Refunds", "Refunds"},
		{"no name", gitLabEpics, "", ""},
		{"Jira's id", jiraParents, "900", "Checkout"},
		{"Jira's id of a row", jiraParents, "103", "SHOP-3"},
		{"the title beside a key", "key,title,parent key,parent summary\nA-2,B,A-1,Checkout", "checkout", "A-1"},
		{"a title of two epics", "key,title,parent key,parent summary\nA-3,B,A-1,Pay\nA-4,C,A-2,Pay", "Pay", "Pay"},
		{"one epic's title is another's id", "title,labels,epic id,epic title\nA,,1,2\nB,,2,Search", "2", "2"},
		{"an epic's key is another's id", "id,title,type,epic,epic id\n7,A,Epic,,\n9,B,Epic,,\n8,C,Bug,B,7", "7", "7"},
		{"GitLab's JSON", `[{"iid":1,"title":"A","labels":[],"epic":{"id":42,"iid":5,"title":"Pay"}}]`, "Pay", "42"},
	} {
		if got := readForForecast(t, c.content).EpicNamed(c.typed); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
