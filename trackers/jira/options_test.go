package jira

import (
	"strings"
	"testing"
)

// No request is made: New makes none.
func TestAddresses(t *testing.T) {
	for _, c := range []struct{ url, cloudID, site, api string }{
		{"https://jira.example.com/jira/", "", "https://jira.example.com/jira", "https://jira.example.com/jira/"},
		{" https://example.atlassian.net/browse/SHOP-1?x=1 ", "", "https://example.atlassian.net", "https://example.atlassian.net/"},
		{"https://example.atlassian.net", "1a-2b", "https://example.atlassian.net", "https://api.atlassian.com/ex/jira/1a-2b/"},
	} {
		tracker, err := New(Options{URL: c.url, CloudID: c.cloudID, Token: "token"})
		if err != nil {
			t.Fatal(err)
		}
		if api := tracker.client.GetBaseURL(); tracker.siteURL != c.site || api.String() != c.api {
			t.Errorf("%q gives %s and %s", c.url, tracker.siteURL, &api)
		}
	}
}

func TestWrongOptionsNameTheirSetting(t *testing.T) {
	for options, want := range map[Options]string{
		{URL: "example.atlassian.net", Token: "hush"}:       "JIRA_URL",
		{URL: "https://me:hush@example.com", Token: "hush"}: "credentials",
		{URL: "https://example.com"}:                        "JIRA_TOKEN",
	} {
		if _, err := New(
			options,
		); err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), "hush") {
			t.Errorf("%+v gives %v", options, err)
		}
	}
}
