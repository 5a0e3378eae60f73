package main

import (
	"log/slog"
	"os"
	"time"

	"pointbot/config"
)

// settings are handed to each command whose Run asks for them.
type settings struct {
	config.Config
	log *slog.Logger
	// keepAlive is set only by serve: other commands leave it to Ollama to unload the model.
	keepAlive time.Duration
}

func loadSettings() (settings, error) {
	loaded, err := config.Load(os.Environ(), ".env")
	return settings{Config: loaded, log: newLogger(loaded.LogLevel)}, err
}

func newLogger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}
