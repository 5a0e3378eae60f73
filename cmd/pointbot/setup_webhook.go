package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"pointbot/trackers"
)

// noWebhook is the value of --bot-url that leaves the webhooks alone.
const noWebhook = "none"

// chooseWebhook settles the address to which the tracker sends webhooks, and their secret.
func (s *setup) chooseWebhook(ctx context.Context) error {
	secret := s.connection().WebhookSecret
	fallback := noWebhook
	if secret != "" {
		fallback = cmp.Or(s.presentBotURL(ctx), noWebhook)
	}
	address, err := s.ask(ctx, question{
		text:     "The bot's address, for webhooks (http://HOST:8080)",
		given:    s.flags.BotURL,
		fallback: fallback,
	})
	if err != nil {
		return err
	}
	if strings.EqualFold(address, noWebhook) {
		if s.flags.NewSecret {
			return usagef("--new-secret needs --bot-url, or the token of an administrator who can see the webhook")
		}
		// The secret may have come from this shell's environment, which the bot may not have when it runs. So it is
		// saved in .env too.
		return s.setWebhookSecret(secret)
	}
	if !isBotURL(address) {
		return usagef("--bot-url must be an address such as http://pointbot:8080, or none")
	}
	// The address may be given with or without the route.
	base := strings.TrimSuffix(strings.TrimRight(address, "/"), s.webhookRoute())
	s.hookURL = base + s.webhookRoute()
	if err := s.askAdminAccount(ctx); err != nil {
		return err
	}
	if secret == "" || s.flags.NewSecret {
		secret = newSecret()
	}
	if err := s.setWebhookSecret(secret); err != nil {
		return err
	}
	// This finds a mistake in the administrator's flags before anything is saved.
	_, err = s.webhookAdmin()
	return err
}

// isBotURL reports whether an address is an HTTP URL without a user, a query or a fragment.
func isBotURL(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	isHTTP := parsed.Scheme == "http" || parsed.Scheme == "https"
	return isHTTP && parsed.Host != "" && !strings.ContainsAny(address, "?#@")
}

func (s *setup) setWebhookSecret(secret string) error {
	if err := s.set(s.kind.Variable("WEBHOOK_SECRET"), secret); err != nil {
		return err
	}
	return s.reload()
}

// webhookRoute returns the path at which the bot takes the chosen tracker's webhooks.
func (s *setup) webhookRoute() string { return "/webhooks/" + s.kind.Name }

// presentBotURL returns the bot's address as it is in a webhook that an earlier run of
// setup made. It returns "" if there is no such webhook, or if the token may not see it.
func (s *setup) presentBotURL(ctx context.Context) string {
	admin, err := s.webhookAdmin()
	if err != nil {
		return ""
	}
	for _, project := range s.projects {
		if hook, err := admin.Webhook(ctx, project.Project); err == nil && hook.Tagged {
			return strings.TrimSuffix(hook.URL, s.webhookRoute())
		}
	}
	return ""
}

// askAdminAccount asks for an administrator's token, and for its user if the bot's own
// token has one.
func (s *setup) askAdminAccount(ctx context.Context) error {
	admin := s.admins[s.kind.Name]
	token, err := s.ask(ctx, question{
		text:     "An administrator's token for the webhook (not stored; Enter to skip)",
		given:    admin.token,
		secret:   true,
		optional: true,
	})
	if err != nil {
		return err
	}
	admin.token = token
	if token != "" && s.connection().User != "" {
		admin.user, err = s.ask(ctx, question{
			text:  "That administrator's email address",
			flag:  s.kind.adminUserFlag(),
			given: admin.user,
		})
		if err != nil {
			return err
		}
	}
	s.admins[s.kind.Name] = admin
	return nil
}

// webhookAdmin is adminTracker for managing webhooks.
func (s *setup) webhookAdmin() (trackers.WebhookAdmin, error) {
	tracker, err := s.adminTracker()
	if err != nil {
		return nil, err
	}
	admin, ok := tracker.(trackers.WebhookAdmin)
	if !ok {
		return nil, fmt.Errorf("%s has no webhooks", s.kind.Name)
	}
	return admin, nil
}

// setWebhooks creates or updates each chosen project's webhook. Where the token lacks
// the right to, it prints how to do that by hand.
func (s *setup) setWebhooks(ctx context.Context) error {
	if s.hookURL == "" {
		fmt.Printf("No webhook was added or changed. Without one, the bot finds new issues every %s.\n",
			s.settings.Sweep)
		return nil
	}
	admin, err := s.webhookAdmin()
	if err != nil {
		return err
	}
	var (
		anyChanged  bool
		refused     []string
		lastRefusal error
	)
	for _, project := range s.projects {
		changed, err := admin.SetWebhook(ctx, project.Project, s.hookURL, project.byPattern)
		switch {
		case errors.Is(err, trackers.ErrToken):
			return fmt.Errorf("%s was refused", s.kind.adminTokenFlag())
		case errors.Is(err, trackers.ErrRefused), errors.Is(err, trackers.ErrNotFound):
			refused = append(refused, project.Name)
			lastRefusal = err
		case err != nil:
			return fmt.Errorf("setting the webhook of %s: %w", project.Name, err)
		case changed:
			anyChanged = true
			fmt.Printf("Set a webhook for %s to %s.\n", project.Name, s.hookURL)
		}
	}
	if !anyChanged && len(refused) == 0 {
		fmt.Println("The webhook is up to date.")
		return nil
	}
	if len(refused) > 0 {
		fmt.Printf("The webhook of %s could not be set (%v).\n", strings.Join(refused, ", "), lastRefusal)
		fmt.Printf("Pass %s, or add it by hand if it is not there. %s\n",
			s.kind.adminTokenFlag(), admin.WebhookSteps(s.hookURL))
	}
	// This names the setting that most often keeps the tracker from delivering webhooks.
	fmt.Println(admin.WebhookBlock(s.hookURL))
	return nil
}
