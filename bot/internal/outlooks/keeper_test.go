package outlooks_test

import (
	"path/filepath"
	"testing"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/rig"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// onBothDatabases runs a test with SQLite and with PostgreSQL.
func onBothDatabases(t *testing.T, test func(*testing.T, *world)) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) { test(t, newWorld(t)) })
	t.Run("PostgreSQL", func(t *testing.T) {
		t.Parallel()
		test(t, worldOf(rig.New(t, "MODEL=none", "TIME_ZONE=UTC", "DATABASE="+testbed.NewDatabase(t))))
	})
}

func TestEachDayKeepsItsLastOutlook(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, w *world) {
		m := w.newMilestone(w.Scene, "2.0", 52*week)
		w.look()
		m.add(1, 3)
		w.look()
		w.Pass(2 * day)
		m.add(1, 8)
		w.look()

		days := w.ownDays(m)
		if len(days) != 2 || days[0].Total != 13 || days[1].Total != 21 || days[0].IsAfterwards {
			t.Fatalf("the days are %+v", days)
		}
		project := w.Served(w.Scene)
		records, err := w.Records.Read(t.Context(), project)
		testbed.Check(t, err)
		work := forecast.WorkAt(records, time.Time{}, w.Now())
		want := forecast.New(work, projects.ForecastTeam([]projects.Project{project})).Outlook(work.OpenGroups()[0])
		if want.Finish.P85.IsZero() || !store.IsSameOutlook(days[1], store.DailyOutlook{Outlook: want}) {
			t.Errorf("today's outlook is %+v, want %+v", days[1], want)
		}

		for daysAgo, wantTotal := range map[int]float64{0: 21, 1: 13, 2: 13, 30: 13} {
			then := forecast.DateOf(w.Now().AddDate(0, 0, -daysAgo))
			on, err := w.Store.OutlooksOn(t.Context(), project.Subject(), then)
			testbed.Check(t, err)
			if got := on[store.GroupKey{Kind: workload.KindMilestone, ID: m.id}]; len(on) != 1 ||
				got.Total != wantTotal {
				t.Errorf("%d days ago there is %+v", daysAgo, on)
			}
		}
	})
}

func TestADayIsTheProjectsOwn(t *testing.T) {
	w := newWorld(t, "TIME_ZONE=Pacific/Honolulu")
	m := w.newMilestone(w.Scene, "2.0", 52*week)
	w.look()
	if days := w.ownDays(m); len(days) != 1 || days[0].At.Format(time.RFC3339) != "2027-03-01T00:00:00-10:00" {
		t.Errorf("at %v the days are %+v", w.Now(), days)
	}
}

func TestALookPassesOverWhatHasNotChanged(t *testing.T) {
	w := newWorld(t)
	m := w.newMilestone(w.Scene, "2.0", 52*week)
	other := w.newProject("acme/other")
	w.look()
	looks := func() int { return w.Count(`SELECT sum(looks) FROM outlook_subjects`) }
	for _, step := range []struct {
		name string
		act  func()
		want int
	}{
		{"nothing", func() {}, 0},
		{"a restart", func() { w.Restart() }, 0},
		{"an issue of one project", func() { other.Open(scene.Maintainer, story(1)) }, 1},
		{"a milestone's name", func() { w.RenameMilestone(m.id, "2.1") }, 1},
		{"one project's days off", func() { w.Restart("DAYS_OFF=;acme/other=2027-03-10") }, 1},
		{"the day", func() { w.Pass(day) }, 2},
	} {
		before := looks()
		step.act()
		w.look()
		if got := looks() - before; got != step.want {
			t.Errorf("after %s, %d subjects were looked at", step.name, got)
		}
	}
}

func TestNothingIsKeptOrSentDuringAnImport(t *testing.T) {
	w := newWorld(t)
	project := w.NewProject("acme/other")
	w.Deaf = true
	w.givePace(project)
	m := w.newMilestone(project, "2.0", day)
	m.swamp()
	w.Pass(time.Hour)
	w.meet(project)
	for _, step := range []func(){func() {}, w.SweepDue} {
		step()
		testbed.Check(t, w.Queue.Look(t.Context()))
		if days := w.ownDays(m); len(days) > 0 {
			t.Fatalf("the days are %+v", days)
		}
	}
	w.hears("is at risk", "640 points")
}

