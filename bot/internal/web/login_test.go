package web_test

import (
	"net/http"
	"testing"

	"pointbot/internal/test/testbed"
)

func TestAFailedSignInEndsTheEarlierOneAndKeepsTheWayBack(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	owner := s.signIn("owner")
	s.tokensFail.Store(true)
	page := owner.want(http.StatusUnauthorized, "GET /sign-in?next=links")
	s.Holds(page, "Signing in was declined, or failed", `href="sign-in?next=links"`)
	owner.want(http.StatusUnauthorized, "GET /")
}

func TestAFailedSignInReportsASessionThatItCannotClear(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	owner := s.signIn("owner")
	_, err := s.Tables.Exec(`CREATE TRIGGER fault BEFORE UPDATE ON sessions BEGIN SELECT RAISE(FAIL, 'disk full'); END`)
	testbed.Check(t, err)
	s.tokensFail.Store(true)
	owner.want(http.StatusServiceUnavailable, "GET /sign-in")
	s.Holds(s.Output.String(), "sign-in failed", "removing the earlier sign-in", "disk full")
}
