package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pointbot/estimator"
)

// modelFlags are the flags of setup that concern the model.
type modelFlags struct {
	Model  string `help:"An Ollama model, anthropic/NAME, or none for history alone."`
	NoPull bool   `help:"Do not download the model."`
}

func (s *setup) chooseModel(ctx context.Context) error {
	s.set("POINTBOT_MODEL", s.ask(ctx, question{text: "Model (none for history alone)", given: s.Model.Model, usual: s.settings.Model}))
	s.set("OLLAMA_HOST", s.settings.OllamaHost)
	if err := s.reload(); err != nil {
		return err
	}
	_, err := estimator.New(s.settings.Estimator(s.settings.log))
	return err
}

func (s *setup) pullModel(ctx context.Context) error {
	if s.Model.NoPull || strings.EqualFold(s.settings.Model, estimator.NoModel) {
		return nil
	}
	engine, err := estimator.New(s.settings.Estimator(s.settings.log))
	if err != nil {
		return err
	}
	if err = engine.Check(ctx); errors.Is(err, estimator.ErrModelMissing) {
		fmt.Printf("Downloading %s.\n", s.settings.Model)
		err = engine.Pull(ctx, downloadBar())
	}
	if err == nil {
		fmt.Printf("The model is ready: %s.\n", s.settings.Model)
	}
	return err
}

// downloadBar starts a new bar whenever a further layer or model changes the total.
func downloadBar() func(done, total int64) {
	const megabyte = 1e6
	var (
		bar  func(done, total int)
		size int
	)
	return func(done, total int64) {
		if now := int(total/megabyte) + 1; now != size {
			bar, size = progressBar("MB"), now
		}
		bar(size-int((total-done)/megabyte), size)
	}
}
