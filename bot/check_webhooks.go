package bot

import (
	"context"
	"errors"
	"strings"

	"pointbot/trackers"
)

// checkWebhooks checks that the running bot and the tracker both hold the webhook
// secret of the settings, and that deliveries get from the tracker to the bot.
// listening says whether a bot answers at Addr.
func (c checker) checkWebhooks(ctx context.Context, site *site, listening bool) {
	tracker := site.tracker
	hooks, ok := tracker.(trackers.WebhookAdmin)
	if !ok {
		return
	}
	ping, err := hooks.Ping(ctx, c.localURL("/webhooks/"+tracker.Name()))
	if errors.Is(err, trackers.ErrNoWebhooks) {
		c.ok(tracker.Name()+" webhooks", "%s is not set, so the bot only polls, every %s.",
			secretName(tracker), c.options.Sweep)
		return
	}
	if listening {
		if err != nil {
			c.reportRefusedSecret(tracker, err)
		} else if _, err := exchange(ping); err != nil {
			c.reportRefusedSecret(tracker, err)
		}
	}
	_, canDeliver := tracker.(trackers.WebhookTester)
	deliver := listening && canDeliver
	for _, project := range site.projects {
		hook, faulty := c.checkWebhook(ctx, tracker, project, deliver)
		if deliver && !faulty {
			// After one delivery has gone wrong no more are tried, since each could take deliveryWait.
			deliver = c.checkDelivery(ctx, tracker, project, hook)
		}
	}
}

func (c checker) reportRefusedSecret(tracker trackers.Tracker, err error) {
	c.broken(tracker.Name()+" secret", "The running bot does not accept %s as it is set here (%v). "+
		"Restart the bot, or restore the secret.", secretName(tracker), err)
}

// secretName returns the name of the variable that holds a tracker's webhook secret.
func secretName(tracker trackers.Tracker) string { return variable(tracker, "WEBHOOK_SECRET") }

// asAdmin returns the same tracker connected with an administrator's token. If no
// such token was given, it returns tracker itself.
func (c checker) asAdmin(tracker trackers.Tracker) trackers.Tracker {
	for _, admin := range c.Admins {
		if admin.Name() == tracker.Name() {
			return admin
		}
	}
	return tracker
}

// checkWebhook looks up a project's webhook and reports on it. If a test delivery
// will follow, a webhook that cannot be seen is left for that test to judge. faulty
// says that the webhook was found and cannot work, so that a test is pointless.
func (c checker) checkWebhook(
	ctx context.Context, tracker trackers.Tracker, project trackers.Project, deliveryFollows bool,
) (hook trackers.Webhook, faulty bool) {
	subject := project.Name + " webhook"
	admin := c.asAdmin(tracker)
	hooks, _ := admin.(trackers.WebhookAdmin)
	hook, err := hooks.Webhook(ctx, project)
	if err != nil {
		hasAdminToken := admin != tracker
		switch {
		case hasAdminToken && errors.Is(err, trackers.ErrToken):
			c.warn(subject, "It was not checked: --%s-admin-token was refused.", tracker.Name())
		case hasAdminToken:
			c.warn(subject, "It was not checked: %v", err)
		case !deliveryFollows:
			c.warn(subject, "It was not checked: the bot's account is not allowed to see webhooks. "+
				"Pass --%s-admin-token.", tracker.Name())
		}
		return hook, false
	}
	switch {
	case hook.URL == "" && deliveryFollows:
		// The whole site may have a webhook that this account is not shown. The fault
		// is reported only if the test delivery fails too.
		hook.Fault = "is missing"
	case hook.URL == "":
		c.broken(subject, "There is none. Run pointbot setup --bot-url URL.")
	case hook.Fault != "":
		c.broken(subject, "The webhook to %s %s. Run pointbot setup --bot-url %s with --%s-admin-token.",
			hook.URL, hook.Fault, botURL(hook), tracker.Name())
		return hook, true
	default:
		c.ok(subject, "It sends issue and comment events to %s.", hook.URL)
	}
	return hook, false
}

