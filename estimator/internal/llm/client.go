// Package llm asks language models: it words the prompts, makes and meters the
// calls to Ollama, Anthropic and OpenAI-compatible servers, and reads the replies leniently.
package llm

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"pointbot/estimator/internal/carbon"
	"pointbot/estimator/points"
)

// Options configure a Client. The limits, Meter and Logger are required.
type Options struct {
	OllamaHost       string
	OllamaKey        string
	OpenAIBaseURL    string
	OpenAIKey        string
	KeepAlive        time.Duration
	AnthropicKey     string
	AnthropicBaseURL string
	Timeout          time.Duration
	Calls            int
	Window           int
	CacheDir         string
	Meter            *carbon.Meter
	Logger           *slog.Logger
}

// server is a service that runs models.
type server interface {
	chat(ctx context.Context, model string, prompt Prompt) (Reply, error)
	// check returns an error that says what to do, if the model cannot be used.
	check(ctx context.Context, model string) error
	digest(ctx context.Context, model string) (string, error)
	window() int
	place(model string) Place
}

// Place is where a model runs.
type Place int

// The places.
const (
	ThisMachine Place = iota
	// OwnNetwork is another machine that looks like the team's own.
	OwnNetwork
	// Hosted is somebody else's service, which may charge for each call.
	Hosted
)

// placeOf goes by a server's address alone.
func placeOf(address *url.URL) Place {
	host := strings.ToLower(address.Hostname())
	ip := net.ParseIP(host)
	switch {
	case host == "localhost" || ip.IsLoopback() || ip.IsUnspecified():
		return ThisMachine
	case ip.IsPrivate() || ip == nil && ownName.MatchString(host):
		return OwnNetwork
	default:
		return Hosted
	}
}

var ownName = regexp.MustCompile(`^[^.]*$|\.(?:local|internal|lan|svc|home\.arpa)$`)

// Client calls models by name. It is safe for concurrent use.
type Client struct {
	options   Options
	ollama    *ollama
	anthropic *claude
	// gateway is nil without OPENAI_BASE_URL.
	gateway   *gateway
	slots     chan struct{}
	deadlines deadlines

	mutex    sync.Mutex
	breakers map[string]*breaker
	digests  map[string]string
}

// New returns a client, without calling anything.
func New(options Options) (*Client, error) {
	local, err := newOllama(options)
	if err != nil {
		return nil, err
	}
	if err := makeCache(options.CacheDir); err != nil {
		return nil, err
	}
	compatible, err := newGateway(options)
	if err != nil {
		return nil, err
	}
	return &Client{
		gateway: compatible,
		options: options, ollama: local, anthropic: newClaude(options.AnthropicKey, options.AnthropicBaseURL),
		slots:     make(chan struct{}, options.Calls),
		deadlines: deadlines{timeout: options.Timeout, renewals: options.Calls - 1},
		breakers:  map[string]*breaker{}, digests: map[string]string{},
	}, nil
}

// IsAnthropic reports whether model is one of Anthropic's.
func IsAnthropic(model string) bool { return strings.HasPrefix(model, anthropicPrefix) }

// IsOllama reports whether model is asked through Ollama.
func (c *Client) IsOllama(model string) bool { return c.server(model) == c.ollama }

// Place returns where a model runs.
func (c *Client) Place(model string) Place { return c.server(model).place(model) }

// Outdated returns a warning if the server of a model is too old for all that is asked of it, or "".
func (c *Client) Outdated(ctx context.Context, model string) string {
	if !c.IsOllama(model) {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	return c.ollama.outdated(ctx)
}

func (c *Client) server(model string) server {
	switch {
	case IsAnthropic(model):
		return c.anthropic
	case c.gateway != nil && strings.HasPrefix(model, gatewayPrefix):
		return c.gateway
	default:
		return c.ollama
	}
}

// PromptSettings returns the settings of a prompt for a model.
func (c *Client) PromptSettings(model, project string, scale points.Scale) PromptSettings {
	return PromptSettings{
		Project:     project,
		Scale:       scale,
		Window:      c.server(model).window(),
		Explanation: IsAnthropic(model),
	}
}

// Check returns an error that says what to do, if model cannot be used.
func (c *Client) Check(ctx context.Context, model string) error {
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	return c.server(model).check(ctx, model)
}

// Digest identifies the weights behind a model's name.
func (c *Client) Digest(ctx context.Context, model string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	return c.server(model).digest(ctx, model)
}

// Pull has Ollama download a model.
func (c *Client) Pull(ctx context.Context, model string, progress func(done, total int64)) error {
	return c.ollama.pull(ctx, model, progress)
}

// Ask sends a model the prompt that write returns for the settings. The number of tokens
// in a prompt can only be guessed, so if the server finds it too long, it is written again
// for half the window. A failed call has a cost too, which the Reply holds.
func (c *Client) Ask(
	ctx context.Context,
	model string,
	settings PromptSettings,
	write func(PromptSettings) Prompt,
) (Reply, *Error) {
	const mostAttempts = 3
	for attempt := 1; ; attempt++ {
		reply, err := c.cached(ctx, model, write(settings))
		if err == nil {
			return reply, nil
		}
		if !errors.Is(err, errTooLong) || attempt == mostAttempts {
			return reply, err
		}
		settings.Window /= 2
	}
}

func (c *Client) call(ctx context.Context, model string, prompt Prompt) (Reply, *Error) {
	breaker := c.breaker(model)
	if breaker.refuses() {
		return Reply{}, stillHanging()
	}
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return Reply{}, explain(ctx.Err())
	}
	report, admitted := breaker.admit()
	if !admitted {
		return Reply{}, stillHanging()
	}
	ctx, finish := c.deadlines.start(ctx)
	reply, err := c.metered(ctx, model, prompt)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	finish(err == nil)
	report(errors.Is(err, errTimeout))
	if err != nil {
		failure := explain(err)
		c.options.Logger.WarnContext(ctx, "no answer from the model", "model", model, "cause", failure.Cause, "error", err)
		return reply, failure
	}
	c.options.Logger.InfoContext(ctx, "model answered", "model", model, "prompt_tokens", reply.PromptTokens,
		"reply_tokens", reply.ReplyTokens, "took", time.Duration(reply.Seconds*1e3)*time.Millisecond)
	return reply, nil
}

func (c *Client) metered(ctx context.Context, model string, prompt Prompt) (Reply, error) {
	server, began := c.server(model), time.Now()
	var reply Reply
	var err error
	var used carbon.Footprint
	if server.place(model) == ThisMachine {
		span := c.options.Meter.Start()
		reply, err = server.chat(ctx, model, prompt)
		used = span.Stop()
	} else {
		if reply, err = server.chat(ctx, model, prompt); (err == nil || errors.Is(err, errRefusal)) && reply.busy <= 0 {
			reply.busy = time.Since(began)
		}
		used = c.options.Meter.Remote(reply.busy)
	}
	reply.Seconds, reply.Grams, reply.GramsMethod = time.Since(began).Seconds(), used.Grams, used.Method
	return reply, err
}

func (c *Client) breaker(model string) *breaker {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.breakers[model] == nil {
		c.breakers[model] = &breaker{pause: min(c.options.Timeout, longestPause)}
	}
	return c.breakers[model]
}
