package bot

import (
	"context"
	"errors"
	"strings"

	"pointbot/trackers"
)

// webhooks checks that the bot and the tracker hold the secret of the settings,
// and that deliveries get from one to the other.
func (c checker) webhooks(ctx context.Context, on served, listening bool) {
	own, ok := on.tracker.(trackers.WebhookAdmin)
	if !ok {
		return
	}
	name := on.tracker.Name()
	ping, err := own.Ping(ctx, c.local("/webhooks/"+name))
	if errors.Is(err, trackers.ErrNoWebhooks) {
		c.Report(trackers.OK.Of(name+" webhooks", "%s is not set, so the bot only polls, every %s.", secretName(on.tracker), c.options.Sweep))
		return
	}
	if listening {
		if err == nil {
			_, err = exchange(ping)
		}
		if err != nil {
			c.Report(trackers.Broken.Of(name+" secret", "The running bot does not accept %s as it is set here (%v). "+
				"Restart the bot, or restore the secret.", secretName(on.tracker), err))
		}
	}
	// One delivery that fails is enough to show, and to wait for.
	deliver := listening
	for _, project := range on.projects {
		hook, found := c.webhook(ctx, on.tracker, project, deliver)
		if found && deliver {
			deliver = c.delivery(ctx, on.tracker, project, hook)
		}
	}
}

func secretName(tracker trackers.Tracker) string {
	return strings.ToUpper(tracker.Name()) + "_WEBHOOK_SECRET"
}

// admin returns the tracker with an administrator's token, if there is one.
func (c checker) admin(tracker trackers.Tracker) trackers.Tracker {
	for _, admin := range c.Admins {
		if admin.Name() == tracker.Name() {
			return admin
		}
	}
	return tracker
}

// webhook reports on a project's webhook, and whether a delivery is worth a try.
func (c checker) webhook(ctx context.Context, tracker trackers.Tracker, project trackers.Project, deliver bool) (trackers.Webhook, bool) {
	subject, admin := project.Name+" webhook", c.admin(tracker)
	hooks, _ := admin.(trackers.WebhookAdmin)
	hook, err := hooks.Webhook(ctx, project)
	_, testable := tracker.(trackers.WebhookTester)
	switch {
	case err != nil && admin == tracker && testable && deliver:
		// The delivery will tell.
	case err != nil && admin == tracker:
		c.Report(trackers.Warning.Of(subject, "It was not checked: the bot's account may not see webhooks. Pass --%s-admin-token.", tracker.Name()))
	case errors.Is(err, trackers.ErrToken):
		c.Report(trackers.Warning.Of(subject, "It was not checked: --%s-admin-token was refused.", tracker.Name()))
	case err != nil:
		c.Report(trackers.Warning.Of(subject, "It was not checked: %v", err))
	case hook.URL == "" && testable && deliver:
		// The site may have one that this account is not shown.
		hook.Fault = "is missing"
	case hook.URL == "":
		c.Report(trackers.Broken.Of(subject, "There is none. Run pointbot setup --bot-url URL."))
	case hook.Fault != "":
		c.Report(trackers.Broken.Of(subject, "The webhook to %s %s. Run pointbot setup --bot-url %s with --%s-admin-token.",
			hook.URL, hook.Fault, botURL(hook), tracker.Name()))
		return hook, false
	default:
		c.Report(trackers.OK.Of(subject, "It sends issue and comment events to %s.", hook.URL))
	}
	return hook, testable
}

// delivery has the tracker send a webhook, and reports whether to try another.
// No tracker's API tells what became of one, so the bot's counters must.
func (c checker) delivery(ctx context.Context, tracker trackers.Tracker, project trackers.Project, hook trackers.Webhook) bool {
	subject := project.Name + " delivery"
	before, err := c.events(ctx, tracker)
	if err == nil {
		err = c.send(ctx, tracker, project)
	}
	if err != nil && hook.Fault != "" {
		c.Report(c.silence(ctx, tracker, subject, hook))
		return true
	}
	if err != nil {
		c.Report(trackers.Warning.Of(subject, "None could be sent: %v. %s", err, block(tracker, hook)))
		return true
	}
	switch status := c.awaitEvent(ctx, tracker, before); {
	case status == "":
		c.Report(c.silence(ctx, tracker, subject, hook))
	case status == "401":
		c.Report(trackers.Broken.Of(subject, "It arrived with a wrong signature: the webhook's secret is not the bot's %s. Enter that in the webhook, "+
			"or run pointbot setup --new-secret --bot-url URL with --%s-admin-token. Then restart the bot.", secretName(tracker), tracker.Name()))
	case strings.HasPrefix(status, "2"):
		c.Report(trackers.OK.Of(subject, "A test delivery arrived, rightly signed."))
		return true
	default:
		c.Report(trackers.Broken.Of(subject, "It arrived, and the bot answered %s. The bot's log gives the reason.", status))
	}
	return false
}

// send tries the administrator's token first, and then the bot's.
func (c checker) send(ctx context.Context, tracker trackers.Tracker, project trackers.Project) (err error) {
	for _, account := range []trackers.Tracker{c.admin(tracker), tracker} {
		tester, _ := account.(trackers.WebhookTester)
		if err = tester.TestWebhook(ctx, project); err == nil {
			break
		}
	}
	return err
}

// silence names the cause of a delivery that never came.
func (c checker) silence(ctx context.Context, tracker trackers.Tracker, subject string, hook trackers.Webhook) trackers.Finding {
	if hook.Fault != "" {
		return trackers.Broken.Of(subject, "The project has no webhook to the bot. Run pointbot setup --bot-url URL.")
	}
	if hook.URL == "" {
		return trackers.Broken.Of(subject, "A test delivery never arrived. %s Or the webhook is missing or has a wrong address: --%s-admin-token shows that.",
			block(tracker, hook), tracker.Name())
	}
	base := botURL(hook)
	if _, err := get(ctx, base+"/healthz"); err != nil {
		return trackers.Broken.Of(subject, "A test delivery never arrived, and from here %s is not the bot either (%v). "+
			"Run pointbot setup --bot-url URL. If only the tracker knows that name: %s", base, err, block(tracker, hook))
	}
	return trackers.Broken.Of(subject, "A test delivery never arrived, though the bot answers at %s. %s", base, block(tracker, hook))
}

func botURL(hook trackers.Webhook) string {
	base, _, _ := strings.Cut(hook.URL, "/webhooks/")
	return base
}

func block(tracker trackers.Tracker, hook trackers.Webhook) string {
	hooks, _ := tracker.(trackers.WebhookAdmin)
	return hooks.WebhookBlock(hook.URL)
}
