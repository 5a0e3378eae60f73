package estimator_test

import (
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"pointbot/estimator"
	"pointbot/estimator/story"
	"pointbot/internal/test/testbed"
)

// scripted returns an estimator whose model follows a script.
func scripted(
	tb testing.TB,
	script testbed.Script,
	options estimator.Options,
) (*estimator.Estimator, *testbed.FakeOllama) {
	tb.Helper()
	server := testbed.NewFakeOllama(tb, script)
	options.OllamaHost = server.URL
	return mustNew(tb, options), server
}

func mustNew(tb testing.TB, options estimator.Options) *estimator.Estimator {
	tb.Helper()
	engine, err := estimator.New(options)
	testbed.Check(tb, err)
	return engine
}

func titled(title string) estimator.Request {
	return estimator.Request{Story: story.Story{Title: title}}
}

// numbered returns requests for the rubric, titled "Report 1" and so on.
func numbered(count int) []estimator.Request {
	requests := make([]estimator.Request, count)
	for i := range requests {
		requests[i] = titled(fmt.Sprintf("Report %d", i+1))
		requests[i].Strategy = estimator.Rubric
	}
	return requests
}

func promptOf(request api.ChatRequest) string {
	return request.Messages[0].Content + "\n" + request.Messages[1].Content
}

var titleLine = regexp.MustCompile(`(?m)^Title: (.*)$`)

func titlesIn(request api.ChatRequest) (titles []string) {
	for _, match := range titleLine.FindAllStringSubmatch(promptOf(request), -1) {
		titles = append(titles, match[1])
	}
	return titles
}

// scoring answers the rubric with an effort for each story, passing over those given 0.
func scoring(effort func(model, title string) int) testbed.Script {
	return func(request api.ChatRequest) testbed.Reply {
		var entries []string
		for _, title := range titlesIn(request) {
			if n := effort(request.Model, title); n > 0 {
				const format = `{"item_name": %q, "complexity": 1, "effort": %d, "risk": 1, "points": 1}`
				entries = append(entries, fmt.Sprintf(format, title, n))
			}
		}
		return testbed.Reply{Content: `{"items": [` + strings.Join(entries, ", ") + `]}`}
	}
}

func loggerTo(log *testbed.Output) *slog.Logger { return slog.New(slog.NewTextHandler(log, nil)) }
