package gitea_test

import (
	"strings"
	"testing"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
	"pointbot/trackers/gitea"
)

func TestALinkKeepsItsStyleAndLeavesNoCrossReference(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	tracker, err := gitea.New(gitea.Options{URL: s.URL, Token: s.Team.Bot.Token})
	testbed.Check(t, err)
	target, err := tracker.Issue(t.Context(), s.Open(scene.Maintainer, scene.Draft{Title: "Export orders"}).ID())
	testbed.Check(t, err)
	issue, err := tracker.Issue(t.Context(), s.Open(scene.Maintainer, scene.Draft{Title: "Export refunds"}).ID())
	testbed.Check(t, err)

	var links trackers.Block
	for _, style := range []trackers.Style{trackers.Plain, trackers.Strong, trackers.Code} {
		for _, text := range []string{"orders", "#1", target.Key, target.URL} {
			links.Spans = append(links.Spans, trackers.Span{Text: text, Style: style, URL: target.URL})
			links.Spans = append(links.Spans, trackers.Span{Text: " "})
		}
	}
	_, err = tracker.Post(t.Context(), issue, trackers.Comment{Marker: "links", Body: []trackers.Block{links}})
	testbed.Check(t, err)

	client := s.Team.Owner.Client
	repo := s.Team.Repo
	comments, _, err := client.ListIssueComments(repo.Owner, repo.Name, 2, sdk.ListIssueCommentOptions{})
	testbed.Check(t, err)
	page, _, err := client.RenderMarkdown(sdk.MarkdownOption{Text: comments[0].Body, Mode: "comment"})
	testbed.Check(t, err)
	for _, want := range []string{">orders</a>", "><strong>orders</strong></a>", ">orders</code></a>"} {
		if !strings.Contains(page, want) {
			t.Errorf("no %s in:\n%s", want, page)
		}
	}
	events, _, err := client.ListIssueTimeline(repo.Owner, repo.Name, 1, sdk.ListIssueCommentOptions{})
	testbed.Check(t, err)
	if len(events) > 0 {
		t.Errorf("the links added a %q event to their target", events[0].Type)
	}
}
