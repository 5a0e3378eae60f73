package jiramarkup

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func sample(tb testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return strings.TrimSpace(string(data))
}

func TestOneStoryInThreeMarkups(t *testing.T) {
	names := Names{"1:a": "pointbot"}
	for markup, got := range map[string]string{
		"wiki":     Wiki(sample(t, "story.wiki"), names),
		"document": Document([]byte(sample(t, "story.json")), names),
	} {
		if diff := cmp.Diff(sample(t, "story.md"), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", markup, diff)
		}
	}
}

func documentCases() []textCase {
	const text = `{"type": "text", "text": "a"}`
	return []textCase{
		{
			"tasks",
			`{"type": "taskList", "content": [{"type": "taskItem", "attrs": {"state": "DONE"}, "content": [` + text + `]},
			{"type": "taskList", "content": [{"type": "taskItem", "content": [` + text + `]}]}]}`,
			"- [x] a\n  - [ ] a",
		},
		{
			"decisions",
			`{"type": "decisionList", "content": [{"type": "decisionItem", "content": [` + text + `]}]}`,
			"- a",
		},
		{
			"inline nodes",
			`{"type": "paragraph", "content": [{"type": "emoji", "attrs": {"shortName": ":tada:"}}, {"type": "hardBreak"},
			{"type": "date", "attrs": {"timestamp": "1710201600000"}}, {"type": "hardBreak"},
			{"type": "inlineCard", "attrs": {"url": "https://a.example"}}, {"type": "placeholder", "attrs": {"text": "Type here"}}]}`,
			":tada:\n2024-03-12\nhttps://a.example",
		},
		{
			"an unknown node",
			`{"type": "novelty", "content": [{"type": "rule"}, {"type": "other", "content": [` + text + `]}]}`,
			"---\n\na",
		},
		{
			"an attribute of another type",
			`{"type": "heading", "attrs": {"level": "2"}, "content": [` + text + `]}`,
			"# a",
		},
		{"a typed fence", `{"type": "paragraph", "content": [{"type": "text", "text": "~~~"}]}`, `\~~~`},
		{
			"deep nesting",
			strings.Repeat(`{"type": "blockquote", "content": [`, 1000) + text + strings.Repeat("]}", 1000),
			strings.Repeat("> ", maxDepth+1) + "a",
		},
		{"no document", `[1]`, ""},
		{"broken", `{"type"`, ""},
	}
}

func TestDocument(t *testing.T) {
	for _, c := range documentCases() {
		if got := Document([]byte(c.in), nil); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

func FuzzDocument(f *testing.F) {
	f.Add(sample(f, "story.json"))
	for _, c := range documentCases() {
		f.Add(c.in)
	}
	f.Fuzz(func(t *testing.T, in string) { checkMarkdown(t, in, Document([]byte(in), nil)) })
}

func drawNode(t *rapid.T, depth int) node {
	if depth == 0 || rapid.Bool().Draw(t, "leaf") {
		return node{
			Type: "text",
			Text: rapid.SampledFrom([]string{"word", "``", "`", "~", "<", "!--", "\n", " "}).Draw(t, "text"),
		}
	}
	n := node{
		Type: rapid.SampledFrom([]string{"paragraph", "heading", "blockquote", "panel", "novelty"}).Draw(t, "type"),
	}
	for range rapid.IntRange(0, 4).Draw(t, "children") {
		n.Content = append(n.Content, drawNode(t, depth-1))
	}
	return n
}

func TestNoWordOfADocumentIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in, err := json.Marshal(drawNode(t, 4))
		if err != nil {
			t.Fatal(err)
		}
		got := Document(in, nil)
		checkMarkdown(t, string(in), got)
		if strings.Count(got, "word") != strings.Count(string(in), "word") {
			t.Fatalf("%s gives %q", in, got)
		}
	})
}
