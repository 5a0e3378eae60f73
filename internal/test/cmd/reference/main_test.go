package main

import (
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"pointbot/estimator"
	"pointbot/internal/test/testbed"
)

func TestVerdicts(t *testing.T) {
	for large, passes := range map[string]bool{
		`{"reasoning": "` + strings.Repeat("Because. ", 10) + `", "points": 13}`: true,
		`{"reasoning": "` + strings.Repeat("Because. ", 10) + `", "points": 5}`:  false,
		`{"reasoning": "Because.", "points": 13}`:                                false,
	} {
		server := testbed.NewFakeOllama(t, func(request api.ChatRequest) testbed.Reply {
			prompt := strings.ToLower(request.Messages[0].Content + request.Messages[1].Content)
			if strings.Count(prompt, "password")+strings.Count(prompt, "websocket") != 1 {
				t.Errorf("a reference story is part of the prompt itself: %s", prompt)
			}
			if strings.Contains(prompt, "password") {
				return testbed.Reply{Content: `{"points": 2}`}
			}
			return testbed.Reply{Content: large}
		})
		var out strings.Builder
		err := run(t.Context(), estimator.Options{OllamaHost: server.URL}, &out)
		if (err == nil) != passes || strings.Contains(out.String(), "MISS") == passes {
			t.Errorf("%s gives %v and %s", large, err, &out)
		}
	}
}
