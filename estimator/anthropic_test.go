package estimator_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/google/go-cmp/cmp"

	"pointbot/estimator"
	"pointbot/internal/test/testbed"
)

const anthropicKey = "sk-test-secret"

type hostedRequest struct {
	Model        string
	MaxTokens    int `json:"max_tokens"`
	Temperature  *float64
	OutputConfig struct {
		Format struct{ Schema json.RawMessage }
	} `json:"output_config"`
}

// fakeAnthropic stands in for the Messages API, and refuses what that refuses:
// a wrong key, and bounds in a schema.
type fakeAnthropic struct {
	reply    string
	mutex    sync.Mutex
	requests []hostedRequest
}

func (f *fakeAnthropic) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	var request hostedRequest
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &request)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.requests = append(f.requests, request)
	schema := string(request.OutputConfig.Format.Schema)
	switch {
	case r.Header.Get("X-Api-Key") != anthropicKey:
		http.Error(
			w,
			`{"type": "error", "error": {"type": "authentication_error", "message": "invalid x-api-key"}}`,
			http.StatusUnauthorized,
		)
	case strings.HasPrefix(r.URL.Path, "/v1/models/"):
		_, _ = io.WriteString(w, `{"type": "model"}`)
	case r.URL.Path != "/v1/messages" || schema == "" || strings.Contains(schema, "maxLength") || strings.Contains(schema, "maxItems"):
		http.Error(
			w,
			`{"type": "error", "error": {"type": "invalid_request_error", "message": "unsupported"}}`,
			http.StatusBadRequest,
		)
	default:
		_, _ = fmt.Fprintf(
			w,
			`{"type": "message", "role": "assistant", "stop_reason": "end_turn", "usage": {"input_tokens": 321, "output_tokens": 9},
			"content": [{"type": "thinking", "thinking": "{\"points\": 21}"}, {"type": "text", "text": %q}]}`,
			f.reply,
		)
	}
}

func hosted(tb testing.TB, reply string, options estimator.Options) (*estimator.Estimator, *fakeAnthropic) {
	fake := &fakeAnthropic{reply: reply}
	server := httptest.NewServer(fake)
	tb.Cleanup(server.Close)
	options.AnthropicBaseURL = server.URL
	if options.AnthropicKey == "" {
		options.AnthropicKey = anthropicKey
	}
	return mustNew(tb, options), fake
}

func TestAnthropicAsModel(t *testing.T) {
	for model, takesTemperature := range map[string]bool{anthropic.ModelClaudeSonnet5_5: false, anthropic.ModelClaudeOpus4_7: false, anthropic.ModelClaudeHaiku4_5: true} {
		options := estimator.Options{Model: "anthropic/" + model, Strategy: estimator.ChainOfThought}
		engine, fake := hosted(t, `{"reasoning": "Two services.", "points": 8}`, options)
		got := engine.Estimate(t.Context(), titled("Export orders"))
		if got.Points.Int() != 8 || got.Reasoning != "Two services." || got.Grams <= 0 ||
			got.GramsMethod != "modelled" {
			t.Errorf("%s gives %+v", model, got)
		}
		if sent := fake.requests[0]; sent.Model != model || (sent.Temperature != nil) != takesTemperature {
			t.Errorf("sent %+v", sent)
		} else if schema := string(sent.OutputConfig.Format.Schema); strings.Index(schema, `"reasoning"`) > strings.Index(schema, `"points"`) {
			t.Errorf("the points come before the reasoning in %s", schema)
		}
		digest, err := engine.Digest(t.Context())
		if digest != model || err != nil || engine.Check(t.Context()) != nil || engine.Pull(t.Context(), nil) != nil {
			t.Errorf("digest %q, %v", digest, err)
		}
	}
}

func TestAnthropicAsJudgeAndOnlyWhenNamed(t *testing.T) {
	local := testbed.NewFakeOllama(t, scoring(func(string, string) int { return 3 }))
	engine, fake := hosted(t, `{"items": [{"item_name": "Report 1", "complexity": 5, "effort": 2, "risk": 2}]}`,
		estimator.Options{OllamaHost: local.URL, Judges: []string{"a", "anthropic/haiku", "b"}})
	engine.Estimate(t.Context(), titled("Export orders"))
	engine.Metadata(t.Context(), "T", looseBody)
	if len(fake.requests) > 0 {
		t.Errorf("a key alone sent %+v", fake.requests)
	}
	got := engine.EstimateAll(t.Context(), numbered(6), nil)
	if fmt.Sprint(got[0].Judges, got[1].Judges) != "[3 5 3] [3 0 3]" {
		t.Errorf("got %+v", got[:2])
	}
}

func TestAnthropicAsParser(t *testing.T) {
	var log testbed.Output
	options := estimator.Options{Model: estimator.NoModel, Parser: "anthropic/sonnet", Logger: loggerTo(&log)}
	engine, fake := hosted(t, parserReply, options)
	if diff := cmp.Diff(filled, engine.Metadata(t.Context(), "T", looseBody)); diff != "" {
		t.Error(diff)
	}
	if sent := fake.requests[0]; sent.Model != anthropic.ModelClaudeSonnet5_5 || sent.MaxTokens != 8192 ||
		!log.Holds("prompt_tokens=321") {
		t.Errorf("sent %+v, logged %s", sent, &log)
	}
}

func TestRefusedKeyIsNamedButNotShown(t *testing.T) {
	var log testbed.Output
	options := estimator.Options{Model: "anthropic/sonnet", AnthropicKey: "sk-wrong", Logger: loggerTo(&log)}
	engine, _ := hosted(t, "", options)
	got := engine.Estimate(t.Context(), titled("Export orders"))
	err := engine.Check(t.Context())
	if got.Failure.Cause != "the model server refused the credentials" || err == nil ||
		!strings.Contains(err.Error(), "ANTHROPIC_API_KEY") ||
		strings.Contains(err.Error(), "sk-wrong") ||
		log.Holds("sk-wrong") {
		t.Errorf("got %+v, %v, and logged %s", got, err, &log)
	}
}
