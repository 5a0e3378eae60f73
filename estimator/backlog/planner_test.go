package backlog_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"pointbot/estimator"
	"pointbot/estimator/backlog"
	"pointbot/internal/test/testbed"
)

const plannedList = "- Rebuild checkout\n- Improve performance\n- Add tags\n"

// planner's model gives 13 to what is rebuilt and 2 to all else, and proposes two parts.
func planner(t *testing.T) (backlog.Planner, *testbed.FakeOllama) {
	server := testbed.NewFakeOllama(t, func(request api.ChatRequest) testbed.Reply {
		if strings.Contains(request.Messages[0].Content, "Split the story") {
			return testbed.Reply{Content: `{"items": [{"title": "Cart"}, {"title": "Payment"}]}`}
		}
		var reply strings.Builder
		for _, match := range regexp.MustCompile(`Title: ((Rebuild)?.*)`).FindAllStringSubmatch(request.Messages[1].Content, -1) {
			size := map[string]int{"": 2, "Rebuild": 13}[match[2]]
			fmt.Fprintf(&reply, `{"item_name": %q, "points": %d}`, match[1], size)
		}
		return testbed.Reply{Content: reply.String()}
	})
	engine, err := estimator.New(estimator.Options{OllamaHost: server.URL, Strategy: estimator.Rubric})
	testbed.Check(t, err)
	return backlog.Planner{Estimator: engine, Decisions: filepath.Join(t.TempDir(), "decisions.jsonl")}, server
}

// plan returns the rows' titles, with "?" for a vague one and "*" for one that a panel scored.
func plan(t *testing.T, p backlog.Planner, typed io.Reader) string {
	t.Helper()
	if typed != nil {
		p.Terminal = backlog.NewTerminal(typed, io.Discard)
	}
	list, _ := backlog.Read(strings.NewReader(plannedList), "")
	planned, err := p.Run(t.Context(), list.Items)
	testbed.Check(t, err)
	var rows []string
	for _, item := range planned.Items {
		row := item.Title
		if item.Question != "" {
			row += "?"
		}
		if len(item.Judges) > 0 {
			row += "*"
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, ", ")
}

func events(t *testing.T, path string) string {
	data, _ := os.ReadFile(path)
	var names []string
	for line := range strings.Lines(string(data)) {
		var entry struct{ Event, ID string }
		testbed.Check(t, json.Unmarshal([]byte(line), &entry))
		names = append(names, entry.Event+" "+entry.ID[:strings.LastIndex(entry.ID, "-")])
	}
	return strings.Join(names, ", ")
}

func TestDialogues(t *testing.T) {
	for typed, want := range map[string]string{
		"Search takes 4 s\ny\n\n":            "Cart, Payment, Improve performance, Add tags",
		"\n\n":                               "Rebuild checkout, Improve performance?, Add tags",
		"\nwhat?\nYES\nn\n":                  "Rebuild checkout, Improve performance?, Add tags",
		"\ny\ne\n2\nShipping\n\n":            "Payment, Shipping, Improve performance?, Add tags",
		"\ny\ne\n1\n2\nTax\nTip\nPin\nMap\n": "Cart*, Payment*, Tax*, Tip*, Pin*, Map*, Improve performance?, Add tags",
		"":                                   "Rebuild checkout, Improve performance?, Add tags",
	} {
		p, _ := planner(t)
		if got := plan(t, p, strings.NewReader(typed)); got != want {
			t.Errorf("%q gives %s, want %s", typed, got, want)
		}
		log := events(t, p.Decisions)
		if got := plan(t, p, nil); got != want || events(t, p.Decisions) != log {
			t.Errorf("%q, from the log alone, gives %s and logs %s", typed, got, events(t, p.Decisions))
		}
	}
}

// witness notes what the log holds when the first answer is awaited.
type witness struct {
	io.Reader
	look func()
}

func (w *witness) Read(p []byte) (int, error) {
	w.look()
	w.look = func() {}
	return w.Reader.Read(p)
}

func TestDecisionLog(t *testing.T) {
	p, server := planner(t)
	var before string
	plan(t, p, &witness{strings.NewReader("Search takes 4 s\ny\ny\n"), func() { before = events(t, p.Decisions) }})
	const want = "open clarify, close clarify, implement clarify, " +
		"open split, close split, open sub-items, close sub-items, implement split, implement sub-items"
	if got := events(t, p.Decisions); got != want || before != "open clarify" {
		t.Errorf("logged %s; before the first answer: %s", got, before)
	}
	if prompt := server.Requests()[0].Messages[1].Content; !strings.Contains(prompt, "Search takes 4 s") {
		t.Errorf("the detail is not in %s", prompt)
	}
	plan(t, p, &witness{strings.NewReader(""), func() { t.Error("asked again") }})
}

func TestDamagedAndForeignLogs(t *testing.T) {
	p, _ := planner(t)
	testbed.Check(t, os.WriteFile(p.Decisions, []byte(`{"event":"close","id":"clar`), 0o600))
	first := plan(t, p, strings.NewReader("Search\nn\n"))
	again := plan(t, p, nil)
	if first != again || strings.Contains(again, "?") {
		t.Errorf("after a torn line: %s, then %s", first, again)
	}
	testbed.Check(t, os.WriteFile(p.Decisions, []byte(plannedList), 0o600))
	if _, err := p.Run(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "line 1") {
		t.Errorf("a backlog as the log: %v", err)
	}
}

func TestInterruptEndsAQuestion(t *testing.T) {
	p, _ := planner(t)
	ctx, cancel := context.WithCancel(t.Context())
	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	p.Terminal = backlog.NewTerminal(&witness{silent, cancel}, io.Discard)
	list, _ := backlog.Read(strings.NewReader(plannedList), "")
	if _, err := p.Run(ctx, list.Items); !errors.Is(err, context.Canceled) || events(t, p.Decisions) != "open clarify" {
		t.Errorf("got %v, logged %s", err, events(t, p.Decisions))
	}
}
