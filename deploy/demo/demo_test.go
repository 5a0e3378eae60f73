package main

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"pointbot/internal/test/testbed"
)

func TestTheDemoEstimatesFromTheSampleHistory(t *testing.T) {
	testbed.Slow(t)
	var out strings.Builder
	d := &demo{out: &out, progress: io.Discard}
	t.Cleanup(d.close)
	testbed.Check(t, d.start(t.Context(), "none"))

	for _, want := range []string{
		`(?m)^#61 +[12] +\w+ +\S+ \S?g +Fix a typo`,
		`(?m)^#63 +(8|13) +\w+ +\S+ \S?g +Pay in instalments`,
		`(?m)^Forecast +Sprint 7: .* left\. Likely by`,
		`/room\?id=`,
		d.team.Member.Password,
		d.adminToken,
	} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("no %s in:\n%s", want, out.String())
		}
	}

	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, d.gitea.URL+"/api/v1/user", nil)
	testbed.Check(t, err)
	request.SetBasicAuth(d.team.Member.Name, d.team.Member.Password)
	response, err := http.DefaultClient.Do(request)
	testbed.Check(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Errorf("signing in with the printed password: %s", response.Status)
	}
}
