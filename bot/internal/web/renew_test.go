package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"pointbot/bot/internal/rig"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

// rightsLife is how long the rights from signing in hold.
const rightsLife = 10 * time.Minute

// leaveFor posts a form whose sender's rights have expired, and returns the tracker's address that the browser is sent
// to. The browser does not go there.
func (p person) leaveFor(post string) string {
	p.site.T.Helper()
	response := p.withoutRedirects().start(post)
	defer response.Body.Close()
	address := response.Header.Get("Location")
	p.site.Holds(address, "/authorize")
	p.site.Holds(response.Header.Get("Cache-Control"), "no-store")
	return address
}

func TestRightsRenewWithoutLosingAForm(t *testing.T) {
	forEveryForm(t, func(_ *testing.T, s *site, owner person, c formCase) {
		before := s.state()
		s.Pass(rightsLife)
		s.Holds(owner.ok(c.post), c.done, "!"+c.notDone)
		s.wantChangeFrom(before)
	})
}

func TestAFormSaysThatItsRenewalFailed(t *testing.T) {
	forEveryForm(t, func(_ *testing.T, s *site, owner person, c formCase) {
		before := s.state()
		s.Pass(rightsLife)
		s.tokensFail.Store(true)
		login := owner.want(http.StatusUnauthorized, c.post)
		s.Holds(login, c.notDone, "Gitea did not confirm your rights.")

		// The person has been told that it was not done, so signing in must not do it behind their back.
		s.tokensFail.Store(false)
		s.Holds(owner.ok("GET /"+attribute(login, `id="sign-in"`, "href")), "!"+c.done, `href="rooms?project=`)
		s.wantState(before)
		s.Holds(owner.ok(c.post), c.done)
	})
}

func TestAFormSaysThatTheRightWasLost(t *testing.T) {
	forEveryForm(t, func(_ *testing.T, s *site, owner person, c formCase) {
		before := s.state()
		s.Pass(rightsLife)
		s.access.Store("owner", trackers.Reads)
		s.Holds(owner.want(http.StatusForbidden, c.post), c.notDone, "!Gitea did not confirm")
		s.Holds(owner.ok("GET /"), `!id="notices"`)
		s.wantState(before)
	})
}

func TestAWaitingFormThatIsNotCarriedOutIsReported(t *testing.T) {
	t.Parallel()
	const post = "POST /links?project=acme/shop role=vote&days=2"
	// Each of these takes a browser that is on its way to the tracker, and returns the next page that it gets.
	for name, goOn := range map[string]func(s *site, owner person, tracker string) string{
		"the tracker is down, and the person goes back": func(_ *site, owner person, _ string) string {
			return owner.ok("GET /links?project=acme/shop")
		},
		"the person takes too long at the tracker": func(s *site, owner person, tracker string) string {
			s.Pass(16 * time.Minute)
			return owner.ok("GET " + tracker)
		},
		"another person is logged in at the tracker": func(s *site, owner person, tracker string) string {
			s.access.Store("colleague", trackers.Administers)
			owner.logInAtTracker("colleague")
			return owner.ok("GET " + tracker)
		},
		"the session ends meanwhile": func(s *site, owner person, tracker string) string {
			_, err := s.Tables.Exec(`DELETE FROM sessions`)
			testbed.Check(s.T, err)
			return owner.ok("GET " + tracker)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			owner := s.signIn("owner")
			before := s.state()
			s.Pass(rightsLife)
			s.Holds(goOn(s, owner, owner.leaveFor(post)), "No link was made.")
			s.wantState(before)
		})
	}
}

func TestTheFormsOfTwoTabsWaitAtOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.File(rig.Export)
	owner := s.signIn("owner")
	room := s.openRoom(owner)
	s.Pass(rightsLife)
	linksTab := owner.leaveFor("POST /links?project=acme/shop role=vote&days=2")
	roomTab := owner.leaveFor("POST /room-vote" + room + " turn=0/0&card=8")
	s.Holds(owner.ok("GET "+roomTab), "You have voted")
	s.Holds(owner.ok("GET "+linksTab), "Copy the new link now")
}

func TestAWaitingFormRunsOnceAndOnlyIfItCameFromThePages(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	owner := s.signIn("owner")
	s.Pass(rightsLife)
	const post = "POST /links?project=acme/shop role=vote&days=2"
	owner.header.Set("Sec-Fetch-Site", "cross-site")
	owner.want(http.StatusForbidden, post)

	owner.header.Set("Sec-Fetch-Site", "same-origin")
	tracker := owner.leaveFor(post)
	owner.header.Set("Sec-Fetch-Site", "cross-site") // A browser says this after a redirect from the tracker.
	var visited []string
	owner.client.CheckRedirect = func(request *http.Request, _ []*http.Request) error {
		visited = append(visited, request.URL.String())
		return nil
	}
	s.Holds(owner.ok("GET "+tracker), "Copy the new link now")
	owner.client.CheckRedirect = nil
	for _, address := range visited {
		owner.start("GET " + address).Body.Close()
	}
	if links := s.Count(`SELECT count(*) FROM links`); links != 1 {
		t.Errorf("there are %d links", links)
	}
}

// The release bebab9e kept a waiting vote in the session.
func TestAReleasedSessionOpensAndCastsItsVote(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.File(rig.Export)
	room := s.openRoom(s.signIn("owner"))
	const format = `{"user": {"ID": "editor", "Login": "editor"}, "roles": {%q: 3},
		"rights_until": "2027-03-01T08:00:00Z", "ballot": {"room": %q, "turn": {"Item": 0, "Round": 0}, "card": "8"}}`
	body := fmt.Sprintf(format, s.Info().ID, strings.TrimPrefix(room, "?id="))
	cookie, err := s.Store.AddSession(t.Context(), []byte(body), time.Hour)
	testbed.Check(t, err)
	home, err := url.Parse(s.url)
	testbed.Check(t, err)
	editor := s.stranger()
	editor.logInAtTracker("editor")
	editor.client.Jar.SetCookies(home, []*http.Cookie{{Name: "pointbot_session", Value: cookie}})
	s.Holds(editor.ok("GET /room"+room), "Your vote was counted.", "You have voted")
}
