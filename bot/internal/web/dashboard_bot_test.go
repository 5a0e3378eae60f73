package web_test

import (
	"net/http"
	"testing"

	"pointbot/bot/internal/store"
	"pointbot/internal/test/testbed"
)

// admin returns someone who sends the admin token with each request.
func (s *site) admin() person {
	p := s.stranger()
	p.header.Set("Authorization", "Bearer "+adminToken)
	return p
}

func TestEachTabHasOnlyItsOwnCards(t *testing.T) {
	t.Parallel()
	s := newTeamSite(t)
	for _, query := range []string{"?project=acme/shop", "?team=core"} {
		plan := s.admin().ok("GET /" + query)
		s.Holds(plan, `id="sprint"`, `id="milestones"`, `!id="verdict"`, `!id="standings"`, `!id="running"`)
		s.Holds(s.admin().ok("GET /bot"+query), `id="verdict"`, `!id="sprint"`, `!id="milestones"`)
	}
	s.Holds(s.admin().ok("GET /bot?project=acme/shop"), `id="confidence"`, `id="standings"`, "Grams of CO2")
}

func TestThePlanLeadsToAFailure(t *testing.T) {
	t.Parallel()
	s := newTeamSite(t)
	admin := s.admin()
	s.Holds(admin.ok("GET /?project=acme/shop"), "!Something failed")
	s.Holds(admin.ok("GET /?team=core"), "!Something failed")

	const cause = "the token was refused"
	testbed.Check(t, s.Store.EndSweep(t.Context(), s.Served(s.Scene).Key(), store.Cursor{}, cause, s.Now()))
	s.Holds(admin.ok("GET /?project=acme/shop"), "Something failed", "!"+cause)
	s.Holds(admin.ok("GET /?project=acme/app"), "!Something failed")
	s.Holds(admin.ok("GET /?team=core"), "Something failed")
	s.Holds(admin.ok("GET /bot?team=core"), `a change, in <a href="bot?project=acme%2fshop">`)
	s.Holds(admin.ok("GET /bot?project=acme/shop"), cause)
	s.Holds(s.signIn("reader").ok("GET /bot?project=acme/shop"), "administrators can see the causes", "!"+cause)
}

func TestLoggingInLeadsBackToTheTab(t *testing.T) {
	t.Parallel()
	s := newTeamSite(t)
	for _, page := range []string{"bot?team=core", "epics?project=acme/shop", "risks?team=core&page=2"} {
		visitor := s.stranger()
		login := visitor.want(http.StatusUnauthorized, "GET /"+page)
		answer := visitor.withoutRedirects().
			start("POST /" + attribute(login, "<form", "action") + " token=" + adminToken)
		answer.Body.Close()
		if got := answer.Header.Get("Location"); got != "./"+page {
			t.Errorf("logging in at %s leads to %s", page, got)
		}
	}
}
