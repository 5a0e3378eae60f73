// Package estimator gives a story its points, a confidence and the estimate's
// cost, from a language model and from the points that its team gave before.
// It knows no tracker.
package estimator

import (
	"context"
	"errors"
	"sync/atomic"

	"pointbot/estimator/internal/carbon"
	"pointbot/estimator/internal/llm"
)

// ErrModelMissing is wrapped in Check's error when Ollama runs but does not have
// a model. Pull can fix that.
var ErrModelMissing = llm.ErrMissing

// Estimator estimates stories. It is safe for concurrent use.
type Estimator struct {
	options   Options
	client    *llm.Client
	meter     *carbon.Meter
	parsed    *parserCache
	histories histories
	// sampleHalvings counts how often a time-out has halved the sample that the strategy Team shows.
	sampleHalvings atomic.Int32
}

// New returns an estimator. It calls no model, and fails only on a wrong option.
func New(options Options) (*Estimator, error) {
	options = options.withDefaults()
	if err := options.validate(); err != nil {
		return nil, err
	}
	meter, err := carbon.New(carbon.Options{
		Grid:        options.Grid,
		CPUWatts:    options.CPUWatts,
		RemoteWatts: options.RemoteWatts,
	})
	if err != nil {
		return nil, err
	}
	client, err := llm.New(llm.Options{
		OllamaHost:       options.OllamaHost,
		OllamaKey:        options.OllamaKey,
		OpenAIBaseURL:    options.OpenAIBaseURL,
		OpenAIKey:        options.OpenAIKey,
		KeepAlive:        options.KeepAlive,
		AnthropicKey:     options.AnthropicKey,
		AnthropicBaseURL: options.AnthropicBaseURL,
		Timeout:          options.Timeout,
		Calls:            options.Calls,
		Window:           options.Window,
		CacheDir:         options.CacheDir,
		Meter:            meter,
		Logger:           options.Logger,
	})
	if err != nil {
		return nil, err
	}
	return &Estimator{
		options: options,
		client:  client,
		meter:   meter,
		parsed:  newParserCache(),
	}, nil
}

// Check returns an error if the model, a judge or the parser cannot be used.
// The error says what to do.
func (e *Estimator) Check(ctx context.Context) error {
	for _, model := range e.options.models() {
		if err := e.client.Check(ctx, model); err != nil {
			return err
		}
	}
	return nil
}

// Pull has Ollama download the models that it lacks. Progress is told the bytes
// of the model that is being downloaded, and may be nil.
func (e *Estimator) Pull(ctx context.Context, progress func(done, total int64)) error {
	for _, model := range e.options.models() {
		if !e.client.IsOllama(model) {
			continue
		}
		err := e.client.Check(ctx, model)
		if err == nil {
			continue
		}
		if !errors.Is(err, ErrModelMissing) {
			return err
		}
		if err := e.client.Pull(ctx, model, progress); err != nil {
			return err
		}
	}
	return nil
}

// Digest identifies the model's weights. It is empty for NoModel.
func (e *Estimator) Digest(ctx context.Context) (string, error) {
	if e.options.Model == NoModel {
		return "", nil
	}
	return e.client.Digest(ctx, e.options.Model)
}

// Model returns the name of the model, and the strategy that is used if a request names none.
func (e *Estimator) Model() (string, Strategy) {
	return e.options.Model, e.complete(Request{}).Strategy
}

// Hosted reports whether the model runs on somebody else's service, which gets
// the stories' text and may charge for each call.
func (e *Estimator) Hosted() bool {
	return e.options.Model != NoModel && e.client.Place(e.options.Model) == llm.Hosted
}

// Outdated returns a warning if the model's server should be upgraded, or "".
func (e *Estimator) Outdated(ctx context.Context) string {
	if e.options.Model == NoModel {
		return ""
	}
	return e.client.Outdated(ctx, e.options.Model)
}
