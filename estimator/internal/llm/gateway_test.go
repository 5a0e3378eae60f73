package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The properties are not in alphabetical order, so that sorting them would show.
const orderedSchema = `{"type":"object","properties":{"reasoning":{"type":"string"},"points":{"type":"number"}}}`

var gatewayPrompt = Prompt{System: "Size it.", User: "Export orders", Schema: []byte(orderedSchema), MaxTokens: 64}

// gatewayStub is an OpenAI-compatible server that records the body of each request.
type gatewayStub struct {
	*gateway
	mutex  sync.Mutex
	bodies []string
}

func newGatewayStub(t *testing.T, answer http.HandlerFunc) *gatewayStub {
	t.Helper()
	stub := &gatewayStub{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			t.Error(err)
		}
		stub.mutex.Lock()
		defer stub.mutex.Unlock()
		stub.bodies = append(stub.bodies, string(body))
		answer(w, r)
	}))
	t.Cleanup(server.Close)
	var err error
	stub.gateway, err = newGateway(Options{OpenAIBaseURL: server.URL + "/v1/", OpenAIKey: "sk-hush"})
	if err != nil {
		t.Fatal(err)
	}
	return stub
}

func (s *gatewayStub) received() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.bodies
}

func answerEight(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer sk-hush" {
		http.NotFound(w, r)
		return
	}
	fmt.Fprint(w, `{
		"choices": [{"message": {"content": "8"}, "finish_reason": "stop"}],
		"usage": {"prompt_tokens": 20, "completion_tokens": 1}
	}`)
}

func TestWhatAGatewayReceives(t *testing.T) {
	usual := map[string]string{"temperature": "0", "max_tokens": "64"}
	cases := []struct {
		name   string
		model  string
		needs  modelNeeds
		limits map[string]string
	}{
		{name: "the temperature is exactly 0", model: "large", limits: usual},
		{name: "a name like one of OpenAI's changes nothing", model: "gpt-5-mini", limits: usual},
		{
			name:   "a model that thinks gets more tokens",
			model:  "large",
			needs:  modelNeeds{thinkingTokens: true},
			limits: map[string]string{"temperature": "0", "max_tokens": "2112"},
		},
		{
			name:   "one of OpenAI's that thinks gets the limit under its other name, and no temperature",
			model:  "gpt-5-mini",
			needs:  modelNeeds{thinkingTokens: true, completionTokens: true, noTemperature: true},
			limits: map[string]string{"max_completion_tokens": "2112"},
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			stub := newGatewayStub(t, answerEight)
			reply, err := stub.ask(t.Context(), "openai/"+c.model, gatewayPrompt, c.needs)
			if err != nil {
				t.Fatal(err)
			}
			if reply != (Reply{Text: "8", PromptTokens: 20, ReplyTokens: 1}) {
				t.Errorf("the reply is %+v", reply)
			}

			want := map[string]string{
				"model":    `"` + c.model + `"`,
				"messages": `[{"role":"system","content":"Size it."},{"role":"user","content":"Export orders"}]`,
				"seed":     "42",
				"stream":   "false",
				"response_format": `{"type":"json_schema","json_schema":{"name":"answer","schema":` +
					orderedSchema + `,"strict":false}}`,
			}
			maps.Copy(want, c.limits)
			if diff := cmp.Diff(want, rawFields(t, stub.received()[0])); diff != "" {
				t.Errorf("the request differs (-want +got):\n%s", diff)
			}
		})
	}
}

// rawFields returns the text of each field of a JSON object.
func rawFields(t *testing.T, object string) map[string]string {
	t.Helper()
	var raw map[string]json.RawMessage
	if err := json.Unmarshal([]byte(object), &raw); err != nil {
		t.Fatal(err)
	}
	fields := map[string]string{}
	for name, value := range raw {
		fields[name] = string(value)
	}
	return fields
}

func TestCheckingAnUnlistedModelSendsNoEmptyMessage(t *testing.T) {
	stub := newGatewayStub(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/models" {
			fmt.Fprint(w, `{"data": [{"id": "another"}]}`)
			return
		}
		answerEight(w, r)
	})
	if err := stub.check(t.Context(), "openai/large"); err != nil {
		t.Fatal(err)
	}
	if got := rawFields(t, stub.received()[1])["messages"]; got != `[{"role":"user","content":"{}"}]` {
		t.Errorf("the messages are %s", got)
	}
}

func TestWhichRefusalsOfAGatewayAreRetried(t *testing.T) {
	cases := []struct {
		name     string
		status   int
		header   http.Header
		requests int
	}{
		{name: "throttled", status: 429, header: http.Header{"Retry-After": {"0"}}, requests: 3},
		{name: "a server error", status: 502, header: http.Header{"Retry-After-Ms": {"1"}}, requests: 3},
		{name: "too long a pause", status: 429, header: http.Header{"Retry-After": {"3600"}}, requests: 1},
		{name: "told not to", status: 500, header: http.Header{"X-Should-Retry": {"false"}}, requests: 1},
		{name: "a wrong key", status: 401, requests: 1},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			stub := newGatewayStub(t, func(w http.ResponseWriter, _ *http.Request) {
				maps.Copy(w.Header(), c.header)
				w.WriteHeader(c.status)
				fmt.Fprint(w, `{"error": {"message": "not for sk-hush"}}`)
			})
			_, err := stub.chat(t.Context(), "openai/large", gatewayPrompt)
			want := statusError{code: c.status, message: `{"error": {"message": "not for [secret]"}}`}
			if !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
			bodies := stub.received()
			if len(bodies) != c.requests || !strings.Contains(bodies[len(bodies)-1], `"temperature":0`) {
				t.Errorf("want %d whole requests, got %q", c.requests, bodies)
			}
		})
	}
}

func TestAPromptTooLongForAGatewayIsRecognised(t *testing.T) {
	stub := newGatewayStub(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"error": {"message": "This model's maximum context length is 4096 tokens."}}`)
	})
	if _, err := stub.chat(t.Context(), "openai/large", gatewayPrompt); !errors.Is(classify(err), errTooLong) {
		t.Errorf("got %v", err)
	}
}

func TestAGatewayCannotRedirectToAnotherServer(t *testing.T) {
	other := newGatewayStub(t, answerEight)
	stub := newGatewayStub(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.address.String()+"chat/completions", http.StatusTemporaryRedirect)
	})
	if _, err := stub.chat(t.Context(), "openai/large", gatewayPrompt); !errors.Is(err, errRedirect) {
		t.Errorf("got %v", err)
	}
	if len(stub.received()) != 1 || len(other.received()) != 0 {
		t.Errorf("the gateway got %q, and the other server %q", stub.received(), other.received())
	}
}