func TestOnlyVisitsThatMayReadSomethingNewHoldUpALook(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, w *world) {
		m := w.newMilestone(w.Scene, "2.0", 52*week)
		for _, test := range []struct {
			hints      schedule.Hints
			wantsALook bool
		}{
			{schedule.Hints{DateMoved: true, Background: true}, true},
			{schedule.Hints{DateMoved: true}, false},
			{schedule.Hints{Background: true}, false},
		} {
			w.look()
			before := len(w.ownDays(m))
			w.Pass(day)
			issue := store.Key{Tracker: w.Tracker().Name(), ID: m.issues[0].ID()}
			hint := store.Hint{Issue: issue, Project: w.Info(), Lane: schedule.HistoryLane, Hints: test.hints}
			testbed.Check(t, w.Queue.Add(t.Context(), hint))
			testbed.Check(t, w.Queue.Look(t.Context()))
			if hadALook := len(w.ownDays(m)) > before; hadALook != test.wantsALook {
				t.Errorf("while a visit with %+v waits, a look is made: %v", test.hints, hadALook)
			}
		}
	})
}

func TestADayWhoseMidnightIsSkippedIsReadAsItWasStored(t *testing.T) {
	w := newWorld(t)
	group := w.newMilestone(w.Scene, "2.0", week)
	sprint := workload.Sprint{
		ID:         group.id,
		Milestones: []workload.Milestone{{Project: w.Served(w.Scene).Key().String()}},
	}
	for name, noon := range map[string]time.Time{
		"America/Santiago": time.Date(2027, 9, 5, 12, 0, 0, 0, time.UTC),
		"America/Havana":   time.Date(2027, 3, 14, 12, 0, 0, 0, time.UTC),
		"Atlantic/Azores":  time.Date(2027, 3, 28, 12, 0, 0, 0, time.UTC),
	} {
		zone, err := time.LoadLocation(name)
		testbed.Check(t, err)
		subject := store.Subject{Name: name, Zone: zone}
		date := forecast.DateOf(noon.In(zone))
		outlook := store.DailyOutlook{Outlook: forecast.Outlook{At: date, Due: date}}
		row := store.GroupOutlook{Group: sprint.Group(), DailyOutlook: outlook}
		testbed.Check(t, w.Store.PutOutlooks(t.Context(), subject, row))
		got := w.days(subject, group)[0]
		if got.At.String() != noon.Format(time.DateOnly) || !got.Due.Equal(date.Time) {
			t.Errorf("in %s, %v is read as %+v", name, date, got)
		}
	}
}

func TestThePastIsWorkedOutOnceAndCausesNoMessage(t *testing.T) {
	w := newWorld(t)
	m := w.oldMilestone("2.0", 11, 52*week)
	young := w.oldMilestone("2.1", 2, 52*week)
	w.At(w.Now().Add(-10*day), m.swamp)
	w.hears()

	days := w.ownDays(m)
	if len(days) != 9 || days[0].At.String() != "2027-01-05" || days[6].Total != 10 || days[7].Total != 640 {
		t.Fatalf("the days are %+v", days)
	}
	for i, outlook := range days {
		if outlook.IsAfterwards != (i < 8) {
			t.Errorf("day %d is %+v", i, outlook)
		}
	}
	if days := w.ownDays(young); len(days) != 2 {
		t.Errorf("the younger milestone has the days %+v", days)
	}

	w.Pass(day)
	w.look()
	if days := w.ownDays(m); len(days) != 10 {
		t.Errorf("a day later there are %d days", len(days))
	}
	w.Pass(3 * week)
	w.look()
	if days := w.ownDays(m); len(days) != 13 || days[9].IsAfterwards || !days[10].IsAfterwards {
		t.Errorf("after three weeks without a look, the days are %+v", days)
	}
}

