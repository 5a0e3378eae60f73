package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ollama/ollama/api"
	"golang.org/x/mod/semver"
)

const (
	// seed is sent with each request, so that the same prompt gets the same reply. Any number would do.
	seed = 42
	// thinkingTokens are added for a model that has to think before it answers.
	thinkingTokens = 2048
	// leastOllama is the first release that can refuse a prompt that is too long.
	leastOllama = "0.12.4"
)

// ollama is an Ollama server.
type ollama struct {
	client        *api.Client
	address       *url.URL
	contextLength int
	keepAlive     time.Duration
	// thinks maps the name of each model that has been looked up to whether it must be allowed to think.
	thinks sync.Map
}

func newOllama(options Options) (*ollama, error) {
	address, err := ollamaAddress(options.OllamaHost)
	if err != nil {
		return nil, err
	}
	transport := bearerTransport{key: options.OllamaKey, host: address.Host}
	return &ollama{
		client:        api.NewClient(address, &http.Client{Transport: transport}),
		address:       address,
		contextLength: options.Window,
		keepAlive:     options.KeepAlive,
	}, nil
}

// bearerTransport adds a key, if there is one, to the requests for one host. A redirect to
// another host does not get the key.
type bearerTransport struct{ key, host string }

func (b bearerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if b.key != "" && request.URL.Host == b.host {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+b.key)
	}
	return http.DefaultTransport.RoundTrip(request)
}

var errOllamaHost = errors.New("OLLAMA_HOST is not an address: write it as host:11434 or http://host:11434")

// ollamaAddress reads host as Ollama reads OLLAMA_HOST. Ollama's own function for that looks
// only at the process's environment, and would miss a value from .env.
func ollamaAddress(host string) (*url.URL, error) {
	host = strings.Trim(host, " \t\"'")
	hasScheme := strings.Contains(host, "://")
	if net.ParseIP(host) != nil {
		host = net.JoinHostPort(host, "") // This puts an IPv6 address in brackets.
	}
	if !hasScheme {
		host = "http://" + host
	}
	address, err := url.Parse(host)
	if err != nil {
		return nil, errOllamaHost
	}
	if address.Scheme != "http" && address.Scheme != "https" {
		return nil, errOllamaHost
	}
	if !hasScheme {
		name := cmp.Or(address.Hostname(), "127.0.0.1")
		port := cmp.Or(address.Port(), "11434")
		address.Host = net.JoinHostPort(name, port)
	}
	return address, nil
}

func (o *ollama) window() int { return o.contextLength }

// place returns Hosted for a model whose tag ends in "cloud", because Ollama passes the calls
// for those on to its own service.
func (o *ollama) place(model string) Place {
	name := strings.ToLower(model)
	if strings.HasSuffix(name, ":cloud") || strings.HasSuffix(name, "-cloud") {
		return Hosted
	}
	return placeOf(o.address)
}

// chat asks a model with thinking turned off, where that works.
//
// It does not work for gpt-oss, which thinks anyway. For some other models that can think,
// Ollama ignores the schema when thinking is off. So after a model's first reply that is not
// JSON, chat looks up whether it can think. If it can, it is asked again and may think from then on.
func (o *ollama) chat(ctx context.Context, model string, prompt Prompt) (Reply, error) {
	if isGPTOSS(model) {
		return o.ask(ctx, model, prompt, true)
	}
	if thinks, lookedUp := o.thinks.Load(model); lookedUp {
		return o.ask(ctx, model, prompt, thinks == true)
	}
	reply, err := o.ask(ctx, model, prompt, false)
	if err != nil {
		return reply, err
	}
	if strings.HasPrefix(strings.TrimSpace(reply.Text), "{") {
		return reply, nil
	}

	details, err := o.client.Show(ctx, &api.ShowRequest{Model: model})
	if err != nil {
		return reply, nil // The reply may hold an estimate all the same.
	}
	thinks := slices.Contains(details.Capabilities, "thinking")
	o.thinks.Store(model, thinks)
	if !thinks {
		return reply, nil
	}
	return o.ask(ctx, model, prompt, true)
}

func isGPTOSS(model string) bool { return strings.Contains(strings.ToLower(model), "gpt-oss") }

// ask makes one chat request.
func (o *ollama) ask(ctx context.Context, model string, prompt Prompt, think bool) (Reply, error) {
	var text strings.Builder
	var last api.ChatResponse
	err := o.client.Chat(ctx, o.chatRequest(model, prompt, think), func(response api.ChatResponse) error {
		text.WriteString(response.Message.Content)
		last = response
		return nil
	})
	if err != nil {
		if tooLong.MatchString(err.Error()) {
			return Reply{}, errTooLong
		}
		return Reply{}, ollamaError(err)
	}
	onlyLoadedOrUnloaded := last.DoneReason == "load" || last.DoneReason == "unload"
	if !last.Done || onlyLoadedOrUnloaded {
		return Reply{}, errUnfinished
	}
	return Reply{
		Text:         text.String(),
		Cut:          last.DoneReason == "length",
		PromptTokens: last.PromptEvalCount,
		ReplyTokens:  last.EvalCount,
		// TotalDuration is the second choice, because it includes the wait behind other calls.
		busy: cmp.Or(last.PromptEvalDuration+last.EvalDuration, last.TotalDuration),
	}, nil
}

