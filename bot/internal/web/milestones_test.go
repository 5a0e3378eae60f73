package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"pointbot/bot/internal/rig"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

const outOfDate = "may be out of date"

// withSprint returns a site whose project has an issue in the milestone "Sprint 1", that milestone's id, and someone
// who has the admin token.
func withSprint(t *testing.T) (s *site, id string, admin person) {
	t.Helper()
	s = newSite(t, "TEAMS=core=acme/*", "MODEL=none")
	id = s.AddMilestone("Sprint 1", s.Now().AddDate(0, 0, 14))
	s.File(rig.Export).MoveTo(id)
	s.Settle()
	admin = s.stranger()
	admin.header.Set("Authorization", "Bearer "+adminToken)
	return s, id, admin
}

// milestoneReads returns how often the tracker was asked for milestones while act ran.
func (s *site) milestoneReads(act func()) int {
	before := len(s.Calls())
	act()
	reads := 0
	for _, call := range s.Calls()[before:] {
		if call.Method == memory.Milestones {
			reads++
		}
	}
	return reads
}

func TestWhatShowsMilestonesReadsThemAfresh(t *testing.T) {
	t.Parallel()
	s, id, admin := withSprint(t)
	for i, request := range []string{
		"GET /",
		"GET /?project=acme/shop",
		"GET /?team=core",
		"GET /milestones?project=acme/shop",
		"GET /rooms?project=acme/shop",
		"POST /rooms?project=acme/shop source=" + id,
		"GET /api/v1/forecast?project=acme/shop",
		"GET /api/v1/report?project=acme/shop",
		"GET /api/v1/report?project=core",
		"GET /api/v1/report",
	} {
		name := fmt.Sprint("Launch ", i)
		s.RenameMilestone(id, name)
		s.Holds(admin.ok(request), name, "!"+outOfDate)
		s.Pass(10 * time.Second)
	}
	s.AddMilestone("Later", s.Now().AddDate(0, 1, 0))
	s.Holds(admin.ok("GET /api/v1/forecast?project=acme/shop&milestone=Later"), "Later")
	s.DeleteMilestone(id)
	s.Holds(admin.want(http.StatusConflict, "POST /rooms?project=acme/shop source="+id), "no such milestone")
}

func TestReloadsAndStrangersDoNotFloodTheTracker(t *testing.T) {
	t.Parallel()
	s, _, admin := withSprint(t)
	outsider := s.signIn("outsider")
	byStrangers := s.milestoneReads(func() {
		s.stranger().want(http.StatusUnauthorized, "GET /?project=acme/shop")
		outsider.want(http.StatusNotFound, "GET /?project=acme/shop")
	})
	byReloads := s.milestoneReads(func() {
		for range 20 {
			s.Holds(admin.ok("GET /milestones?project=acme/shop"), "!"+outOfDate)
		}
	})
	if byStrangers != 0 || byReloads != 3 {
		t.Errorf("strangers caused %d reads, and reloads %d", byStrangers, byReloads)
	}
}

func TestATeamsPageReadsAFewProjectsAndTakesThemInTurn(t *testing.T) {
	t.Parallel()
	s, _, admin := withSprint(t)
	for i := range 24 {
		project := s.NewProject(fmt.Sprint("acme/part", i))
		_, err := s.Projects.Meet(t.Context(), s.Tracker().Name(), project.Info(), s.Now())
		testbed.Check(t, err)
		project.AddMilestone("Fresh", s.Now().AddDate(0, 0, 14))
	}
	for range 3 {
		reads := s.milestoneReads(func() {
			admin.ok("GET /?team=core")
			admin.ok("GET /?team=core")
		})
		if reads != 10 {
			t.Errorf("two visits caused %d reads", reads)
		}
		s.Pass(2 * time.Minute)
	}
	if fresh := s.Count(`SELECT count(*) FROM milestones WHERE name = 'Fresh'`); fresh != 24 {
		t.Errorf("%d projects were read", fresh)
	}
}

func TestAPageOutlastsASlowTracker(t *testing.T) {
	t.Parallel()
	s, id, admin := withSprint(t)
	s.RenameMilestone(id, "Launch")
	answer := make(chan bool)
	release := sync.OnceFunc(func() { close(answer) })
	defer release()
	s.milestones.Wait = time.Millisecond
	asked := make(chan bool, 1)
	s.BeforeNext(memory.Milestones, func() {
		asked <- true
		<-answer
	})
	reads := s.milestoneReads(func() {
		for range 3 {
			s.Holds(admin.ok("GET /"), "Sprint 1", outOfDate)
		}
		testbed.Receive(t, "the read to reach the tracker", asked)
	})
	if reads != 1 {
		t.Errorf("%d reads were under way at once", reads)
	}
	release()
	testbed.Eventually(t, "the slow read to be stored", func() bool {
		return s.Count(`SELECT count(*) FROM milestones WHERE name = 'Launch'`) == 1
	})

	// The next read is just as slow, but the last one is recent enough.
	s.BeforeNext(memory.Milestones, func() {
		asked <- true
		<-t.Context().Done()
	})
	testbed.Eventually(t, "a page without the warning while another read hangs", func() bool {
		isHanging := len(asked) == 1
		page := admin.ok("GET /")
		return isHanging && !strings.Contains(page, outOfDate)
	})
}

func TestAPageOutlastsAFailingTrackerAndKeepsItsPause(t *testing.T) {
	t.Parallel()
	s, id, admin := withSprint(t)
	s.RenameMilestone(id, "Launch")
	s.FailNext(memory.Milestones, &trackers.Error{Status: http.StatusNotFound})
	s.Holds(admin.ok("GET /"), "Sprint 1", outOfDate)
	s.FailNext(memory.Milestones, &trackers.Error{Status: http.StatusTooManyRequests, RetryAfter: time.Hour})
	s.Holds(admin.ok("GET /api/v1/forecast?project=acme/shop"), "Sprint 1")

	s.Pass(59 * time.Minute)
	calls := len(s.Calls())
	s.Holds(admin.ok("GET /"), "Sprint 1", outOfDate)
	if during := s.Calls()[calls:]; len(during) > 0 {
		t.Errorf("during the pause the tracker got %v", during)
	}
	s.Pass(time.Minute)
	s.Holds(admin.ok("GET /"), "Launch", "!"+outOfDate)
	if warnings := strings.Count(s.Output.String(), "could not read the milestones"); warnings != 2 {
		t.Errorf("the log has %d warnings", warnings)
	}
}
