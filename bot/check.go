package bot

import (
	"context"
	"errors"
	"slices"
	"strings"

	"pointbot/bot/internal/learning"
	"pointbot/bot/policy"
	"pointbot/trackers"
)

// issuesSampled is how many of a project's issues are searched for one that
// the bot's account opened.
const issuesSampled = 50

// CheckOptions say what Check may use beside the bot's own parts.
type CheckOptions struct {
	// Addr is where the bot listens on this machine.
	Addr string
	// Admins are trackers with an administrator's token, who may see webhooks.
	Admins []trackers.Tracker
	// Report is told each finding as it is made.
	Report func(trackers.Finding)
}

// Check examines the database, each tracker with its projects and webhooks, the
// model and the source of grams. It changes nothing on a tracker.
func (b *Bot) Check(ctx context.Context, options CheckOptions) {
	c := checker{Bot: b, CheckOptions: options}
	if err := b.parts.Store.Ready(ctx); err != nil {
		c.Report(trackers.Broken.Of("database", "It takes no writes: %v. Check POINTBOT_DATABASE, its permissions and the free space.", err))
	} else {
		c.Report(trackers.OK.Of("database", "It is up to date and takes writes."))
	}
	listening, stop := c.listen(ctx)
	defer stop()
	for _, served := range c.projects(ctx) {
		for _, project := range served.projects {
			c.inspect(ctx, served, project)
		}
		c.webhooks(ctx, served, listening)
	}
	c.stored(ctx)
	c.model(ctx)
}

type checker struct {
	*Bot
	CheckOptions
}

// served is a tracker that accepts the token, with the bot's projects there.
type served struct {
	tracker  trackers.Tracker
	self     trackers.User
	projects []trackers.Project
}

// projects checks the tokens, and finds the projects of the allow-list or, where
// there is none, those that the bot has met.
func (c checker) projects(ctx context.Context) []served {
	var all []served
	for _, tracker := range c.options.Trackers {
		self, err := tracker.Self(ctx)
		if err != nil {
			c.Report(refusedToken(tracker, err))
			continue
		}
		c.Report(trackers.OK.Of(tracker.Name()+" token", "It belongs to %s.", self.Login))
		all = append(all, served{tracker: tracker, self: self})
	}
	entries, verdict := c.noteRenames(ctx, c.options.Policy.Projects), trackers.Broken
	if len(entries) == 0 && len(all) > 0 {
		entries, verdict = c.metProjects(ctx), trackers.Warning
	}
	for _, entry := range entries {
		var failures []error
		for i := range all {
			found, err := policy.Expand(ctx, all[i].tracker, entry)
			if err != nil {
				failures = append(failures, err)
			}
			found = slices.DeleteFunc(found, func(p trackers.Project) bool { return slices.Contains(all[i].projects, p) })
			all[i].projects = append(all[i].projects, found...)
		}
		// A project may be on a tracker whose token has been reported.
		if len(failures) == len(c.options.Trackers) && len(failures) > 0 {
			c.Report(verdict.Of(entry, "%v", errors.Join(failures...)))
		}
	}
	return all
}

func (c checker) metProjects(ctx context.Context) []string {
	// A database that fails has been reported.
	met, _ := c.parts.Store.Projects(ctx)
	if len(met) == 0 {
		c.Report(trackers.Warning.Of("projects", "No webhook has come yet, and POINTBOT_PROJECTS names none to check. Run pointbot setup."))
	}
	names := make([]string, len(met))
	for i, project := range met {
		names[i] = project.Name
	}
	return names
}

// stored reports what the database says of each project: its settings, its scale and what the model is worth there.
func (c checker) stored(ctx context.Context) {
	// A database that fails has been reported.
	all, _ := c.parts.Projects.Refresh(ctx)
	reported := map[string]bool{}
	for _, project := range all {
		if !project.Served {
			continue
		}
		if project.Renamed != "" {
			c.Report(trackers.Warning.Of(project.Name+" name", "%s", project.Renamed))
		}
		if project.Conflict != "" {
			c.Report(trackers.Broken.Of(project.Name+" scale", "%s", project.Conflict))
		}
		record, err := c.parts.History.Record(ctx, project)
		if err != nil || reported[project.History] {
			continue
		}
		reported[project.History] = true
		if advice := learning.ScaleAdvice(project, record.Usage); advice != "" {
			c.Report(trackers.Warning.Of(project.Name+" scale", "%s", advice))
		}
		if worth := record.Model; worth.AddsNothing() {
			c.Report(trackers.Warning.Of(project.Name+" model", "%s", worth.Sentence()))
		} else if worth.Issues > 0 {
			c.Report(trackers.OK.Of(project.Name+" model", "%s", worth.Sentence()))
		}
	}
}

// noteRenames brings the stored projects up to date, and returns an allow-list with their present names.
func (c checker) noteRenames(ctx context.Context, entries policy.Projects) policy.Projects {
	entries = slices.Clone(entries)
	// A database or a tracker that fails is reported by the other checks.
	met, _ := c.parts.Projects.Refresh(ctx)
	for _, project := range met {
		if reader, ok := c.parts.Trackers[project.Tracker].(trackers.ProjectReader); ok {
			if seen, err := reader.ProjectByID(ctx, project.ID); err == nil {
				project, _ = c.parts.Projects.Meet(ctx, project.Tracker, seen, project.Arrived)
			}
		}
		for i, entry := range entries {
			if slices.ContainsFunc(project.FormerNames, func(former string) bool { return strings.EqualFold(former, entry) }) {
				entries[i] = project.Name
			}
		}
	}
	return entries
}

func (c checker) inspect(ctx context.Context, on served, project trackers.Project) {
	if inspector, ok := on.tracker.(trackers.Inspector); ok {
		for _, finding := range inspector.Inspect(ctx, project, c.parts.Projects.Settings(on.tracker.Name(), project).Needs()) {
			finding.Subject = project.Name + " " + finding.Subject
			c.Report(finding)
		}
	}
	sampled := 0
	for issue, err := range on.tracker.Issues(ctx, project, trackers.Query{}) {
		if sampled++; err != nil || sampled > issuesSampled {
			return
		}
		if issue.Author.ID == on.self.ID {
			c.Report(trackers.Warning.Of(project.Name+" account", "%s opened %s, so the token belongs to a person. The bot cannot always tell "+
				"that person's points from its own. Give it an account of its own.", on.self.Login, issue.Key))
			return
		}
	}
}

func refusedToken(tracker trackers.Tracker, err error) trackers.Finding {
	subject := tracker.Name() + " token"
	if errors.Is(err, trackers.ErrToken) {
		return trackers.Broken.Of(subject, "%v", err)
	}
	return trackers.Broken.Of(subject, "%v. Check %s_URL, and the scopes of %[2]s_TOKEN in docs/%s.md.", err, strings.ToUpper(tracker.Name()), tracker.Name())
}
