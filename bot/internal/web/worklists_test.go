package web_test

import (
	"html"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"pointbot/bot/internal/rig"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// newTeamSite returns a site whose team has two projects, each with a milestone "Sprint 8". The first project's holds
// 8 points that are done and 9.3 that are left, and the second's 21 that are left.
func newTeamSite(t *testing.T) *site {
	s := newSite(t, "TEAMS=core=acme/*", "MODEL=none", "MODE=shadow", "IGNORE=label:no-estimate")
	due := s.Now().AddDate(0, 0, 7)
	sprint := s.AddMilestone("Sprint 8", due)
	add := func(title string, points float64) rig.Issue {
		issue := s.File(scene.Draft{Title: title, Points: points})
		issue.MoveTo(sprint)
		return issue
	}
	add("Old plan", 13).Drop()
	s.File(scene.Draft{Title: "Check the basket", Labels: []string{"no-estimate"}}).MoveTo(sprint)
	add("Mend the menu", 0).SetPoints(0)
	split := add("Pay by card", 13)
	form := add("Card form", 8)
	split.Adopt(form)
	split.Adopt(add("Card errors", 5))
	form.Close()

	app := s.NewProject("acme/app")
	s.FileIn(app, scene.Maintainer, scene.Draft{Title: "Secret launch", Points: 21}).
		MoveTo(app.AddMilestone("sprint 8", due))
	s.Settle()
	s.Sweep()
	s.Pass(24 * time.Hour)
	return s
}

var (
	listLink  = regexp.MustCompile(`href="(issues\?[^"]*(?:milestone|week|velocity)=[^"]*)"`)
	listTotal = regexp.MustCompile(`Total points <b>([\d.]+)</b>`)
	rowAdds   = regexp.MustCompile(`<b>([\d.]+)</b>\s*</li>`)
)

func TestEveryTotalHasAListThatAddsUpToIt(t *testing.T) {
	t.Parallel()
	s := newTeamSite(t)
	owner := s.signIn("owner")
	page := owner.ok("GET /?project=acme/shop")
	s.Holds(page, "About 9.3 points left", "Total points <b>17.3</b>", "8 done, 9.3 left, total 17.3<")

	totals := map[string]bool{}
	for _, link := range listLink.FindAllStringSubmatch(page, -1) {
		list := owner.ok("GET /" + html.UnescapeString(link[1]))
		sum := 0.0
		for _, row := range rowAdds.FindAllStringSubmatch(list, -1) {
			adds, err := strconv.ParseFloat(row[1], 64)
			testbed.Check(t, err)
			sum += adds
		}
		total := listTotal.FindStringSubmatch(list)[1]
		if added := strconv.FormatFloat(sum, 'g', 6, 64); added != total {
			t.Errorf("%s: the rows add up to %s, and the total is %s", link[1], added, total)
		}
		totals[total] = true
	}
	if len(totals) != 2 || !totals["17.3"] || !totals["8"] {
		t.Errorf("the lists' totals are %v, want the sprint's and the week's", totals)
	}

	list := owner.ok("GET /" + attribute(page, `class="figures three"`, "href"))
	s.Holds(list, "Issues of Sprint 8", "dropped", "open, unsized, counted as 4.3", "open, counted in its children")
	owner.want(http.StatusNotFound, "GET /issues?project=acme/shop&milestone=999")
}

func TestATeamsSprintHasTheProjectsThatTheViewerMayRead(t *testing.T) {
	t.Parallel()
	s := newTeamSite(t)
	admin := s.stranger()
	admin.header.Set("Authorization", "Bearer "+adminToken)
	page := admin.ok("GET /?team=core")
	s.Holds(page, "Total points <b>38.3</b>", "Secret launch")
	s.Holds(
		admin.ok("GET /"+attribute(page, `class="figures three"`, "href")),
		"Total points <b>38.3</b>",
		"Secret launch",
	)
	s.Holds(admin.ok("GET /api/v1/forecast?project=core&milestone=Sprint+8"), `"total":38.3`)
	s.Holds(admin.ok("GET /?project=acme/app"), "Total points <b>21</b>")
	admin.want(http.StatusNotFound, "GET /?team=core&milestone=Sprint+9")

	// A reader may see only the first project.
	reader := s.signIn("reader")
	page = reader.ok("GET /?team=core")
	list := reader.ok("GET /" + attribute(page, `class="figures three"`, "href"))
	for _, shown := range []string{page, list, reader.ok("GET /milestones?team=core")} {
		if !strings.Contains(shown, "17.3") || strings.Contains(shown, "Secret launch") {
			t.Errorf("a reader of one project got:\n%s", shown)
		}
	}
}