func (o *ollama) chatRequest(model string, prompt Prompt, think bool) *api.ChatRequest {
	extraTokens := 0
	if think {
		extraTokens = thinkingTokens
	}
	request := &api.ChatRequest{
		Model: model,
		Messages: []api.Message{
			{Role: "system", Content: prompt.System},
			{Role: "user", Content: prompt.User},
		},
		Format: prompt.Schema,
		Options: map[string]any{
			"seed":        seed,
			"temperature": 0,
			"num_ctx":     o.contextLength + extraTokens,
			"num_predict": prompt.MaxTokens + extraTokens,
		},
		Think:  &api.ThinkValue{Value: think},
		Stream: new(false),
		// Without these two, Ollama would silently drop a part of a prompt that is too long.
		Truncate: new(false),
		Shift:    new(false),
	}
	if think && isGPTOSS(model) {
		request.Think.Value = "low" // This model takes a level, and not true or false.
	}
	if o.keepAlive != 0 {
		request.KeepAlive = &api.Duration{Duration: o.keepAlive}
	}
	return request
}

// ollamaError turns the SDK's errors for an HTTP status into a statusError.
func ollamaError(err error) error {
	if status, ok := errors.AsType[api.StatusError](err); ok {
		return statusError{code: status.StatusCode, message: status.ErrorMessage}
	}
	if refusal, ok := errors.AsType[api.AuthorizationError](err); ok {
		return statusError{code: refusal.StatusCode, message: refusal.Status}
	}
	return err
}

func (o *ollama) check(ctx context.Context, model string) error {
	_, err := o.digest(ctx, model)
	return err
}

// digest returns the hash of an installed model. Its error says what to do.
func (o *ollama) digest(ctx context.Context, model string) (string, error) {
	list, err := o.client.List(ctx)
	if err != nil {
		return "", o.explainNoList(ctx, model, err)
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
	const format = "%w: Ollama at %s has no %s. Get it with `ollama pull %s`"
	return "", fmt.Errorf(format, ErrMissing, o.address.Redacted(), model, model)
}

// explainNoList returns the error for a server that gave no list of its models.
func (o *ollama) explainNoList(ctx context.Context, model string, err error) error {
	if o.speaksOpenAI(ctx) {
		const format = "%s is not Ollama but an OpenAI-compatible server. " +
			"Set OPENAI_BASE_URL=%s/v1 and POINTBOT_MODEL=openai/%s"
		root := withoutV1(o.address.Redacted())
		return fmt.Errorf(format, root, root, model)
	}
	const advice = "Start it with `ollama serve`, set OLLAMA_HOST to its address, " +
		`or set the model to "none" to estimate from history alone`
	return fmt.Errorf("no answer from Ollama at %s (%w). %s", o.address.Redacted(), ollamaError(err), advice)
}

// withoutV1 turns "http://host/v1/" and "http://host/" into "http://host".
func withoutV1(address string) string {
	return strings.TrimSuffix(strings.TrimRight(address, "/"), "/v1")
}

// speaksOpenAI reports whether an OpenAI-compatible server answers at Ollama's address.
func (o *ollama) speaksOpenAI(ctx context.Context) bool {
	other, err := newGateway(Options{OpenAIBaseURL: withoutV1(o.address.String()) + "/v1"})
	if err != nil {
		return false
	}
	names, err := other.listModels(ctx, 0)
	return err == nil && len(names) > 0
}

// outdated returns a warning if the server is older than leastOllama. It returns "" if the
// server is not, or if its version is unknown.
func (o *ollama) outdated(ctx context.Context) string {
	version, err := o.client.Version(ctx)
	if err != nil {
		return ""
	}
	builtFromSource := version == "0.0.0"
	if builtFromSource || !semver.IsValid("v"+version) {
		return ""
	}
	if semver.Compare("v"+version, "v"+leastOllama) >= 0 {
		return ""
	}
	const format = "Ollama %s may ignore the format that replies must have, and cuts long stories without warning. " +
		"Upgrade it to %s or later."
	return fmt.Sprintf(format, version, leastOllama)
}

// pull has the server download a model. Progress is in bytes, and may be nil.
func (o *ollama) pull(ctx context.Context, model string, progress func(done, total int64)) error {
	if err := o.download(ctx, model, progress); err != nil {
		return fmt.Errorf("pulling %s into Ollama at %s: %w", model, o.address.Redacted(), err)
	}
	return nil
}

func (o *ollama) download(ctx context.Context, model string, progress func(done, total int64)) error {
	// A model has several layers, and Ollama reports the progress of each by itself.
	layers := map[string]api.ProgressResponse{}
	lastStatus := ""
	err := o.client.Pull(ctx, &api.PullRequest{Model: model}, func(response api.ProgressResponse) error {
		lastStatus = response.Status
		if response.Total == 0 || progress == nil {
			return nil
		}
		layers[response.Digest] = response
		var done, total int64
		for _, layer := range layers {
			done += layer.Completed
			total += layer.Total
		}
		progress(done, total)
		return nil
	})
	if err != nil {
		return err
	}
	if lastStatus == "success" {
		return nil
	}
	// The SDK reports no error if the stream of progress just ends.
	if err := ctx.Err(); err != nil {
		return err
	}
	return errUnfinished
}
