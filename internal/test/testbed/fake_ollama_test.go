package testbed_test

import (
	"context"
	"net/http"
	"net/url"
	"testing"

	"github.com/ollama/ollama/api"

	"pointbot/internal/test/testbed"
)

func chat(ctx context.Context, server, model string) (answer api.ChatResponse, err error) {
	address, err := url.Parse(server)
	if err != nil {
		return answer, err
	}
	request := &api.ChatRequest{Model: model, Messages: []api.Message{{Role: "user", Content: "How big?"}}}
	err = api.NewClient(address, http.DefaultClient).Chat(ctx, request, func(response api.ChatResponse) error {
		answer = response
		return nil
	})
	return answer, err
}

func TestTheStandInRefusesAMissingModelAsOllamaDoes(t *testing.T) {
	t.Parallel()
	fake := testbed.NewFakeOllama(t, testbed.Always("3"))
	fake.SetModels("other")
	_, got := chat(t.Context(), fake.URL, "missing")
	_, want := chat(t.Context(), testbed.SharedOllama(t).URL, "missing")
	if got == nil || want == nil || got.Error() != want.Error() {
		t.Errorf("the stand-in says %v, Ollama %v", got, want)
	}
}

func TestTheStandInHoldsGoesDownAndComesBack(t *testing.T) {
	t.Parallel()
	fake := testbed.NewFakeOllama(t, testbed.Always("3"))
	release := fake.Hold()
	held := make(chan error, 1)
	go func() {
		_, err := chat(t.Context(), fake.URL, "any")
		held <- err
	}()
	fake.AwaitRequests(1)
	fake.Down()
	if testbed.Receive(t, "the held request to end", held) == nil {
		t.Error("a held request was answered")
	}

	release()
	fake.Up()
	if answer, err := chat(t.Context(), fake.URL, "any"); err != nil || !answer.Done || answer.Message.Content != "3" {
		t.Errorf("after coming back: %+v, %v", answer, err)
	}
}
