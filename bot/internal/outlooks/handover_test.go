package outlooks_test

import "testing"

func TestARiskIsToldOnceWhenATeamGainsAProject(t *testing.T) {
	w := newWorld(t, "TEAMS=core=*/*")
	// The project is first announced alone, then by a team of two, and then by one of three.
	for _, name := range []string{"acme/b", "acme/c"} {
		m := w.oldMilestone("Before "+name, 4, 52*week)
		w.hears()
		m.add(8, 315) // That is too much even for three projects.
		w.newProject(name)
		w.hears("“Before " + name + "” of the team core is at risk")
		w.CloseMilestone(m.id)
	}
}

func TestARiskIsToldOnceWhileAProjectLeavesAndRejoinsItsChannel(t *testing.T) {
	w := newWorld(t, "TEAMS=core=*/*")
	w.newProject("acme/b")
	w.newProject("acme/c")
	all := "NOTIFY=" + w.channel.URL
	m := w.oldMilestone("2.0", 4, 52*week)
	w.Restart(all + ",acme/c=none")
	w.hears()
	w.Restart(all)
	m.add(8, 315)
	w.hears("is at risk")
	for _, setting := range []string{all + ",acme/c=none", all + ",acme/b=none,acme/c=none", all} {
		w.Restart(setting)
		w.hears()
	}
}

func TestANewGroupsRiskIsNotRepeatedAfterALookWithoutTheChannel(t *testing.T) {
	w := newWorld(t)
	w.newMilestone(w.Scene, "2.0", day).swamp()
	w.hears("is at risk")
	w.Restart("NOTIFY=")
	w.hears()
	w.Restart("NOTIFY=" + w.channel.URL)
	w.hears()
}

func TestOnlyARiskThatTheChannelHeardOfIsBackOnTrack(t *testing.T) {
	w := newWorld(t, "NOTIFY=", "TEAMS=core=*/*")
	unheard := w.oldMilestone("Long at risk", 10, day)
	unheard.swamp()
	w.hears()
	w.Restart("NOTIFY=" + w.channel.URL)
	w.hears()
	heard := w.oldMilestone("2.0", 4, 2*day)
	heard.swamp()
	w.hears("“2.0” of", "is at risk")
	// Both risks are handed over from the project to its team.
	w.newProject("acme/b")
	w.hears()
	const farOff = 8 * 52 * week
	w.SetMilestoneDue(unheard.id, w.Now().Add(farOff))
	w.SetMilestoneDue(heard.id, w.Now().Add(farOff))
	w.hears("“2.0” of the team core is back on track")
}
