package estimator_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/test/testbed"
)

// completionWithThinking is a reply of a server that keeps a model's thinking apart from its answer.
func completionWithThinking(thinking, content, finish string) string {
	const format = `{"choices": [{"message": {"reasoning_content": %q, "content": %q}, "finish_reason": %q}]}`
	return fmt.Sprintf(format, thinking, content, finish)
}

func TestAnAnswerInPlaceOfTheThinking(t *testing.T) {
	t.Parallel()
	const eight = `{"points": 8}`
	cases := []struct {
		name, thinking, content, finish string
		want                            points.Given
	}{
		{name: "counts if it is all there is", thinking: "\n" + eight + "\n", content: "\n", finish: "stop", want: 8},
		{name: "gives way to the content", thinking: eight, content: `{"points": 2}`, finish: "stop", want: 2},
		{name: "does not mend a content without points", thinking: eight, content: "It depends.", finish: "stop"},
		{name: "does not count if it was cut off", thinking: eight, finish: "length"},
		{name: "does not count if the server failed", thinking: eight, finish: "error"},
		{name: "does not count amid real thinking", thinking: "Perhaps " + eight + ", but wait.", finish: "stop"},
		{name: "does not count as a bare number", thinking: "8", finish: "stop"},
	}
	for _, c := range cases {
		url := serverOf(t, func(*http.Request, string) (int, string) {
			return http.StatusOK, completionWithThinking(c.thinking, c.content, c.finish)
		})
		engine := mustNew(t, estimator.Options{Model: "openai/large", OpenAIBaseURL: url})
		if got := engine.Size(t.Context(), titled("Export orders")); got.ModelPoints != c.want {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}

// limits are the fields of a request that differ between models.
type limits struct {
	Temperature         *int
	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
}

// thinkingServer stands in for a gateway whose model needs a thousand tokens to think. It refuses the parameters that
// are named, as OpenAI does.
type thinkingServer struct {
	t       *testing.T
	refused []string

	mutex    sync.Mutex
	requests []limits
}

func (s *thinkingServer) answer(_ *http.Request, body string) (int, string) {
	var request limits
	if err := json.Unmarshal([]byte(body), &request); err != nil {
		s.t.Error(err)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests = append(s.requests, request)
	switch {
	case request.MaxTokens > 0 && slices.Contains(s.refused, "max_tokens"):
		return http.StatusBadRequest, `{"error": {"message": "Unsupported parameter: 'max_tokens'"}}`
	case request.Temperature != nil && slices.Contains(s.refused, "temperature"):
		return http.StatusBadRequest, `{"error": {"message": "Unsupported value: 'temperature'"}}`
	case max(request.MaxTokens, request.MaxCompletionTokens) < 1000:
		return http.StatusOK, completionWithThinking("Let me see", "", "length")
	default:
		return http.StatusOK, completionWithThinking("Let me see. Yes.", `{"points": 8}`, "stop")
	}
}

func TestAThinkingModelLosesOnlyWhatItsServerRefuses(t *testing.T) {
	t.Parallel()
	for _, refused := range [][]string{nil, {"max_tokens"}, {"temperature"}, {"max_tokens", "temperature"}} {
		server := &thinkingServer{t: t, refused: refused}
		engine := mustNew(t, estimator.Options{Model: "openai/large", OpenAIBaseURL: serverOf(t, server.answer)})
		engine.Size(t.Context(), titled("Export orders"))
		server.requests = nil

		got := engine.Size(t.Context(), titled("Export invoices"))
		if got.ModelPoints != 8 || len(server.requests) != 1 {
			t.Fatalf("without %q, %d requests gave %+v", refused, len(server.requests), got)
		}
		sent := server.requests[0]
		hasTemperature := sent.Temperature != nil && *sent.Temperature == 0
		if hasTemperature == slices.Contains(refused, "temperature") {
			t.Errorf("without %q, the temperature is %v", refused, sent.Temperature)
		}
		// Most servers ignore max_completion_tokens, and would let the model run on.
		if (sent.MaxTokens > 0) == slices.Contains(refused, "max_tokens") {
			t.Errorf("without %q, sent %+v", refused, sent)
		}
	}
}

func TestARefusalThatOnlyQuotesTheTemperatureTeachesNothing(t *testing.T) {
	t.Parallel()
	var sent []limits
	url := serverOf(t, func(_ *http.Request, body string) (int, string) {
		var request limits
		testbed.Check(t, json.Unmarshal([]byte(body), &request))
		sent = append(sent, request)
		return http.StatusBadRequest, `{"error": "cannot read {'temperature': 0}"}`
	})
	engine := mustNew(t, estimator.Options{Model: "openai/large", OpenAIBaseURL: url})
	engine.Size(t.Context(), titled("Export orders"))
	sent = nil
	engine.Size(t.Context(), titled("Export invoices"))
	if sent[0].Temperature == nil {
		t.Error("the next request has no temperature")
	}
}
