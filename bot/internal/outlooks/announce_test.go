package outlooks_test

import (
	"net/url"
	"testing"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/rig"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

func TestASlipAndItsRecoveryAreEachToldOnce(t *testing.T) {
	onBothDatabases(t, func(_ *testing.T, w *world) {
		m := w.newMilestone(w.Scene, "2.0 <!channel> @all", 52*week)
		w.hears()
		m.swamp()
		w.hears("The milestone “2.0 &lt;!channel&gt; ＠all” of "+w.Project()+" is at risk.", "630 points",
			"\nhttps://tracker.invalid/milestones/"+m.id)
		w.Restart()
		w.hears()
		for _, issue := range m.issues[2:] {
			issue.MoveTo("")
		}
		w.hears("is back on track", "85% sure by")
		w.hears()
	})
}

func TestANewDueDateIsNoticedInAQuietProject(t *testing.T) {
	w := newWorld(t)
	m := w.newMilestone(w.Scene, "2.0", 52*week)
	m.add(4, 5)
	for range 3 {
		w.Pass(day / 24)
		w.hears()
	}
	w.SetMilestoneDue(m.id, w.Now().Add(day))
	w.hears("is at risk", "The due date was moved from")
}

func TestWorkThatWasAtRiskIsDoneInTime(t *testing.T) {
	w := newWorld(t)
	w.hears()
	m := w.newMilestone(w.Scene, "2.0", 2*day)
	m.add(4, 8)
	w.hears("is at risk")
	for _, issue := range m.issues {
		issue.Close()
	}
	w.CloseMilestone(m.id)
	w.hears("is done in time")
	w.Pass(day)
	w.hears()
}

func TestTurningMessagesOnTellsOnlyOfNewGroupsAtRisk(t *testing.T) {
	w := newWorld(t, "NOTIFY=")
	w.oldMilestone("Overdue", 10, -4*week)
	w.oldMilestone("Long at risk", 10, day).swamp()
	w.newMilestone(w.Scene, "New and overdue", -week)
	w.newMilestone(w.Scene, "New", day).swamp()
	slipped := w.oldMilestone("Slipped meanwhile", 10, 52*week)
	w.hears()
	slipped.swamp()
	w.Restart("NOTIFY=" + w.channel.URL)
	w.hears("“New” of", "is at risk")
}

func TestNothingIsSentInShadowModeNorLaterAboutIt(t *testing.T) {
	w := newWorld(t)
	m := w.newMilestone(w.Scene, "2.0", 52*week)
	w.hears()
	w.Restart("MODE=shadow")
	w.newMilestone(w.Scene, "2.1", day).swamp()
	w.hears()
	m.swamp()
	w.Restart("MODE=write")
	w.hears()
	if days := w.ownDays(m); len(days) != 1 || days[0].Total != 640 {
		t.Errorf("the days are %+v", days)
	}
}

// newEpic returns an epic with 10 points.
func (w *world) newEpic(title string) memory.Ticket {
	epic := w.OpenWith(scene.Maintainer, scene.Draft{Title: title, Epic: true}, memory.Details{})
	epic.Adopt(w.Open(scene.Maintainer, story(5)))
	epic.Adopt(w.Open(scene.Maintainer, story(5)))
	return epic
}

func (w *world) grow(epic memory.Ticket, details memory.Details) {
	epic.Adopt(w.OpenWith(scene.Maintainer, story(210), details))
}

var restrictedEpic = memory.Details{Type: "Epic", Unsized: true, Restricted: true}

func newJiraWorld(t *testing.T, settings ...string) *world {
	t.Helper()
	t.Parallel()
	return worldOf(rig.NewLikeJira(t, "MODEL=none", "TIME_ZONE=UTC"), settings...)
}

func TestAnEpicsSlipLinksToItsPage(t *testing.T) {
	w := newJiraWorld(t, "URL=https://bot.test")
	epic := w.newEpic("Checkout")
	w.hears()
	w.grow(epic, memory.Details{})
	page := url.Values{"project": {w.Project()}, "epic": {epic.Key()}}
	w.hears(
		"The epic "+epic.Key()+" “Checkout”",
		"has slipped",
		"210 points",
		"\nhttps://bot.test/forecast?"+page.Encode(),
	)
}

func TestRestrictedIssuesStayOutOfMessages(t *testing.T) {
	w := newJiraWorld(t)
	secret := w.newEpic("A takeover")
	secret.SetDetails(restrictedEpic)
	open := w.newEpic("Checkout")
	w.hears()
	w.grow(secret, memory.Details{})
	w.hears()
	w.grow(open, memory.Details{Restricted: true})
	w.hears("Checkout", "ork was added", "!points", "!A story")

	// A message that waits is checked again.
	w.grow(open, memory.Details{})
	w.grow(open, memory.Details{})
	w.look()
	if w.Count(`SELECT count(*) FROM messages`) != 1 {
		t.Fatal("no message waits")
	}
	open.SetDetails(restrictedEpic)
	w.hears()
}

func TestTheSizeOfARestrictedIssueThatLeavesAnEpicIsNotTold(t *testing.T) {
	w := newJiraWorld(t)
	epic := w.newEpic("Checkout")
	secret := w.OpenWith(scene.Maintainer, story(210), memory.Details{Restricted: true})
	epic.Adopt(secret)
	w.hears()
	w.newEpic("Search").Adopt(secret)
	w.hears("“Checkout”", "has moved earlier", "ork was taken out", "!points")
}

func TestATeamsSharedMilestoneIsToldOnceInEachChannelWithItsOwnFigures(t *testing.T) {
	w := newWorld(t, "TEAMS=core=*/*", "URL=https://bot.test")
	apart := testbed.NewFakeChat(t)
	projectsOfTeam := []*memory.Scene{w.Scene, w.newProject("acme/b"), w.newProject("acme/c")}
	var first, second []*milestone
	for _, project := range projectsOfTeam {
		first = append(first, w.newMilestone(project, "2.0", 30*week))
	}
	w.hears()
	for _, m := range first {
		m.swamp()
	}
	w.hears("“2.0” of the team core is at risk", "1890 points",
		"https://bot.test/forecast?milestone=id%3A1&team=core")
	team := projects.TeamSubject([]projects.Project{w.Served(w.Scene)})
	if days := w.days(team, first[0]); days[0].Total != 1920 || w.ownDays(first[1])[0].Total != 640 {
		t.Errorf("the team's days are %+v", days)
	}

	w.Restart("NOTIFY=" + w.channel.URL + ",acme/c=" + apart.URL)
	for _, m := range first {
		m.project.CloseMilestone(m.id)
		second = append(second, w.newMilestone(m.project, "3.0", 52*week))
	}
	w.hears()
	for _, m := range second {
		m.swamp()
	}
	w.hears("“3.0” of the team core is at risk", "1260 points")
	w.heardIn(apart, "“3.0” of acme/c is at risk", "630 points")
}
