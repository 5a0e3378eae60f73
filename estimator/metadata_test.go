package estimator_test

import (
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pointbot/estimator"
	"pointbot/estimator/story"
	"pointbot/internal/test/testbed"
)

const (
	looseBody   = "Opus should take this once issue 12 is in. About 30k tokens.\n\nDifficulty: easy\nBlocks: #4"
	parserReply = `{"estimated_context": 30000, "difficulty": "hard", "assigned_agent": "Opus", "blocks": [12], "blocked_by": [12, 4, 99]}`
)

var filled = story.Metadata{
	EstimatedContext: 30000,
	Difficulty:       "easy",
	AssignedAgent:    "opus",
	Blocks:           []int{4},
	BlockedBy:        []int{12},
}

func TestParserFillsOnlyWhatIsMissingInOneCall(t *testing.T) {
	engine, server := scripted(t, testbed.Always(parserReply), estimator.Options{Parser: "reader"})
	var parses sync.WaitGroup
	for range 5 {
		parses.Go(func() {
			if diff := cmp.Diff(filled, engine.Metadata(t.Context(), "T", looseBody)); diff != "" {
				t.Error(diff)
			}
		})
	}
	parses.Wait()
	engine.Metadata(t.Context(), "T", looseBody)
	engine.Metadata(t.Context(), "T", "")
	engine.Metadata(t.Context(), "T", "Context estimate: 9k\nDifficulty: easy\nAgent: glm\nBlocks: #1\nBlocked by: #2")
	if requests := server.Requests(); len(requests) != 1 || requests[0].Model != "reader" {
		t.Errorf("sent %+v", requests)
	}
}

func TestParserFailureIsLoggedAndLeavesTheDefaults(t *testing.T) {
	_, want := story.Parse("T", looseBody)
	for reply, logged := range map[string]string{
		"No idea.": "held no metadata", `{"estimated_context": 5, "difficulty": 3, "assigned_agent": "gpt", "blocked_by": "12"}`: "model answered",
	} {
		var log testbed.Output
		options := estimator.Options{Parser: "reader", Logger: loggerTo(&log)}
		engine, server := scripted(t, testbed.Always(reply), options)
		server.Down()
		whileDown := engine.Metadata(t.Context(), "T", looseBody)
		server.Up()
		if got := engine.Metadata(t.Context(), "T", looseBody); !cmp.Equal(want, got) || !cmp.Equal(want, whileDown) ||
			!log.Holds("could not be reached") || !log.Holds(logged) {
			t.Errorf("%q gives %+v, and logs %s", reply, got, &log)
		}
	}
}
