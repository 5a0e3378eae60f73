package main

import (
	"context"
	"errors"
	"fmt"
	"net"

	"pointbot/bot"
)

type serveCommand struct{}

func (serveCommand) Help() string {
	return `Takes webhooks, estimates issues and learns from the team's points, until SIGTERM or Ctrl-C.
Its settings come from the environment and .env.

Example:

	GITEA_URL=https://git.example.com GITEA_TOKEN=... GITEA_WEBHOOK_SECRET=... pointbot serve`
}

func (serveCommand) Run(ctx context.Context, s settings) error {
	if err := s.checkServable(); err != nil {
		return err
	}
	s.modelKeepAlive = s.KeepAlive
	return s.withBot(ctx, func(b *bot.Bot) error {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", s.Addr)
		if err != nil {
			return fmt.Errorf("POINTBOT_ADDR: %w", err)
		}
		s.log.Info("listening", "address", listener.Addr(), "version", version, "model", s.Model)
		defer s.log.Info("stopped")
		return b.Run(ctx, listener)
	})
}

// checkServable returns an error if, with these settings, the bot would never learn
// of a new issue.
func (s settings) checkServable() error {
	_, err := s.trackers()
	// With an admin token and no tracker, the bot serves only its API.
	apiOnly := errors.Is(err, errNoTracker) && s.AdminToken != ""
	if err != nil && !apiOnly {
		return err
	}
	if canPoll := len(s.Projects) > 0 && s.Sweep > 0; canPoll {
		return nil
	}
	for _, kind := range kinds {
		connection := s.Connection(kind.Kind)
		if connection.URL != "" && connection.WebhookSecret == "" {
			return fmt.Errorf("%s is not set, so the bot can only poll, "+
				"and that needs POINTBOT_PROJECTS and a POINTBOT_SWEEP above 0", kind.Variable("WEBHOOK_SECRET"))
		}
	}
	return nil
}
