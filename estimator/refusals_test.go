package estimator_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"pointbot/estimator"
	"pointbot/internal/test/testbed"
)

// refusal is a service's answer to a request that it does not serve. Those in this file have the status, the shape and
// the telling words that the service's documents or its users' reports give.
type refusal struct {
	service string
	status  int
	body    string
}

// refusingServer returns an estimator whose server answers 8 points, unless refuses holds for the request's body.
func refusingServer(t *testing.T, r refusal, refuses func(body string) bool) (*estimator.Estimator, *testbed.Output) {
	t.Helper()
	url := serverOf(t, func(request *http.Request, body string) (int, string) {
		switch {
		case refuses(body):
			return r.status, r.body
		case request.URL.Path == "/v1/messages":
			return http.StatusOK, `{"type": "message", "content": [{"type": "text", "text": "{\"points\": 8}"}]}`
		default:
			return http.StatusOK, completion(`{"points": 8}`, "stop")
		}
	})
	log := &testbed.Output{}
	options := estimator.Options{Model: "openai/large", OpenAIBaseURL: url, Logger: loggerTo(log)}
	if r.service == "Anthropic" {
		options.Model = "anthropic/haiku"
		options.AnthropicKey = anthropicKey
		options.AnthropicBaseURL = url
	}
	return mustNew(t, options), log
}

func anthropicRefusal(status int, kind, message string) refusal {
	const format = `{"type": "error", "error": {"type": %q, "message": %q}}`
	return refusal{service: "Anthropic", status: status, body: fmt.Sprintf(format, kind, message)}
}

func TestTheCauseOfARefusalIsLoggedWhateverItsShape(t *testing.T) {
	t.Parallel()
	for _, r := range []refusal{
		{"OpenAI", 400, `{"error": {"message": "the true cause"}}`},
		{"LM Studio", 400, `{"error": "the true cause"}`},
		{"LM Studio", 200, `{"error": "the true cause"}`},
		{"OpenRouter", 200, `{"error": {"code": 502, "message": "the true cause"}}`},
		{"vLLM", 400, `{"object": "error", "message": "the true cause", "code": 400}`},
		{"vLLM", 200, `{"object": "error", "message": "the true cause", "code": 400}`},
		{"FastAPI", 404, `{"detail": "the true cause"}`},
		{"a proxy", 403, "<html>\n<title>the true\ncause</title>\n</html>"},
	} {
		engine, log := refusingServer(t, r, func(string) bool { return true })
		got := engine.Size(t.Context(), titled("Export orders"))
		if !got.Fallback || !log.Holds("the true cause") || strings.Contains(got.Failure.Cause, "the true cause") {
			t.Errorf("%+v: got %+v, and the log %s", r, got.Failure, log)
		}
		if err := engine.Check(t.Context()); err == nil || !strings.Contains(err.Error(), "the true cause") {
			t.Errorf("%+v: the check gave %v", r, err)
		}
	}
}

func TestAPromptThatIsRefusedAsTooLongIsShortened(t *testing.T) {
	t.Parallel()
	for _, r := range []refusal{
		{"OpenAI", 400, `{"error": {"message": "Send less.", "code": "context_length_exceeded"}}`},
		{"LM Studio", 400, `{"error": "The number of tokens to keep is greater than the context length"}`},
		{"LM Studio", 400, `{"error": "The model is loaded with context length of only 2048 tokens"}`},
		{"LM Studio", 200, `{"error": "Context size has been exceeded."}`},
		{"vLLM", 400, `{"object": "error", "message": "This model's maximum context length is 2048 tokens."}`},
		{"vLLM", 400, `{"error": {"message": "'max_tokens' is too large. The maximum context length is 2048."}}`},
		{"vLLM", 400, `{"object": "error", "message": "Input prompt (3500 tokens) is too long"}`},
		{"a proxy", 413, `<html><title>413 Request Entity Too Large</title></html>`},
		anthropicRefusal(400, "invalid_request_error", "prompt is too long: 9000 tokens > 8000 maximum"),
	} {
		var firstLength atomic.Int64
		engine, log := refusingServer(t, r, func(body string) bool {
			firstLength.CompareAndSwap(0, int64(len(body)))
			return int64(len(body)) >= firstLength.Load()
		})
		request := titled("Export orders")
		request.Story.Description = strings.Repeat("Each order has a row. ", 5000)
		if got := engine.Size(t.Context(), request); got.ModelPoints != 8 {
			t.Errorf("%+v: got %+v, and the log %s", r, got.Failure, log)
		}
	}
}

func TestAServersOwnTimeOutIsNotTakenForALongPrompt(t *testing.T) {
	t.Parallel()
	r := refusal{"a gateway", 504, `{"error": "retries exceeded: context deadline exceeded"}`}
	engine, _ := refusingServer(t, r, func(string) bool { return true })
	if got := engine.Size(t.Context(), titled("Export orders")); !got.Failure.Passing {
		t.Errorf("got %+v", got.Failure)
	}
}

func TestALackOfCreditIsTransient(t *testing.T) {
	t.Parallel()
	for _, r := range []refusal{
		anthropicRefusal(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."),
		anthropicRefusal(400, "invalid_request_error", "You have reached your specified API usage limits."),
		anthropicRefusal(400, "invalid_request_error", "You have reached your specified workspace API usage limits."),
		anthropicRefusal(429, "rate_limit_error", "You have reached your API usage limits"),
		anthropicRefusal(402, "billing_error", "Check your payment details."),
		{"OpenAI", 429, `{"error": {"message": "Check your plan.", "code": "insufficient_quota"}}`},
		{"OpenRouter", 402, `{"error": {"code": 402, "message": "Add credits, or lower max_tokens."}}`},
		{"LiteLLM", 400, `{"error": {"message": "Budget has been exceeded! Current cost: 10.5", "code": "400"}}`},
		{"LiteLLM", 429, `{"error": {"message": "Ask the AI team.", "type": "budget_exceeded"}}`},
	} {
		var paid atomic.Bool
		engine, _ := refusingServer(t, r, func(string) bool { return !paid.Load() })
		got := engine.Size(t.Context(), titled("Export orders"))
		if !got.Failure.Passing || !strings.Contains(got.Failure.Cause, "out of credit") {
			t.Errorf("%+v: got %+v", r, got.Failure)
		}
		paid.Store(true)
		if got := engine.Size(t.Context(), titled("Export orders")); got.ModelPoints != 8 {
			t.Errorf("%+v: after paying, got %+v", r, got.Failure)
		}
	}
}

func TestAnyOtherBadRequestIsPermanent(t *testing.T) {
	t.Parallel()
	r := anthropicRefusal(400, "invalid_request_error", "messages: text content blocks must be non-empty")
	engine, _ := refusingServer(t, r, func(string) bool { return true })
	want := estimator.Failure{Cause: "the model server refused the request"}
	if got := engine.Size(t.Context(), titled("Export orders")); got.Failure != want {
		t.Errorf("got %+v", got.Failure)
	}
}
