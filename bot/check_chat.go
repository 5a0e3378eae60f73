package bot

import (
	"context"

	"pointbot/bot/internal/store"
	"pointbot/internal/plumbing/plural"
)

// checkChat reports the projects whose chat messages cannot be posted. It posts nothing itself.
func (c checker) checkChat(ctx context.Context) {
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
		subject := c.parts.Projects.Get(message.Project).Name + " chat"
		count := plural.Count(waiting[message.Project], "message")
		if message.IsRefused {
			c.broken(subject, "%s cannot be posted: %s. Check POINTBOT_NOTIFY, and that the webhook and its channel "+
				"still exist.", count, message.Failure)
		} else {
			c.warn(subject, "%s will be tried again: %s.", count, message.Failure)
		}
	}
}
