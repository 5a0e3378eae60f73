package jira

import (
	"strings"
	"testing"
)

// These addresses are never contacted, because New makes no request.
func TestAddresses(t *testing.T) {
	for _, c := range []struct{ url, cloudID, site, api string }{
		{
			url:  "https://jira.example.com/jira/",
			site: "https://jira.example.com/jira",
			api:  "https://jira.example.com/jira/",
		},
		{
			url:  " https://example.atlassian.net/browse/SHOP-1?x=1 ",
			site: "https://example.atlassian.net",
			api:  "https://example.atlassian.net/",
		},
		{
			url:     "https://example.atlassian.net",
			cloudID: "1a-2b",
			site:    "https://example.atlassian.net",
			api:     "https://api.atlassian.com/ex/jira/1a-2b/",
		},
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
		_, err := New(options)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%+v gives %v", options, err)
		}
	}
}
