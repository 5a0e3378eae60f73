// Package llm asks language models. It writes the prompts, calls Ollama, Anthropic or an
// OpenAI-compatible server, and meters each call. It reads the replies leniently, because
// not every server holds its model to the JSON schema.
package llm

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"pointbot/estimator/internal/carbon"
	"pointbot/estimator/points"
)

// Options configure a Client. Timeout, Calls, Window, Meter and Logger are required.
// estimator.Options describes the fields.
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
	// chat sends one prompt.
	chat(ctx context.Context, model string, prompt Prompt) (Reply, error)
	// check returns an error that says what to do, if the model cannot be used.
	check(ctx context.Context, model string) error
	// digest identifies the weights behind the model's name, as far as the server tells.
	digest(ctx context.Context, model string) (string, error)
	// window is how many tokens a prompt and its reply may take together.
	window() int
	place(model string) Place
}

// Client calls models by name. It is safe for concurrent use.
type Client struct {
	options Options
	ollama  *ollama
	// anthropic is an interface, so that the packages that import this one do not compile the SDK's types again.
	anthropic server
	// gateway is nil without OPENAI_BASE_URL.
	gateway *gateway
	// slots holds a value for each call in flight, and has room for Options.Calls.
	slots     chan struct{}
	deadlines deadlines

	// mutex guards the two maps, whose keys are the names of models.
	mutex    sync.Mutex
	breakers map[string]*breaker
	digests  map[string]string
}

// New returns a client, without calling anything.
func New(options Options) (*Client, error) {
	ollamaServer, err := newOllama(options)
	if err != nil {
		return nil, err
	}
	if err := makeCacheDir(options.CacheDir); err != nil {
		return nil, err
	}
	gatewayServer, err := newGateway(options)
	if err != nil {
		return nil, err
	}
	return &Client{
		options:   options,
		ollama:    ollamaServer,
		anthropic: newClaude(options.AnthropicKey, options.AnthropicBaseURL),
		gateway:   gatewayServer,
		slots:     make(chan struct{}, options.Calls),
		deadlines: deadlines{timeout: options.Timeout, renewals: options.Calls - 1},
		breakers:  map[string]*breaker{},
		digests:   map[string]string{},
	}, nil
}

// IsAnthropic reports whether model is one of Anthropic's.
func IsAnthropic(model string) bool { return strings.HasPrefix(model, anthropicPrefix) }

// IsOllama reports whether model is asked through Ollama.
func (c *Client) IsOllama(model string) bool { return c.server(model) == c.ollama }

// Place returns where a model runs.
func (c *Client) Place(model string) Place { return c.server(model).place(model) }

// Outdated returns a warning if a model's server is an Ollama that should be upgraded, or "".
func (c *Client) Outdated(ctx context.Context, model string) string {
	if !c.IsOllama(model) {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	return c.ollama.outdated(ctx)
}

// server chooses a model's server by the start of its name. Any other name is Ollama's.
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
