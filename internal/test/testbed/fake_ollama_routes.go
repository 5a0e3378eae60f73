package testbed

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"
)

// charactersPerToken gives the stand-in plausible token counts.
const charactersPerToken = 4

func (f *FakeOllama) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Ollama is running") })
	mux.HandleFunc("GET /api/version", func(w http.ResponseWriter, _ *http.Request) {
		send(w, map[string]string{"version": ollamaVersion})
	})
	mux.HandleFunc("GET /api/tags", f.tags)
	mux.HandleFunc("POST /api/chat", decoded(f.chat))
	mux.HandleFunc("POST /api/show", decoded(f.show))
	mux.HandleFunc("POST /api/pull", decoded(f.pull))
	return mux
}

func (f *FakeOllama) chat(w http.ResponseWriter, r *http.Request, request api.ChatRequest) {
	f.mu.Lock()
	f.requests = append(f.requests, request)
	script := f.script
	released := f.released
	f.mu.Unlock()
	if !f.hasModel(request.Model) {
		refuseModel(w, request.Model)
		return
	}
	select {
	case <-released:
	case <-r.Context().Done():
		return
	}
	reply := script(request)
	select {
	case <-time.After(reply.Delay):
	case <-r.Context().Done():
		return
	}
	if reply.Error != "" || reply.Status != 0 {
		refuse(w, cmp.Or(reply.Status, http.StatusInternalServerError), reply.Error)
		return
	}
	response := api.ChatResponse{
		Model:     request.Model,
		CreatedAt: time.Now(),
		Logprobs:  reply.Logprobs,
		Message:   api.Message{Role: "assistant", Content: reply.Content},
	}
	if !reply.Unfinished {
		response.Done = true
		response.DoneReason = cmp.Or(reply.DoneReason, "stop")
		response.TotalDuration = max(reply.Delay, time.Millisecond)
		response.EvalDuration = response.TotalDuration
		response.EvalCount = 1 + len(reply.Content)/charactersPerToken
		for _, message := range request.Messages {
			response.PromptEvalCount += 1 + len(message.Content)/charactersPerToken
		}
	}
	send(w, response)
}

func (f *FakeOllama) show(w http.ResponseWriter, _ *http.Request, request api.ShowRequest) {
	if !f.hasModel(request.Model) {
		refuseModel(w, request.Model)
		return
	}
	capabilities := []model.Capability{model.CapabilityCompletion}
	if strings.Contains(request.Model, "thinking") {
		capabilities = append(capabilities, model.CapabilityThinking)
	}
	send(w, api.ShowResponse{
		ModelInfo:    map[string]any{"general.architecture": "llama", "llama.context_length": 8192},
		Capabilities: capabilities,
	})
}

func (f *FakeOllama) hasModel(name string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.anyModel || slices.ContainsFunc(f.models, func(have string) bool { return tagged(have) == tagged(name) })
}

// refuseModel answers as Ollama does when it does not have a model.
func refuseModel(w http.ResponseWriter, name string) {
	refuse(w, http.StatusNotFound, fmt.Sprintf("model '%s' not found", name))
}

func (f *FakeOllama) tags(w http.ResponseWriter, _ *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	list := api.ListResponse{Models: []api.ListModelResponse{}}
	for _, name := range f.models {
		list.Models = append(list.Models, api.ListModelResponse{Name: tagged(name), Model: tagged(name)})
	}
	send(w, list)
}

func (f *FakeOllama) pull(w http.ResponseWriter, _ *http.Request, request api.PullRequest) {
	f.mu.Lock()
	f.models = append(f.models, request.Model)
	f.mu.Unlock()
	send(w, api.ProgressResponse{Status: "pulling manifest"})
	for _, done := range []int64{0, 500, 1000} {
		send(w, api.ProgressResponse{Status: "pulling weights", Digest: "sha256:weights", Total: 1000, Completed: done})
	}
	send(w, api.ProgressResponse{Status: "success"})
}

// tagged adds Ollama's default tag to a model's name that has none.
func tagged(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return name + ":latest"
}

// decoded returns a handler that reads the request's JSON body and passes it to handle.
func decoded[Request any](handle func(http.ResponseWriter, *http.Request, Request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			refuse(w, http.StatusBadRequest, err.Error())
			return
		}
		handle(w, r, request)
	}
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	send(w, map[string]string{"error": message})
}

func send[Message any](w http.ResponseWriter, message Message) {
	_ = json.NewEncoder(w).Encode(message) // This fails only if the client has gone.
}
