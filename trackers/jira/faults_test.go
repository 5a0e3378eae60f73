package jira_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	standin "pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
	"pointbot/trackers/jira"
)

// kind classifies an error as the bot does. A transient error is "passing".
func kind(err error) string {
	for _, known := range []error{trackers.ErrToken, trackers.ErrNotFound, trackers.ErrRefused} {
		if errors.Is(err, known) {
			return known.Error()
		}
	}
	if err == nil {
		return "none"
	}
	return "passing"
}

func TestRepliesAreSortedIntoKinds(t *testing.T) {
	s := newSite(t, scene.NewJira(t, standin.Cloud))
	id := s.open(standin.Fields{}).ID
	for _, c := range []struct {
		status           int
		body, kind, says string
	}{
		{401, "", trackers.ErrToken.Error(), "JIRA_TOKEN"},
		{403, `{"errorMessages": ["No entry."]}`, "refused", "No entry. Give the bot's account"},
		{404, "<html>", "not found", "404"},
		{409, "", "passing", "409"},
		{503, "<html>", "passing", "503"},
		{200, "<html>Log in</html>", "passing", "JIRA_URL"},
		{200, "{}", "passing", "JIRA_URL"},
		{200, `{"id": "1", "fields": {"created": "yesterday"}}`, "passing", "not a time"},
	} {
		s.answer("/issue/"+id, c.status, c.body)
		_, err := s.tracker.Issue(t.Context(), id)
		if kind(err) != c.kind || !strings.Contains(err.Error(), c.says) ||
			strings.Contains(err.Error(), standin.BotToken) {
			t.Errorf("%d %s gives %q, which is %s", c.status, c.body, err, kind(err))
		}
	}
	s.Site.Close()
	_, err := s.tracker.Issue(t.Context(), id)
	equal(t, "a site that is down", kind(err), "passing")
}

func TestRetryAfterIsPassedOn(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		issue := s.open(standin.Fields{})
		s.Site.Throttle(90)
		var err error
		equal(t, "attempts", s.requests(func() { err = s.add(issue, trackers.PointsLabel, "3") }), 1)
		refusal, ok := errors.AsType[*trackers.Error](err)
		if !ok || refusal.RetryAfter != 90*time.Second || kind(err) != "passing" {
			t.Errorf("got %#v", err)
		}
	})
}

func TestATokenThatExpiresIsNeverTakenForAnEmptySite(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		var issue trackers.Issue
		for range standin.PageSize + 1 {
			issue = s.open(standin.Fields{})
		}
		var last error
		for _, last = range s.tracker.Issues(t.Context(), issue.Project, trackers.Query{}) {
			s.Site.ExpireToken(true)
		}
		equal(t, "in the middle of a listing", kind(last), trackers.ErrToken.Error())
		_, err := s.tracker.Issue(t.Context(), issue.ID)
		equal(t, "reading an issue", kind(err), trackers.ErrToken.Error())

		// What an anonymous visitor is shown must not be remembered.
		s.tracker = s.connect(func(*jira.Options) {})
		_, err = s.tracker.Issue(t.Context(), issue.ID)
		equal(t, "at a start", kind(err), trackers.ErrToken.Error())
		s.Site.ExpireToken(false)
		equal(t, "slots", s.read(issue.ID).Fields, []trackers.Slot{trackers.PointsField})
	})
}

func TestAnAnonymousSuccessIsARefusedToken(t *testing.T) {
	s := newSite(t, scene.NewJira(t, standin.Cloud))
	s.answer("/myself", http.StatusOK, "{}")
	_, err := s.tracker.Self(t.Context())
	equal(t, "nobody", kind(err), trackers.ErrToken.Error())
	s.Site.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("X-Seraph-LoginReason", "AUTHENTICATED_FAILED")
		return true
	})
	err = s.tracker.Delete(t.Context(), trackers.Issue{ID: "1"}, "2")
	equal(t, "a failed login", kind(err), trackers.ErrToken.Error())
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	s := newSite(t, scene.NewJira(t, standin.DataCenter))
	issue := s.open(standin.Fields{})
	s.Site.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
		return true
	})
	var err error
	equal(t, "requests", s.requests(func() { _, err = s.tracker.Post(t.Context(), issue, saying("Five")) }), 1)
	if err == nil || !strings.Contains(err.Error(), "redirects") {
		t.Errorf("got %v", err)
	}
}

func TestAMissingOperationCostsOnlyItsOwnFeature(t *testing.T) {
	for _, missing := range []string{
		"/field",
		"/editmeta",
		"/changelog",
		"/project/SHOP",
		"/project/search",
		"/properties/pointbot",
		"/assignable/search",
	} {
		t.Run(missing, func(t *testing.T) {
			onBoth(t, func(t *testing.T, s *site) {
				s.answer(missing, http.StatusNotFound, "")
				opened := s.OpenWith(scene.Author, standin.Fields{})
				for n := range standin.PageSize + 1 {
					opened.SetPoints(float64(n))
				}
				issue := s.read(opened.ID())
				project, err := s.tracker.Project(t.Context(), "SHOP")
				equal(t, "project", project, issue.Project)
				_, listErr := s.tracker.Projects(t.Context())
				_, rightsErr := s.tracker.CanEdit(t.Context(), issue, issue.Author)
				id, postErr := s.tracker.Post(t.Context(), issue, saying("Five"))
				editErr := s.tracker.Edit(t.Context(), issue, id, saying("Eight"))
				markErr := s.add(issue, trackers.PointsLabel, "8")
				testbed.Check(t, errors.Join(err, listErr, rightsErr, postErr, editErr, markErr))
				equal(t, "comment", s.read(issue.ID).Notes[0].Body, "Eight")
			})
		})
	}
}

func TestTheMarkerIsFetchedWhereAListLacksIt(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.withoutProperties()
		opened := s.OpenWith(scene.Author, standin.Fields{})
		opened.Comment(scene.Bot, "By a person")
		_, err := s.tracker.Post(t.Context(), s.read(opened.ID()), saying("Five"))
		testbed.Check(t, err)
		notes := s.read(opened.ID()).Notes
		equal(t, "markers", []string{notes[0].Marker, notes[1].Marker}, []string{"", "Five"})
	})
}
