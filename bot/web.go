package bot

import (
	"pointbot/bot/internal/report"
	"pointbot/bot/internal/web"
)

// webParts hands each group of routes what it uses.
func (b *Bot) webParts() web.Parts {
	q := b.queue
	return web.Parts{
		Auth:      web.Auth{AdminToken: b.options.AdminToken, Log: q.Log},
		Webhooks:  web.Webhooks{Trackers: q.Trackers, Events: q, Metrics: q.Metrics, Log: q.Log},
		Health:    web.Health{Database: q.Store, Queue: q.Store, Metrics: q.Metrics, Log: q.Log},
		API:       web.API{Store: q.Store, History: q.History, Estimator: q.Estimator, Metrics: q.Metrics, Log: q.Log},
		Dashboard: web.Dashboard{Store: q.Store, Reporter: report.Reporter{Store: q.Store, Modes: q.Policy.Modes}, Log: q.Log},
	}
}
