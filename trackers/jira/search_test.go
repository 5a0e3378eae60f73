package jira_test

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"time"

	standin "pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

func TestQueries(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		const awkward = `Week "1" \ AND type = Bug`
		first := s.open(standin.Fields{Type: "Bug"})
		second := s.open(standin.Fields{Sprints: []standin.Sprint{{Name: awkward, State: "future"}}})
		for name, c := range map[string]struct {
			query trackers.Query
			want  string
		}{
			"to the millisecond": {trackers.Query{UpdatedSince: second.Updated}, second.Key},
			"sprint":             {trackers.Query{Milestone: awkward}, second.Key},
			"pasted filter":      {trackers.Query{Filter: "type = Bug order by Rank DESC"}, first.Key},
		} {
			keys, err := s.keys(first.Project, c.query)
			testbed.Check(t, err)
			equal(t, name, keys, []string{c.want})
		}
		_, err := s.keys(first.Project, trackers.Query{Filter: "colour = red"})
		if !errors.Is(err, trackers.ErrRefused) {
			t.Errorf("a bad filter gives %v", err)
		}
		equal(t, "requests for a sweep that finds nothing", s.requests(func() {
			_, err := s.keys(first.Project, trackers.Query{UpdatedSince: time.Now().Add(time.Minute)})
			testbed.Check(t, err)
		}), 3)
	})
}

func TestAServerThatTakesOnlyDates(t *testing.T) {
	millis := regexp.MustCompile(`>= \d`)
	onBoth(t, func(t *testing.T, s *site) {
		s.Site.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			refused := millis.MatchString(r.FormValue("jql"))
			if refused {
				w.WriteHeader(http.StatusBadRequest)
			}
			return refused
		})
		s.open(standin.Fields{})
		second := s.open(standin.Fields{})
		keys, err := s.keys(second.Project, trackers.Query{UpdatedSince: second.Updated})
		testbed.Check(t, err)
		equal(t, "listed", keys, []string{second.Key})
	})
}

func TestADeletionDuringAListingHidesNoOtherIssue(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		var opened []trackers.Issue
		var want, got []string
		for range 3 * standin.PageSize {
			issue := s.open(standin.Fields{})
			opened = append(opened, issue)
			want = append(want, issue.Key)
		}
		for issue, err := range s.tracker.Issues(t.Context(), opened[0].Project, trackers.Query{}) {
			testbed.Check(t, err)
			got = append(got, issue.Key)
			if len(got) <= 2 {
				s.Site.Delete("maintainer", issue.ID)
			}
		}
		equal(t, "listed", got, want)
	})
}

func TestDeletingIssuesThatAreStillToBeListedRepeatsNone(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		const kept = 4 * standin.PageSize
		var opened []scene.Issue
		var want, got []string
		for range kept + 2*standin.PageSize {
			opened = append(opened, s.Open(scene.Maintainer, scene.Draft{Title: "Export orders"}))
		}
		for _, issue := range opened[:kept] {
			want = append(want, issue.Key())
		}
		for issue, err := range s.tracker.Issues(t.Context(), s.project(), trackers.Query{}) {
			testbed.Check(t, err)
			got = append(got, issue.Key)
			if len(got) != 3*standin.PageSize {
				continue
			}
			for _, later := range opened[kept:] {
				later.Delete()
			}
		}
		equal(t, "listed", got, want)
	})
}

func TestProjectsOverSeveralPages(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		for n := range 2 * standin.PageSize {
			s.Site.SetProject(standin.Project{Key: fmt.Sprint("P", n)})
		}
		all, err := s.tracker.Projects(t.Context())
		testbed.Check(t, err)
		equal(t, "projects", len(slices.Compact(all)), 2*standin.PageSize+1)
		shop, err := s.tracker.Project(t.Context(), "shop")
		testbed.Check(t, err)
		equal(t, "in small letters", shop, all[0])
	})
}

// The adapter guesses the search endpoint from the form of the bot's account. Here
// each server sends the other kind of account, so the first guess is wrong.
func TestTheOtherSearchIsTriedWhenOneIsGone(t *testing.T) {
	for flavour, myself := range map[standin.Flavour]string{
		standin.Cloud:      `{"name": "pointbot"}`,
		standin.DataCenter: `{"accountId": "1"}`,
	} {
		s := newSite(t, scene.NewJira(t, flavour))
		s.answer("/myself", 200, myself)
		keys, err := s.keys(s.open(standin.Fields{}).Project, trackers.Query{})
		testbed.Check(t, err)
		equal(t, string(flavour), keys, []string{"SHOP-1"})
	}
}
