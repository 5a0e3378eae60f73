package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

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
	return s.withBot(ctx, func(b *bot.Bot) error {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", s.Addr)
		if err != nil {
			return fmt.Errorf("POINTBOT_ADDR: %w", err)
		}
		s.log.Info("listening", "address", listener.Addr(), "version", version, "model", s.Model)
		defer s.log.Info("stopped")
		defer keepHeapTight()()
		return b.Run(ctx, listener)
	})
}

// checkServable refuses settings under which the bot could never hear of an issue.
func (s settings) checkServable() error {
	// With an admin token and no tracker, the API alone is served.
	if _, err := s.trackers(); err != nil && (s.AdminToken == "" || !errors.Is(err, errNoTracker)) {
		return err
	}
	const deaf = "%s is not set, so the bot can only poll, and that needs POINTBOT_PROJECTS and a POINTBOT_SWEEP above 0"
	switch polls := len(s.Projects) > 0 && s.Sweep > 0; {
	case !polls && s.GiteaURL != "" && s.GiteaWebhookSecret == "":
		return fmt.Errorf(deaf, "GITEA_WEBHOOK_SECRET")
	case !polls && s.JiraURL != "" && s.JiraWebhookSecret == "":
		return fmt.Errorf(deaf, "JIRA_WEBHOOK_SECRET")
	default:
		return nil
	}
}

type healthcheckCommand struct{}

func (healthcheckCommand) Help() string {
	return `Asks /healthz at POINTBOT_ADDR. It is for containers that have no other HTTP client.

Example:

	pointbot healthcheck`
}

func (healthcheckCommand) Run(ctx context.Context, s settings) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.Addr+"/healthz", nil)
	if err != nil {
		return err
	}
	// Dialling an empty or unspecified host reaches this machine. No proxy is in the way.
	response, err := new(http.Transport).RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("/healthz answered %s", response.Status)
	}
	return nil
}
