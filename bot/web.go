package bot

import (
	"context"
	"strings"

	"pointbot/bot/internal/refine"
	"pointbot/bot/internal/web"
	"pointbot/trackers"
)

// webParts hands each group of routes what it uses. Live pages end with ctx.
func (b *Bot) webParts(ctx context.Context) web.Parts {
	p, address := b.parts, strings.TrimRight(b.options.URL, "/")
	auth := web.Auth{AdminToken: b.options.AdminToken, URL: address, Store: p.Store, Projects: p.Projects, Log: p.Log}
	for _, tracker := range b.options.Trackers {
		if signIn, ok := tracker.(trackers.SignIn); ok && b.options.OAuthID != "" && address != "" {
			auth.SignIn = &web.SignIn{With: signIn, Tracker: tracker.Name(), ID: b.options.OAuthID, Secret: b.options.OAuthSecret}
		}
	}
	return web.Parts{
		Auth:      auth,
		Webhooks:  web.Webhooks{Trackers: p.Trackers, Events: b.queue, Metrics: p.Metrics, Log: p.Log},
		Health:    web.Health{Database: p.Store, Queue: p.Store, Metrics: p.Metrics, Log: p.Log},
		API:       web.API{Store: p.Store, Projects: p.Projects, History: p.History, Estimator: p.Estimator, Policy: b.options.Policy, Metrics: p.Metrics, Log: p.Log},
		Figures:   web.Figures{Reporter: b.reporter()},
		Dashboard: web.Dashboard{Reporter: b.reporter(), Trackers: p.Trackers},
		Rooms:     web.Rooms{Refine: refine.New(b.reporter(), p.Trackers, b.queue), Store: p.Store, Projects: p.Projects, Stopping: ctx.Done()},
	}
}

// SignInPath is where a tracker sends people back to after they sign in, below the bot's URL.
const SignInPath = web.SignInPath
