package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"pointbot/bot"
	"pointbot/estimator"
)

// modelFlags are the flags of setup that concern the model.
type modelFlags struct {
	Model     string `help:"An Ollama model, openai/NAME, anthropic/NAME, or none for history alone."`
	OpenAIURL string `name:"openai-url" placeholder:"URL" help:"The OpenAI-compatible server of a model named openai/NAME, such as http://vllm:8000/v1."`
	NoPull    bool   `help:"Do not download the model."`
}

func (s *setup) chooseModel(ctx context.Context) error {
	model := s.ask(ctx, question{text: "Model (an Ollama model, openai/NAME for a gateway, or none for history alone)", given: s.Model.Model, usual: s.settings.Model})
	if s.set("POINTBOT_MODEL", model); strings.HasPrefix(model, "openai/") {
		s.set("OPENAI_BASE_URL", s.ask(ctx, question{text: "The gateway's address (http://HOST:8000/v1)", flag: "--openai-url", given: s.Model.OpenAIURL, usual: s.settings.OpenAIBaseURL}))
		s.set("OPENAI_API_KEY", s.ask(ctx, question{text: "Its key, if it needs one", usual: string(s.settings.OpenAIKey), secret: true, optional: true}))
	}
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

// chooseStrategy sets the strategy team if none is set, a team has the issues for
// it, and a trial call takes less than half of the time-out.
func (s *setup) chooseStrategy(ctx context.Context) error {
	const leastExamples = 40
	if s.settings.Strategy != "" || s.NoImport || s.Model.NoPull || strings.EqualFold(s.settings.Model, estimator.NoModel) {
		return nil
	}
	var examples []estimator.Example
	request := estimator.Request{Strategy: estimator.Team}
	err := s.settings.withBot(ctx, func(b *bot.Bot) (err error) {
		for i := 0; i < len(s.projects) && len(examples) < leastExamples && err == nil; i++ {
			request.Project = s.projects[i].Name
			examples, err = b.Examples(ctx, request.Project)
		}
		return err
	})
	if err != nil || len(examples) < leastExamples {
		return err
	}
	engine, err := estimator.New(s.settings.Estimator(slog.New(slog.DiscardHandler)))
	if err != nil {
		return err
	}
	fmt.Println("Trying whether the model can read the team's issues in time.")
	engine.Learn(examples[:len(examples)-1]...)
	request.Story, request.Scale = examples[len(examples)-1].Story, s.settings.forProject(request.Project).Scale
	trial := engine.Size(ctx, request)
	if trial.ModelPoints == 0 || trial.Seconds > s.settings.Timeout.Seconds()/2 {
		fmt.Println("It cannot, so it is shown three similar issues only.")
		return nil
	}
	fmt.Printf("It took %.1f s, so POINTBOT_STRATEGY is team.\n", trial.Seconds)
	s.set("POINTBOT_STRATEGY", string(estimator.Team))
	return s.save(ctx)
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
