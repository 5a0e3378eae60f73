package bot

import (
	"pointbot/bot/internal/web"
)

// webParts hands each group of routes what it uses.
func (b *Bot) webParts() web.Parts {
	p := b.parts
	return web.Parts{
		Auth:      web.Auth{AdminToken: b.options.AdminToken, Log: p.Log},
		Webhooks:  web.Webhooks{Trackers: p.Trackers, Events: b.queue, Metrics: p.Metrics, Log: p.Log},
		Health:    web.Health{Database: p.Store, Queue: p.Store, Metrics: p.Metrics, Log: p.Log},
		API:       web.API{Store: p.Store, Projects: p.Projects, History: p.History, Estimator: p.Estimator, Policy: b.options.Policy, Metrics: p.Metrics, Log: p.Log},
		Dashboard: web.Dashboard{Reporter: b.reporter(), Log: p.Log},
	}
}
