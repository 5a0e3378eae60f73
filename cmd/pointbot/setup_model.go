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

// examplesForTeamStrategy is how many issues with points a project needs before setup
// tries the strategy "team" on it.
const examplesForTeamStrategy = 40

// chooseModel settles the model and where it is served.
func (s *setup) chooseModel(ctx context.Context) error {
	model, err := s.ask(ctx, question{
		text:     "Model (an Ollama model, openai/NAME for a gateway, or none for history alone)",
		given:    s.flags.Model.Model,
		fallback: s.settings.Model,
	})
	if err != nil {
		return err
	}
	if err := s.set("POINTBOT_MODEL", model); err != nil {
		return err
	}
	if strings.HasPrefix(model, "openai/") {
		if err := s.chooseGateway(ctx); err != nil {
			return err
		}
	}
	// OLLAMA_HOST may have come from this shell's environment, which the bot may not have when it runs. So it is saved
	// in .env too.
	if err := s.set("OLLAMA_HOST", s.settings.OllamaHost); err != nil {
		return err
	}
	if err := s.reload(); err != nil {
		return err
	}
	// The estimator is built only to check its settings.
	_, err = estimator.New(s.settings.Estimator(s.settings.log))
	return err
}

// chooseGateway settles the address and the key of an OpenAI-compatible server.
func (s *setup) chooseGateway(ctx context.Context) error {
	err := s.askAndSet(ctx, "OPENAI_BASE_URL", question{
		text:     "The gateway's address (http://HOST:8000/v1)",
		flag:     "--openai-url",
		given:    s.flags.Model.OpenAIURL,
		fallback: s.settings.OpenAIBaseURL,
	})
	if err != nil {
		return err
	}
	return s.askAndSet(ctx, "OPENAI_API_KEY", question{
		text:     "Its key, if it needs one",
		fallback: string(s.settings.OpenAIKey),
		secret:   true,
		optional: true,
	})
}

// skipsModel reports whether setup leaves the model alone: there is none, or --no-pull was given.
func (s *setup) skipsModel() bool {
	return s.flags.Model.NoPull || strings.EqualFold(s.settings.Model, estimator.NoModel)
}

// pullModel checks that the model is there, and downloads it if it is not.
func (s *setup) pullModel(ctx context.Context) error {
	if s.skipsModel() {
		return nil
	}
	engine, err := estimator.New(s.settings.Estimator(s.settings.log))
	if err != nil {
		return err
	}
	err = engine.Check(ctx)
	if errors.Is(err, estimator.ErrModelMissing) {
		fmt.Printf("Downloading %s.\n", s.settings.Model)
		if err := engine.Pull(ctx, downloadBar()); err != nil {
			return err
		}
	} else if err != nil {
		return err
	}
	fmt.Printf("The model is ready: %s.\n", s.settings.Model)
	return nil
}

// chooseStrategy sets POINTBOT_STRATEGY to "team" if no strategy is set, a project has
// enough issues for it, and a trial estimate takes at most half of the time-out.
func (s *setup) chooseStrategy(ctx context.Context) error {
	if s.settings.Strategy != "" || s.flags.NoImport || s.skipsModel() {
		return nil
	}
	project, examples, err := s.findLongHistory(ctx)
	if err != nil {
		return err
	}
	if examples == nil {
		return nil
	}
	engine, err := estimator.New(s.settings.Estimator(slog.New(slog.DiscardHandler)))
	if err != nil {
		return err
	}
	fmt.Println("Testing whether the model can read the team's past issues in time.")
	last := len(examples) - 1
	engine.Learn(examples[:last]...)
	trial := engine.Size(ctx, estimator.Request{
		Strategy: estimator.Team,
		Project:  project,
		Story:    examples[last].Story,
		Scale:    s.settings.forProject(project).Scale,
	})
	if trial.ModelPoints == 0 || trial.Seconds > s.settings.Timeout.Seconds()/2 {
		fmt.Println("It cannot, so each estimate will show it only three similar issues.")
		return nil
	}
	fmt.Printf("It took %.1f s, so POINTBOT_STRATEGY is team.\n", trial.Seconds)
	if err := s.set("POINTBOT_STRATEGY", string(estimator.Team)); err != nil {
		return err
	}
	return s.save()
}

// findLongHistory returns the first chosen project that has enough examples for the
// strategy "team", with those examples. They are nil if no project has enough.
func (s *setup) findLongHistory(ctx context.Context) (project string, examples []estimator.Example, err error) {
	err = s.settings.withBot(ctx, func(b *bot.Bot) error {
		for _, chosen := range s.projects {
			learned, err := b.Examples(ctx, chosen.Name)
			if err != nil {
				return err
			}
			if len(learned) >= examplesForTeamStrategy {
				project = chosen.Name
				examples = learned
				return nil
			}
		}
		return nil
	})
	return project, examples, err
}

// downloadBar returns a function that shows a download's progress in megabytes. A
// download comes in several parts, and a new bar starts whenever the total changes.
func downloadBar() func(done, total int64) {
	const megabyte = 1e6
	var (
		show     func(done, total int)
		barTotal int
	)
	return func(done, total int64) {
		// Adding 1 keeps the total of a small part above 0.
		totalMB := int(total/megabyte) + 1
		if totalMB != barTotal {
			show = progressBar("MB")
			barTotal = totalMB
		}
		remainingMB := int((total - done) / megabyte)
		show(totalMB-remainingMB, totalMB)
	}
}
