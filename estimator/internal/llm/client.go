// Package llm asks language models: it words the prompts, makes and meters the
// calls to Ollama and Anthropic, and reads the replies leniently.
package llm

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"pointbot/estimator/internal/carbon"
)

// Options configure a Client. All but CacheDir and the hosts are required.
type Options struct {
	OllamaHost       string
	AnthropicKey     string
	AnthropicBaseURL string
	Timeout          time.Duration
	Calls            int
	Window           int
	CacheDir         string
	Meter            *carbon.Meter
	Logger           *slog.Logger
}

// Reply is what a model said, and what the call cost.
type Reply struct {
	Text string `json:"text"`
	// Cut says that the model reached its limit of tokens before it had finished.
	Cut          bool    `json:"cut"`
	PromptTokens int     `json:"prompt_tokens"`
	ReplyTokens  int     `json:"reply_tokens"`
	Seconds      float64 `json:"seconds"`
	Grams        float64 `json:"grams"`
	GramsMethod  string  `json:"grams_method"`
	// busy is how long the server says that it worked.
	busy time.Duration
}

// server is a service that runs models.
type server interface {
	chat(ctx context.Context, model string, prompt Prompt) (Reply, error)
	// check returns an error that gives the cure, if the model cannot be used.
	check(ctx context.Context, model string) error
	digest(ctx context.Context, model string) (string, error)
	window() int
	local() bool
}

// Client calls models by name. It is safe for concurrent use.
type Client struct {
	options   Options
	ollama    *ollama
	anthropic *hosted
	slots     chan struct{}
	deadlines deadlines

	mutex    sync.Mutex
	breakers map[string]*breaker
	digests  map[string]string
}

// New returns a client, without calling anything.
func New(options Options) (*Client, error) {
	local, err := newOllama(options.OllamaHost, options.Window)
	if err != nil {
		return nil, err
	}
	if err := makeCache(options.CacheDir); err != nil {
		return nil, err
	}
	return &Client{
		options: options, ollama: local, anthropic: newHosted(options.AnthropicKey, options.AnthropicBaseURL),
		slots:     make(chan struct{}, options.Calls),
		deadlines: deadlines{timeout: options.Timeout, renewals: options.Calls - 1},
		breakers:  map[string]*breaker{}, digests: map[string]string{},
	}, nil
}

// IsHosted reports whether model is one of Anthropic's.
func IsHosted(model string) bool { return strings.HasPrefix(model, hostedPrefix) }

func (c *Client) server(model string) server {
	if IsHosted(model) {
		return c.anthropic
	}
	return c.ollama
}

// Window returns how many tokens a prompt and its reply may take together.
func (c *Client) Window(model string) int { return c.server(model).window() }

// Check returns an error that gives the cure, if model cannot be used.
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

// Ask sends the prompt that fit writes for the model's window. Tokens can only
// be guessed from outside, so a prompt that proves too long is written again
// for half the room. A failed call has a cost too, which the Reply holds.
func (c *Client) Ask(ctx context.Context, model string, fit func(window int) Prompt) (Reply, *Error) {
	const attempts = 3
	for attempt := 0; ; attempt++ {
		reply, err := c.cached(ctx, model, fit(c.Window(model)>>attempt))
		if err == nil || !errors.Is(err, errTooLong) || attempt == attempts-1 {
			return reply, err
		}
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
	if server.local() {
		span := c.options.Meter.Start()
		reply, err = server.chat(ctx, model, prompt)
		used = span.Stop()
	} else {
		if reply, err = server.chat(ctx, model, prompt); err == nil && reply.busy <= 0 {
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
