package bot_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"pointbot/bot"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

func TestCheckSaysWhereChatMessagesAreOnAndPostsNothing(t *testing.T) {
	t.Parallel()
	chat := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the chat webhook was called")
	}))
	defer chat.Close()
	webhook := chat.URL + "/hooks/hush"
	const needsURL = "warning chat messages: They will link to the tracker"
	for _, test := range []struct {
		name, notify, mode, url string
		want                    []string
	}{
		{name: "not set", want: []string{"ok chat messages: They are off. "}},
		{name: "set", notify: webhook, url: "https://bot.example.com", want: []string{`on for "acme/shop"`}},
		{name: "without the bot's address", notify: webhook, want: []string{`on for "acme/shop"`, needsURL}},
		{name: "exempted", notify: webhook + ",acme/*=none", want: []string{`off for "acme/shop": POINTBOT_NOTIFY`}},
		{name: "in shadow mode", notify: webhook, mode: "shadow", want: []string{`off for "acme/shop", because`}},
	} {
		options := bot.Options{URL: test.url}
		testbed.Check(t, options.Policy.Notify.UnmarshalText([]byte(test.notify)))
		testbed.Check(t, options.Policy.Modes.UnmarshalText([]byte(test.mode)))
		var got []string
		for _, finding := range checkOneProject(t, options) {
			if strings.Contains(finding, "hush") || strings.Contains(finding, chat.URL) {
				t.Errorf("%s: the address is shown in %q", test.name, finding)
			}
			if strings.Contains(finding, " chat messages: ") {
				got = append(got, finding)
			}
		}
		if len(got) != len(test.want) {
			t.Fatalf("%s: got %q, want %q", test.name, got, test.want)
		}
		for i, want := range test.want {
			if !strings.Contains(got[i], want) {
				t.Errorf("%s: got %q, want %q", test.name, got[i], want)
			}
		}
	}
}

// checkOneProject returns the findings on a bot that serves acme/shop, as "ok database: It is up to date".
func checkOneProject(t *testing.T, options bot.Options) []string {
	t.Helper()
	s := memory.New(t, memory.Options{})
	options.Database = filepath.Join(t.TempDir(), "pointbot.db")
	options.Trackers = []trackers.Tracker{s.Tracker()}
	options.Policy.Projects = []string{s.Project()}
	options.Logger = slog.New(slog.DiscardHandler)
	b, err := bot.New(t.Context(), options)
	testbed.Check(t, err)
	var findings []string
	report := func(finding trackers.Finding) {
		findings = append(findings, fmt.Sprintf("%s %s: %s", finding.Verdict, finding.Subject, finding.Text))
	}
	b.Check(t.Context(), bot.CheckOptions{Addr: "127.0.0.1:0", Report: report})
	testbed.Check(t, b.Close())
	return findings
}
