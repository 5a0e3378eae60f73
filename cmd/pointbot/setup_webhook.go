package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"pointbot/trackers"
)

const noWebhook = "none"

func newSecret() string { return rand.Text() + rand.Text() }

// chooseWebhook settles the bot's address and the secret.
func (s *setup) chooseWebhook(ctx context.Context) error {
	secret := s.settings.Connection(s.kind.Kind).WebhookSecret
	usual := noWebhook
	if secret != "" {
		usual = cmp.Or(s.presentBotURL(ctx), noWebhook)
	}
	address := s.ask(ctx, question{text: "The bot's address, for webhooks (http://HOST:8080)", given: s.BotURL, usual: usual})
	if strings.EqualFold(address, noWebhook) {
		if s.NewSecret {
			return usagef("--new-secret needs --bot-url, or the token of an administrator who can see the webhook")
		}
		s.set(s.kind.Variable("WEBHOOK_SECRET"), secret)
		return s.reload()
	}
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" || strings.ContainsAny(address, "?#@") {
		return usagef("--bot-url must be an address such as http://pointbot:8080, or none")
	}
	s.hookURL = strings.TrimSuffix(strings.TrimRight(address, "/"), s.route()) + s.route()
	s.askAdminToken(ctx)
	if secret == "" || s.NewSecret {
		secret = newSecret()
	}
	s.set(s.kind.Variable("WEBHOOK_SECRET"), secret)
	if err := s.reload(); err != nil {
		return err
	}
	_, err := s.webhookAdmin()
	return err
}

func (s *setup) route() string { return "/webhooks/" + s.kind.Name }

// presentBotURL returns the address in the webhook that an earlier run made, if
// that can be seen.
func (s *setup) presentBotURL(ctx context.Context) string {
	admin, err := s.webhookAdmin()
	if err != nil {
		return ""
	}
	for _, project := range s.projects {
		if hook, err := admin.Webhook(ctx, project.Project); err == nil && hook.Tagged {
			return strings.TrimSuffix(hook.URL, s.route())
		}
	}
	return ""
}

func (s *setup) askAdminToken(ctx context.Context) {
	admin := s.admins[s.kind.Name]
	admin.token = s.ask(ctx, question{
		text: "An administrator's token for the webhook (not stored; Enter to skip)", given: admin.token, secret: true, optional: true,
	})
	if admin.token != "" && s.settings.Connection(s.kind.Kind).User != "" {
		admin.user = s.ask(ctx, question{text: "That administrator's email address", flag: s.kind.adminUserFlag(), given: admin.user})
	}
	s.admins[s.kind.Name] = admin
}

// webhookAdmin is the tracker with the administrator's token, or else the bot's.
func (s *setup) webhookAdmin() (trackers.WebhookAdmin, error) {
	admins, err := s.settings.adminTrackers(s.admins)
	admin, ok := cmp.Or(s.among(admins), s.tracker).(trackers.WebhookAdmin)
	if err == nil && !ok {
		err = fmt.Errorf("%s has no webhooks", s.kind.Name)
	}
	return admin, err
}

func (s *setup) setWebhooks(ctx context.Context) error {
	if s.hookURL == "" {
		fmt.Printf("No webhook was added or changed. Without one, the bot finds new issues every %s.\n", s.settings.Sweep)
		return nil
	}
	admin, err := s.webhookAdmin()
	if err != nil {
		return err
	}
	var (
		changes int
		manual  []string
		refusal error
	)
	for _, project := range s.projects {
		changed, err := admin.SetWebhook(ctx, project.Project, s.hookURL, project.wide)
		switch {
		case errors.Is(err, trackers.ErrToken):
			return fmt.Errorf("--%s-admin-token was refused", s.kind.Name)
		case errors.Is(err, trackers.ErrRefused), errors.Is(err, trackers.ErrNotFound):
			manual, refusal = append(manual, project.Name), err
		case err != nil:
			return fmt.Errorf("setting the webhook of %s: %w", project.Name, err)
		case changed:
			changes++
			fmt.Printf("Set a webhook for %s to %s.\n", project.Name, s.hookURL)
		}
	}
	if len(manual) > 0 {
		fmt.Printf("The webhook of %s could not be set (%v).\nPass --%s-admin-token, or add it by hand if it is not there. %s\n",
			strings.Join(manual, ", "), refusal, s.kind.Name, admin.WebhookSteps(s.hookURL))
	}
	if changes+len(manual) == 0 {
		fmt.Println("The webhook is up to date.")
	} else {
		fmt.Println(admin.WebhookBlock(s.hookURL))
	}
	return nil
}
