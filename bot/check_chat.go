package bot

import (
	"context"

	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/internal/plumbing/plural"
	"pointbot/internal/plumbing/table"
)

// checkChatSettings says for which projects the bot posts to a chat when a date slips. It posts nothing, because a
// whole channel would read it.
func (c checker) checkChatSettings(sites []*site) {
	const subject = "chat messages"
	if len(c.options.Policy.Notify) == 0 {
		c.ok(subject, "They are off. To hear in Slack or Mattermost when a date slips, set POINTBOT_NOTIFY.")
		return
	}
	var on, inShadowMode, withoutWebhook []string
	for _, site := range sites {
		for _, project := range site.projects {
			settings := c.parts.Projects.Settings(site.tracker.Name(), project)
			switch {
			case !settings.Notify.IsSet():
				withoutWebhook = append(withoutWebhook, project.Name)
			case settings.Mode == policy.Shadow:
				inShadowMode = append(inShadowMode, project.Name)
			default:
				on = append(on, project.Name)
			}
		}
	}
	if len(on) > 0 {
		c.ok(subject, "They are on for %s. This check posts nothing, so it has not tried the webhook.", table.List(on))
	}
	if len(inShadowMode) > 0 {
		c.ok(subject, "They are off for %s, because the mode is shadow.", table.List(inShadowMode))
	}
	if len(withoutWebhook) > 0 {
		c.ok(subject, "They are off for %s: POINTBOT_NOTIFY gives no address there.", table.List(withoutWebhook))
	}
	if len(on)+len(inShadowMode)+len(withoutWebhook) == 0 {
		c.ok(subject, "POINTBOT_NOTIFY is set, but no project has been found yet.")
	}
	if len(on) > 0 && c.baseURL() == "" {
		c.warn(subject, "They will link to the tracker, and not to the forecast's page. Set POINTBOT_URL to "+
			"the bot's address.")
	}
}

// checkWaitingMessages reports the projects whose chat messages cannot be posted. It posts nothing itself.
func (c checker) checkWaitingMessages(ctx context.Context) {
	messages, _ := c.parts.Store.Messages(ctx) // checkDatabase reports a database that fails.
	waiting := map[store.Key]int{}
	for _, message := range messages {
		waiting[message.Project]++
	}
	isReported := map[store.Key]bool{}
	for _, message := range messages {
		if message.Failure == "" || isReported[message.Project] {
			continue
		}
		isReported[message.Project] = true
		subject := c.parts.Projects.Get(message.Project).Name + " chat messages"
		count := plural.Count(waiting[message.Project], "message")
		if message.IsRefused {
			c.broken(subject, "%s cannot be posted: %s. Check POINTBOT_NOTIFY, and that the webhook and its channel "+
				"still exist.", count, message.Failure)
		} else {
			c.warn(subject, "%s will be tried again: %s.", count, message.Failure)
		}
	}
}
