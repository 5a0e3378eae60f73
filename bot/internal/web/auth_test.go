package web

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestSession(t *testing.T) {
	ours, now := Auth{AdminToken: "ours"}, time.Unix(1000, 0)
	for name, c := range map[string]struct {
		cookie string
		holds  bool
	}{
		"fresh":            {ours.session(1001), true},
		"expired":          {ours.session(1000), false},
		"extended":         {strings.Replace(ours.session(1000), "1000.", "2000.", 1), false},
		"of another token": {Auth{AdminToken: "theirs"}.session(1001), false},
		"unsigned":         {"1001.", false},
		"the token itself": {"ours", false},
	} {
		request := httptest.NewRequest(http.MethodGet, "/", nil)
		request.AddCookie(&http.Cookie{Name: sessionCookie, Value: c.cookie})
		if got := ours.hasSession(request, now); got != c.holds {
			t.Errorf("%s: the session holds: %v", name, got)
		}
	}
}
