package estimator_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ollama/ollama/api"

	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/test/testbed"
)

func TestARealOpenAICompatibleServer(t *testing.T) {
	t.Parallel()
	options := estimator.Options{
		OpenAIBaseURL: testbed.SharedOllama(t).URL + "/v1",
		Model:         "openai/" + testbed.TestModel,
		Timeout:       10 * time.Minute,
	}
	engine, request := mustNew(t, options), titled("Export orders as CSV")
	testbed.Check(t, engine.Check(t.Context()))
	request.Scale, _ = points.ParseScale("0.5 4 40")
	// A model this small keeps to such a scale only if the schema is obeyed.
	got := engine.Size(t.Context(), request)
	if got.Fallback || got.Confidence != points.Medium || got.Grams <= 0 || !strings.HasPrefix(got.RawResponse, "{") {
		t.Errorf("got %+v", got)
	}
	options.Model = "openai/missing"
	if err := mustNew(t, options).Check(t.Context()); err == nil || !strings.Contains(err.Error(), testbed.TestModel) {
		t.Errorf("a missing model gave %v", err)
	}
}

func serverOf(t *testing.T, answer func(request *http.Request, body string) (int, string)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		status, reply := answer(r, string(body))
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(status)
		fmt.Fprint(w, reply)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func completion(content, finish string) string {
	const format = `{"choices": [{"message": {"role": "assistant", "content": %q}, "finish_reason": %q}]}`
	return fmt.Sprintf(format, content, finish)
}

func TestAGatewaysFaults(t *testing.T) {
	t.Parallel()
	const key = "sk-hush"
	for name, c := range map[string]struct {
		status     int
		first      string
		lasting    bool
		wantsCause string
	}{
		"throttled once":             {status: 429, first: `{"error": {"message": "slow down"}}`},
		"throttled":                  {429, `{"error": {"message": "slow down"}}`, true, "overloaded"},
		"a key that it quotes":       {401, `{"error": {"message": "bad key ` + key + `"}}`, true, "credentials"},
		"a model that thinks":        {status: 200, first: completion("", "length")},
		"a parameter it cannot take": {status: 400, first: `{"error": {"message": "Unsupported parameter: 'max_tokens'"}}`},
		"a filter":                   {200, completion("5", "content_filter"), true, "declined"},
	} {
		var calls atomic.Int32
		var log testbed.Output
		url := serverOf(t, func(r *http.Request, body string) (int, string) {
			if r.Header.Get("Authorization") != "Bearer "+key || !strings.Contains(body, `"seed":42`) ||
				!strings.Contains(body, `"json_schema":{"name"`) {
				t.Errorf("%s: the request is %s", name, body)
			}
			if calls.Add(1) == 1 || c.lasting {
				return c.status, c.first
			}
			return http.StatusOK, completion(`{"points": 8}`, "stop")
		})
		options := estimator.Options{Model: "openai/large", OpenAIBaseURL: url, OpenAIKey: key, Logger: loggerTo(&log)}
		got := mustNew(t, options).Size(t.Context(), titled("Export orders"))
		if (got.Points == 8) == c.lasting || !strings.Contains(got.Failure.Cause, c.wantsCause) ||
			strings.Contains(log.String(), key) {
			t.Errorf("%s: got %+v, and the log %s", name, got, log.String())
		}
	}
}

func TestAGatewayBehindOllamasAddressIsRecognised(t *testing.T) {
	t.Parallel()
	url := serverOf(t, func(r *http.Request, _ string) (int, string) {
		if r.URL.Path == "/v1/models" {
			return http.StatusOK, `{"object": "list", "data": [{"id": "large", "object": "model"}]}`
		}
		return http.StatusNotFound, `{"detail": "Not Found"}`
	})
	err := mustNew(t, estimator.Options{Model: "large", OllamaHost: url}).Check(t.Context())
	if err == nil || !strings.Contains(err.Error(), "OPENAI_BASE_URL="+url+"/v1 and POINTBOT_MODEL=openai/large") {
		t.Errorf("got %v", err)
	}
}

func TestWhichModelsAreHosted(t *testing.T) {
	for _, c := range []struct {
		options estimator.Options
		hosted  bool
	}{
		{estimator.Options{Model: "qwen3:4b"}, false},
		{estimator.Options{Model: "gpt-oss:120b-cloud"}, true},
		{estimator.Options{Model: "glm-4.6:cloud"}, true},
		{estimator.Options{Model: "qwen3:4b", OllamaHost: "https://ollama.example.com"}, true},
		{estimator.Options{Model: "openai/large", OpenAIKey: "a key alone"}, false},
		{estimator.Options{Model: "openai/large", OpenAIBaseURL: "http://vllm:8000/v1"}, false},
		{estimator.Options{Model: "openai/large", OpenAIBaseURL: "https://gateway.example.com/v1"}, true},
		{estimator.Options{Model: "anthropic/haiku", AnthropicKey: "key"}, true},
	} {
		if got := mustNew(t, c.options).Hosted(); got != c.hosted {
			t.Errorf("%+v is hosted: %v", c.options, got)
		}
	}
}

func TestAModelThatNeedsToThinkIsLeftTo(t *testing.T) {
	t.Parallel()
	script := func(request api.ChatRequest) testbed.Reply {
		if request.Think.Value == false {
			return testbed.Reply{Content: "Let me consider the story step by", DoneReason: "length"}
		}
		return testbed.Reply{Content: `{"points": 8}`}
	}
	for model, calls := range map[string]int{"qwen3:4b-thinking": 3, "gpt-oss:20b": 2} {
		engine, server := scripted(t, script, estimator.Options{Model: model, KeepAlive: time.Hour})
		for range 2 {
			if got := engine.Size(t.Context(), titled("Export orders")); got.Points != 8 {
				t.Errorf("%s: got %+v", model, got)
			}
		}
		requests := server.Requests()
		if last := requests[len(requests)-1]; len(requests) != calls || last.Options["num_predict"].(float64) < 2000 ||
			last.KeepAlive.Duration != time.Hour {
			t.Errorf("%s: %d calls, the last with %v", model, len(requests), last.Options)
		}
	}
}

func TestOllamasKeyAndVersion(t *testing.T) {
	t.Parallel()
	url := serverOf(t, func(r *http.Request, _ string) (int, string) {
		if r.Header.Get("Authorization") != "Bearer hush" {
			return http.StatusUnauthorized, `{"error": "unauthorized"}`
		}
		return http.StatusOK, `{"version": "0.9.6"}`
	})
	engine := mustNew(t, estimator.Options{OllamaHost: url, OllamaKey: "hush"})
	if got := engine.Outdated(t.Context()); !strings.Contains(got, "0.12.4") {
		t.Errorf("got %q", got)
	}
}

func TestAnthropicsRefusalIsNoAnswerAndACutReplyIsNotCached(t *testing.T) {
	t.Parallel()
	for stop, cause := range map[string]string{"refusal": "declined", "max_tokens": "no estimate"} {
		var calls atomic.Int32
		url := serverOf(t, func(_ *http.Request, body string) (int, string) {
			calls.Add(1)
			if strings.Contains(body, "reasoning") || !strings.Contains(body, "explanation") ||
				!strings.Contains(body, `"max_tokens":8192`) {
				t.Errorf("the request is %s", body)
			}
			return http.StatusOK, `{"type": "message", "content": [{"type": "text", "text": "I cannot give 5 points"}], "stop_reason": "` + stop + `"}`
		})
		engine := mustNew(t, estimator.Options{
			Model:            "anthropic/haiku",
			AnthropicKey:     "key",
			AnthropicBaseURL: url,
			Strategy:         estimator.ChainOfThought,
			CacheDir:         t.TempDir(),
		})
		engine.Size(t.Context(), titled("Export orders"))
		got := engine.Size(t.Context(), titled("Export orders"))
		if !strings.Contains(got.Failure.Cause, cause) || calls.Load() != 2 {
			t.Errorf("%s: %d calls gave %+v", stop, calls.Load(), got)
		}
	}
}

func TestAFailedLookUpOfTheDigestIsMadeAgain(t *testing.T) {
	t.Parallel()
	var isUp atomic.Bool
	var chats atomic.Int32
	url := serverOf(t, func(r *http.Request, _ string) (int, string) {
		switch {
		case !isUp.Load():
			return http.StatusServiceUnavailable, `{"error": "starting"}`
		case r.URL.Path == "/api/tags":
			return http.StatusOK, `{"models": [{"name": "large", "digest": "abc"}]}`
		default:
			chats.Add(1)
			return http.StatusOK, `{"message": {"content": "{\"points\": 8}"}, "done": true}`
		}
	})
	options := estimator.Options{Model: "large", OllamaHost: url, CacheDir: t.TempDir()}
	engine := mustNew(t, options)
	engine.Size(t.Context(), titled("Export orders"))
	isUp.Store(true)
	engine.Size(t.Context(), titled("Export orders"))

	got := mustNew(t, options).Size(t.Context(), titled("Export orders"))
	if got.ModelPoints != 8 || chats.Load() != 1 {
		t.Errorf("the next run did not find the reply under the digest: %d calls gave %+v", chats.Load(), got)
	}
}
