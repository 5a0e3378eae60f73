package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ollama/ollama/api"
	"golang.org/x/mod/semver"
)

const (
	seed = 42
	// thinkingTokens are added for a model that has to think before it answers.
	thinkingTokens = 2048
	// leastOllama is the first release that can refuse a prompt that is too long.
	leastOllama = "0.12.4"
)

type ollama struct {
	client    *api.Client
	address   *url.URL
	context   int
	keepAlive time.Duration
	// thinks says, for each model that has been looked up, whether it must be left to think.
	thinks sync.Map
}

func newOllama(options Options) (*ollama, error) {
	address, err := ollamaAddress(options.OllamaHost)
	if err != nil {
		return nil, err
	}
	client := api.NewClient(address, &http.Client{Transport: bearer{options.OllamaKey, address.Host}})
	return &ollama{client: client, address: address, context: options.Window, keepAlive: options.KeepAlive}, nil
}

// bearer sends a key, if there is one, to one host.
type bearer struct{ key, host string }

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	if b.key != "" && request.URL.Host == b.host {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+b.key)
	}
	return http.DefaultTransport.RoundTrip(request)
}

// ollamaAddress reads host as Ollama reads OLLAMA_HOST. Ollama's own function
// takes it from the process's environment only, which would pass over .env.
func ollamaAddress(host string) (*url.URL, error) {
	host = strings.Trim(host, " \t\"'")
	bare := !strings.Contains(host, "://")
	if net.ParseIP(host) != nil {
		host = net.JoinHostPort(host, "")
	}
	if bare {
		host = "http://" + host
	}
	address, err := url.Parse(host)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("OLLAMA_HOST is not an address: write it as host:11434 or http://host:11434")
	}
	if bare {
		address.Host = net.JoinHostPort(cmp.Or(address.Hostname(), "127.0.0.1"), cmp.Or(address.Port(), "11434"))
	}
	return address, nil
}

func (o *ollama) window() int { return o.context }

// place knows that Ollama sends the models with these tags on to its own service.
func (o *ollama) place(model string) Place {
	if name := strings.ToLower(model); strings.HasSuffix(name, ":cloud") || strings.HasSuffix(name, "-cloud") {
		return Hosted
	}
	return placeOf(o.address)
}

var tooLong = regexp.MustCompile(`(?i)(exceeds?|longer than).*context|(prompt|input) (is )?too long|maximum context length`)

// chat turns thinking off where that works. On some models that can think, Ollama
// then drops the schema, and gpt-oss thinks anyway. A reply that is not JSON
// shows it, and from then on the model is given room to think.
func (o *ollama) chat(ctx context.Context, model string, prompt Prompt) (Reply, error) {
	known, lookedUp := o.thinks.Load(model)
	reply, err := o.ask(ctx, model, prompt, known == true || isGPTOSS(model))
	if err != nil || lookedUp || isGPTOSS(model) || strings.HasPrefix(strings.TrimSpace(reply.Text), "{") {
		return reply, err
	}
	shown, err := o.client.Show(ctx, &api.ShowRequest{Model: model})
	if err != nil {
		return reply, nil // The reply may hold an estimate all the same.
	}
	thinks := slices.Contains(shown.Capabilities, "thinking")
	if o.thinks.Store(model, thinks); !thinks {
		return reply, nil
	}
	return o.ask(ctx, model, prompt, true)
}

func isGPTOSS(model string) bool { return strings.Contains(strings.ToLower(model), "gpt-oss") }