// checkDelivery has the tracker send a test webhook, and reports on it. No tracker's
// API says what became of a delivery, so the bot's metrics are watched for it. The
// result is false if a delivery was sent and did not arrive as it should.
func (c checker) checkDelivery(
	ctx context.Context, tracker trackers.Tracker, project trackers.Project, hook trackers.Webhook,
) (tryMore bool) {
	subject := project.Name + " delivery"
	status, err := c.deliver(ctx, tracker, project)
	if err != nil {
		if hook.Fault != "" {
			c.reportNoDelivery(ctx, tracker, subject, hook)
		} else {
			c.warn(subject, "None could be sent: %v. %s", err, likelyCause(tracker, hook))
		}
		return true
	}
	switch {
	case strings.HasPrefix(status, "2"):
		c.ok(subject, "A test delivery arrived, with the right signature.")
		return true
	case status == "":
		c.reportNoDelivery(ctx, tracker, subject, hook)
	case status == "401":
		c.broken(subject, "It arrived with a wrong signature: the webhook's secret is not the bot's %s. "+
			"Enter that in the webhook, or run pointbot setup --new-secret --bot-url URL with --%s-admin-token. "+
			"Then restart the bot.", secretName(tracker), tracker.Name())
	default:
		c.broken(subject, "It arrived, and the bot answered %s. The bot's log gives the reason.", status)
	}
	return false
}

// deliver has the tracker send a test webhook. It returns the HTTP status with which
// the bot answered, or "" if the webhook did not arrive.
func (c checker) deliver(ctx context.Context, tracker trackers.Tracker, project trackers.Project) (string, error) {
	before, err := c.countEvents(ctx, tracker)
	if err != nil {
		return "", err
	}
	if err := c.requestDelivery(ctx, tracker, project); err != nil {
		return "", err
	}
	return c.awaitEvent(ctx, tracker, before), nil
}

// requestDelivery asks for a test webhook with the administrator's token, and if
// that fails with the bot's.
func (c checker) requestDelivery(ctx context.Context, tracker trackers.Tracker, project trackers.Project) error {
	admin, _ := c.asAdmin(tracker).(trackers.WebhookTester)
	if err := admin.TestWebhook(ctx, project); err == nil {
		return nil
	}
	own, _ := tracker.(trackers.WebhookTester)
	return own.TestWebhook(ctx, project)
}

// reportNoDelivery reports a test webhook that never arrived, with its likely cause.
func (c checker) reportNoDelivery(
	ctx context.Context, tracker trackers.Tracker, subject string, hook trackers.Webhook,
) {
	if hook.Fault != "" {
		c.broken(subject, "The project has no webhook to the bot. Run pointbot setup --bot-url URL.")
		return
	}
	cause := likelyCause(tracker, hook)
	if hook.URL == "" {
		c.broken(subject, "A test delivery never arrived. %s "+
			"Or the webhook is missing or has a wrong address: pass --%s-admin-token to check.", cause, tracker.Name())
		return
	}
	base := botURL(hook)
	if _, err := get(ctx, base+"/healthz"); err != nil {
		c.broken(subject, "A test delivery never arrived, and the bot does not answer at %s from here either (%v). "+
			"Run pointbot setup --bot-url URL. If that address works only from the tracker: %s", base, err, cause)
		return
	}
	c.broken(subject, "A test delivery never arrived, though the bot answers at %s. %s", base, cause)
}

// botURL returns the bot's address as a webhook has it: "http://bot:8080" for
// "http://bot:8080/webhooks/gitea".
func botURL(hook trackers.Webhook) string {
	base, _, _ := strings.Cut(hook.URL, "/webhooks/")
	return base
}

// likelyCause says what most often keeps a tracker from delivering a webhook, and how to fix it.
func likelyCause(tracker trackers.Tracker, hook trackers.Webhook) string {
	hooks, _ := tracker.(trackers.WebhookAdmin)
	return hooks.WebhookBlock(hook.URL)
}
