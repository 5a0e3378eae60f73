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

// ErrModelMissing is among Check's errors when Ollama runs but lacks a model,
// which Pull can fix.
var ErrModelMissing = llm.ErrMissing

// Estimator estimates stories. It is safe for concurrent use.
type Estimator struct {
	options   Options
	client    *llm.Client
	meter     *carbon.Meter
	parses    *parses
	histories histories
	// halvings counts how often the strategy team has halved its sample.
	halvings atomic.Int32
}

// New returns an estimator. It calls no model, and fails only on a wrong option.
func New(options Options) (*Estimator, error) {
	options = options.withDefaults()
	if err := options.validate(); err != nil {
		return nil, err
	}
	meter, err := carbon.New(carbon.Options{Grid: options.Grid, CPUWatts: options.CPUWatts, RemoteWatts: options.RemoteWatts})
	if err != nil {
		return nil, err
	}
	client, err := llm.New(llm.Options{
		OllamaHost: options.OllamaHost, AnthropicKey: options.AnthropicKey, AnthropicBaseURL: options.AnthropicBaseURL,
		OllamaKey: options.OllamaKey, OpenAIBaseURL: options.OpenAIBaseURL, OpenAIKey: options.OpenAIKey, KeepAlive: options.KeepAlive,
		Timeout: options.Timeout, Calls: options.Calls, Window: options.Window, CacheDir: options.CacheDir,
		Meter: meter, Logger: options.Logger,
	})
	if err != nil {
		return nil, err
	}
	return &Estimator{options: options, client: client, meter: meter, parses: newParses()}, nil
}

// Check reports whether the model, the judges and the parser are there to be
// asked. Its error says what to do.
func (e *Estimator) Check(ctx context.Context) error {
	for _, model := range e.options.models() {
		if err := e.client.Check(ctx, model); err != nil {
			return err
		}
	}
	return nil
}

// Pull has Ollama download the models that it lacks. Progress is in bytes of
// the model at hand, and may be nil.
func (e *Estimator) Pull(ctx context.Context, progress func(done, total int64)) error {
	for _, model := range e.options.models() {
		if !e.client.IsOllama(model) {
			continue
		}
		err := e.client.Check(ctx, model)
		if errors.Is(err, ErrModelMissing) {
			err = e.client.Pull(ctx, model, progress)
		}
		if err != nil {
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