func TestASilentEstimateIsNoPartOfAnOutlook(t *testing.T) {
	w := newWorld(t, "MODE=on-request", "MODEL=scripted", "MODEL_USE=always")
	m := w.newMilestone(w.Scene, "2.0", 52*week)
	issue := w.File(rig.Export)
	issue.MoveTo(m.id)
	w.Settle()
	_, err := w.Tables.ExecContext(t.Context(), `UPDATE issues SET size_points = 21 WHERE size_source = 'silent'`)
	testbed.Check(t, err)
	w.Restart()
	testbed.Check(t, w.Queue.Look(t.Context()))
	silent := w.Count(`SELECT count(*) FROM issues WHERE size_source = 'silent' AND size_points = 21`)
	if days := w.ownDays(m); silent != 1 || days[0].Total != 15 {
		t.Errorf("with %d silent estimates, the days are %+v", silent, days)
	}
}

func TestOldOutlooksAreThinnedOutAndThenDeleted(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, w *world) {
		project := w.Served(w.Scene)
		today := forecast.DateOf(w.Now())
		put := func(id string, firstAgo, lastAgo int) *milestone {
			sprint := workload.Sprint{ID: id, Milestones: []workload.Milestone{{Project: project.Key().String()}}}
			var days []store.GroupOutlook
			for ago := firstAgo; ago >= lastAgo; ago-- {
				outlook := forecast.Outlook{At: forecast.DateOf(today.AddDate(0, 0, -ago))}
				days = append(
					days,
					store.GroupOutlook{Group: sprint.Group(), DailyOutlook: store.DailyOutlook{Outlook: outlook}},
				)
			}
			testbed.Check(t, w.Store.PutOutlooks(t.Context(), project.Subject(), days...))
			return &milestone{project: w.Scene, id: id}
		}
		open := put("open", 800, 0)
		ended := put("ended", 200, 181)
		testbed.Check(t, w.Queue.Tidy(t.Context()))

		// Today is a Tuesday. The 64 latest days stay, and the Sundays of the 96 weeks before the first of them.
		days := w.ownDays(open)
		if len(days) != 64+96 || days[0].At.Weekday() != time.Sunday || today.Sub(days[0].At.Time) > 730*day {
			t.Errorf("%d days are left, from %v", len(days), days[0].At)
		}
		if len(w.ownDays(ended)) > 0 || w.Count(`SELECT count(*) FROM outlook_groups`) != 1 {
			t.Errorf("a group that ended long ago is kept")
		}
	})
}

func TestOutlooksAndMessagesAreBackedUpAndPurged(t *testing.T) {
	t.Parallel()
	database := testbed.NewDatabase(t)
	w := worldOf(rig.New(t, "MODEL=none", "TIME_ZONE=UTC", "DATABASE="+database), "TEAMS=core=*/*")
	m := w.newMilestone(w.Scene, "2.0", day)
	m.swamp()
	w.look()
	before := w.ownDays(m)

	file := filepath.Join(t.TempDir(), "backup.db")
	testbed.Check(t, store.Backup(t.Context(), database, file))
	restored := testbed.NewDatabase(t)
	testbed.Check(t, store.Restore(t.Context(), file, restored))
	testbed.Check(t, w.Store.PurgeProject(t.Context(), w.Served(w.Scene).Key()))
	for _, table := range []string{"outlooks", "outlook_groups", "outlook_subjects", "messages"} {
		if rows := w.Count(`SELECT count(*) FROM ` + table); rows > 0 {
			t.Errorf("%d rows of %s outlast a purge", rows, table)
		}
	}

	w.Restart("DATABASE=" + restored)
	if after := w.ownDays(m); len(after) != 1 || !store.IsSameOutlook(before[0], after[0]) {
		t.Errorf("%+v was restored as %+v", before, after)
	}
	w.hears("is at risk")
}

func TestAMilestoneDoesNotInheritThePastOfOneThatHadItsID(t *testing.T) {
	w := newWorld(t)
	restore := w.Backup()
	old := w.newMilestone(w.Scene, "2.0", 52*week)
	w.look()
	w.Pass(2 * day)
	restore()
	m := w.newMilestone(w.Scene, "3.0", 52*week)
	w.look()
	if days := w.ownDays(m); m.id != old.id || len(days) != 1 {
		t.Errorf("milestone %s has the days %+v", m.id, days)
	}
}
