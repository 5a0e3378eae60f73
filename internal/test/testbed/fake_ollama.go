package testbed

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/ollama/ollama/api"
)

// Reply is what a FakeOllama answers to one chat request.
type Reply struct {
	Content  string
	Logprobs []api.Logprob
	// Delay passes before the answer, and is reported as the model's time.
	Delay time.Duration
	// DoneReason is "stop" by default; "length" is an answer that was cut off.
	DoneReason string
	// Unfinished ends the response without a message that says done.
	Unfinished bool
	// Error makes the request fail, with Status or else 500.
	Error  string
	Status int
}

// Script decides the reply to each request. It may be called concurrently.
type Script func(api.ChatRequest) Reply

// Always is the script that gives one answer to everything.
func Always(content string) Script {
	return func(api.ChatRequest) Reply { return Reply{Content: content} }
}

// FakeOllama is a scripted stand-in for Ollama, for replies and faults that the
// real one will not give on demand.
type FakeOllama struct {
	// URL is the value for OLLAMA_HOST.
	URL string

	tb      testing.TB
	address string

	mu       sync.Mutex
	stop     func()
	script   Script
	requests []api.ChatRequest
	// released is closed unless replies are being held.
	released chan struct{}
	models   []string
	anyModel bool
}

// NewFakeOllama starts a stand-in that has every model, until SetModels.
func NewFakeOllama(tb testing.TB, script Script) *FakeOllama {
	tb.Helper()
	port, err := FreePort()
	Check(tb, err)
	f := &FakeOllama{
		URL:      "http://" + loopback(port),
		tb:       tb,
		address:  loopback(port),
		stop:     func() {},
		script:   script,
		released: make(chan struct{}),
		anyModel: true,
	}
	close(f.released)
	f.Up()
	tb.Cleanup(f.Down)
	return f
}

// SetScript changes the replies from now on.
func (f *FakeOllama) SetScript(script Script) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.script = script
}

// SetModels leaves the server with these models only. Others get a 404 until
// they are pulled.
func (f *FakeOllama) SetModels(names ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.models = slices.Clone(names)
	f.anyModel = false
}

// Requests returns the chat requests so far, held ones included.
func (f *FakeOllama) Requests() []api.ChatRequest {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.requests)
}

// AwaitRequests waits until at least n chat requests have come in all.
func (f *FakeOllama) AwaitRequests(n int) {
	f.tb.Helper()
	Eventually(f.tb, fmt.Sprintf("%d requests to the model", n), func() bool { return len(f.Requests()) >= n })
}

// Hold delays the reply to every new request until release is called.
func (f *FakeOllama) Hold() (release func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	released := make(chan struct{})
	f.released = released
	return sync.OnceFunc(func() { close(released) })
}

// Down cuts the open connections and refuses new ones.
func (f *FakeOllama) Down() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stop()
}

// Up brings the server back on the same address.
func (f *FakeOllama) Up() {
	f.tb.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stop()
	listener, err := Listen(f.address)
	Check(f.tb, err)
	server := &http.Server{Handler: f.routes(), ReadHeaderTimeout: time.Minute}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) })
	f.stop = func() {
		_ = server.Close()
		serving.Wait()
	}
}
