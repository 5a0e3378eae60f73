package bot

import (
	"context"

	"pointbot/trackers"
)

// CheckOptions give Check what it needs beside the bot's own Options.
type CheckOptions struct {
	// Addr is where the bot listens on this machine.
	Addr string
	// Admins are trackers connected with an administrator's token, which may see webhooks.
	Admins []trackers.Tracker
	// Report is called with each finding as it is made.
	Report func(trackers.Finding)
}

// Check examines the database, each tracker with its sign-in, projects and
// webhooks, the chat messages, the model, and how CO2 is measured. It changes
// nothing on a tracker, and posts nothing to a chat.
func (b *Bot) Check(ctx context.Context, options CheckOptions) {
	c := checker{Bot: b, CheckOptions: options}
	c.checkDatabase(ctx)
	listening, stop := c.listen(ctx)
	defer stop()
	sites := c.checkTokens(ctx)
	c.findProjects(ctx, sites)
	for _, site := range sites {
		c.inspectSite(ctx, site)
		c.checkSignIn(ctx, site.tracker)
		for _, project := range site.projects {
			c.inspectProject(ctx, site, project)
			c.checkOwnAccount(ctx, site, project)
		}
		c.checkWebhooks(ctx, site, listening)
	}
	c.checkStoredProjects(ctx)
	c.checkChatSettings(sites)
	c.checkWaitingMessages(ctx)
	c.checkModel(ctx)
}

// checker holds the state of one call of Check. Its methods report what they find,
// errors included, and go on to the next check.
type checker struct {
	*Bot
	CheckOptions
}

func (c checker) ok(subject, format string, args ...any) {
	c.Report(trackers.OK.Of(subject, format, args...))
}

func (c checker) warn(subject, format string, args ...any) {
	c.Report(trackers.Warning.Of(subject, format, args...))
}

func (c checker) broken(subject, format string, args ...any) {
	c.Report(trackers.Broken.Of(subject, format, args...))
}

func (c checker) checkDatabase(ctx context.Context) {
	if err := c.parts.Store.Ready(ctx); err != nil {
		c.broken("database", "It takes no writes: %v. "+
			"Check POINTBOT_DATABASE, its permissions and the free space.", err)
		return
	}
	c.ok("database", "It is up to date and can be written to.")
}

// variable returns the name of one of a tracker's settings: "GITEA_URL" for "URL".
func variable(tracker trackers.Tracker, suffix string) string {
	return trackers.Kind{Name: tracker.Name()}.Variable(suffix)
}