func (o *ollama) ask(ctx context.Context, model string, prompt Prompt, think bool) (Reply, error) {
	request := &api.ChatRequest{
		Model:    model,
		Messages: []api.Message{{Role: "system", Content: prompt.System}, {Role: "user", Content: prompt.User}},
		Format:   prompt.Schema,
		Options:  map[string]any{"seed": seed, "temperature": 0, "num_ctx": o.context, "num_predict": prompt.MaxTokens},
		Think:    &api.ThinkValue{Value: false},
		Stream:   new(false), Truncate: new(false), Shift: new(false),
	}
	if think {
		request.Options["num_ctx"], request.Options["num_predict"] = o.context+thinkingTokens, prompt.MaxTokens+thinkingTokens
		if request.Think.Value = true; isGPTOSS(model) {
			request.Think.Value = "low" // It takes only levels.
		}
	}
	if o.keepAlive != 0 {
		request.KeepAlive = &api.Duration{Duration: o.keepAlive}
	}
	var text strings.Builder
	var last api.ChatResponse
	err := o.client.Chat(ctx, request, func(response api.ChatResponse) error {
		text.WriteString(response.Message.Content)
		last = response
		return nil
	})
	switch {
	case err != nil && tooLong.MatchString(err.Error()):
		return Reply{}, errTooLong
	case err != nil:
		return Reply{}, ollamaError(err)
	case !last.Done || last.DoneReason == "load" || last.DoneReason == "unload":
		return Reply{}, errUnfinished
	}
	return Reply{
		Text: text.String(), Cut: last.DoneReason == "length", PromptTokens: last.PromptEvalCount, ReplyTokens: last.EvalCount,
		// The total would count the wait behind other calls too.
		busy: cmp.Or(last.PromptEvalDuration+last.EvalDuration, last.TotalDuration),
	}, nil
}

func ollamaError(err error) error {
	if status, ok := errors.AsType[api.StatusError](err); ok {
		return statusError{status.StatusCode, status.ErrorMessage}
	}
	if refusal, ok := errors.AsType[api.AuthorizationError](err); ok {
		return statusError{refusal.StatusCode, refusal.Status}
	}
	return err
}

func (o *ollama) check(ctx context.Context, model string) error {
	_, err := o.digest(ctx, model)
	return err
}

func (o *ollama) digest(ctx context.Context, model string) (string, error) {
	list, err := o.client.List(ctx)
	if err != nil && o.speaksOpenAI(ctx) {
		return "", fmt.Errorf("%s is not Ollama but an OpenAI-compatible server. Set OPENAI_BASE_URL=%[1]s/v1 and POINTBOT_MODEL=openai/%s",
			strings.TrimSuffix(strings.TrimRight(o.address.Redacted(), "/"), "/v1"), model)
	}
	if err != nil {
		return "", fmt.Errorf("no answer from Ollama at %s (%w). Start it with `ollama serve`, set OLLAMA_HOST, "+
			"or estimate from history alone with the model none", o.address.Redacted(), ollamaError(err))
	}
	for _, installed := range list.Models {
		name := cmp.Or(installed.Name, installed.Model)
		if strings.EqualFold(name, model) || strings.EqualFold(name, model+":latest") {
			return installed.Digest, nil
		}
	}
	// Ollama also knows a model by spellings that its list does not show.
	if _, err := o.client.Show(ctx, &api.ShowRequest{Model: model}); err == nil {
		return "", nil
	}
	return "", fmt.Errorf("%w: Ollama at %s has no %s. Get it with `ollama pull %[3]s`", ErrMissing, o.address.Redacted(), model)
}

func (o *ollama) speaksOpenAI(ctx context.Context) bool {
	other, err := newGateway(Options{OpenAIBaseURL: strings.TrimSuffix(strings.TrimRight(o.address.String(), "/"), "/v1") + "/v1"})
	if err != nil {
		return false
	}
	names, err := other.listModels(ctx, 0)
	return err == nil && len(names) > 0
}

func (o *ollama) outdated(ctx context.Context) string {
	version, err := o.client.Version(ctx)
	// A build from source calls itself 0.0.0.
	if err != nil || version == "0.0.0" || !semver.IsValid("v"+version) || semver.Compare("v"+version, "v"+leastOllama) >= 0 {
		return ""
	}
	return fmt.Sprintf("Ollama %s may ignore the schema, and cuts a long story without saying so. Upgrade it to %s or later.", version, leastOllama)
}

func (o *ollama) pull(ctx context.Context, model string, progress func(done, total int64)) error {
	layers := map[string]api.ProgressResponse{}
	status := ""
	err := o.client.Pull(ctx, &api.PullRequest{Model: model}, func(response api.ProgressResponse) error {
		if status = response.Status; response.Total == 0 || progress == nil {
			return nil
		}
		layers[response.Digest] = response
		var done, total int64
		for _, layer := range layers {
			done, total = done+layer.Completed, total+layer.Total
		}
		progress(done, total)
		return nil
	})
	if err == nil && status != "success" {
		err = cmp.Or(ctx.Err(), errUnfinished)
	}
	if err != nil {
		return fmt.Errorf("pulling %s into Ollama at %s: %w", model, o.address.Redacted(), err)
	}
	return nil
}
