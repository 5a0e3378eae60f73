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
	return `Takes webhooks, estimates issues and learns from the team's points, until SIGTERM or Ctrl-C. Its settings come from the environment and .env.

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

// checkServable refuses settings under which the bot could never hear of an issue.
func (s settings) checkServable() error {
	// With an admin token and no tracker, the API alone is served.
	if _, err := s.trackers(); err != nil && (s.AdminToken == "" || !errors.Is(err, errNoTracker)) {
		return err
	}
	polls := len(s.Projects) > 0 && s.Sweep > 0
	for _, kind := range kinds {
		if connection := s.Connection(kind.Kind); !polls && connection.URL != "" && connection.WebhookSecret == "" {
			return fmt.Errorf("%s is not set, so the bot can only poll, and that needs POINTBOT_PROJECTS and a POINTBOT_SWEEP above 0", kind.Variable("WEBHOOK_SECRET"))
		}
	}
	return nil
}
