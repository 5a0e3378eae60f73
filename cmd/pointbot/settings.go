package main

import (
	"context"
	"log/slog"
	"os"
	"time"

	"pointbot/bot/policy"
	"pointbot/config"
	"pointbot/internal/plumbing/interrupt"
)

// dotenvFile is the file of settings, in the working directory.
const dotenvFile = ".env"

// settings are the configuration and the logger. Kong loads them for each command
// whose Run method has a parameter of this type.
type settings struct {
	config.Config
	log *slog.Logger
	// modelKeepAlive is how long Ollama is asked to keep the model loaded. Only serve
	// sets it; after other commands Ollama unloads the model as it usually does.
	modelKeepAlive time.Duration
}

func loadSettings(ctx context.Context) (settings, error) {
	// A secret's file may be a pipe that blocks.
	loaded, err := interrupt.Run(ctx, func() (config.Config, error) {
		return config.Load(os.Environ(), dotenvFile)
	})
	if err != nil {
		return settings{}, err
	}
	return settings{Config: loaded, log: newLogger(loaded.LogLevel)}, nil
}

// forProject returns the settings that apply to a project, or the defaults if the
// name is empty. Every command resolves them here. It goes by the name alone: only
// the bot, which has the database, knows a renamed project's former names.
func (s settings) forProject(name string) policy.Settings {
	return s.Policy().For(name)
}

func newLogger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}
