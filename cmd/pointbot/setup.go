package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"pointbot/bot"
	"pointbot/config"
	"pointbot/trackers"
)

type setupCommand struct {
	Tracker     string     `placeholder:"${tracker_names}" help:"The kind of tracker. By default the projects' names tell."`
	URL         string     `name:"url" help:"The tracker's address."`
	Token       string     `help:"The token of the bot's own account. ${token_variables} keeps it out of the process list."`
	User        string     `placeholder:"EMAIL" help:"That account's email address, on Jira Cloud."`
	CloudID     string     `name:"cloud-id" placeholder:"ID" help:"The site's id, for a Jira Cloud token with scopes."`
	Projects    string     `placeholder:"LIST" help:"The projects to add: acme/shop,acme/site or acme/* or SHOP."`
	Mode        string     `help:"Their mode: write, suggest, on-request or shadow."`
	BotURL      string     `name:"bot-url" placeholder:"URL" help:"The address at which the tracker reaches the bot, or none for no webhook."`
	PageURL     string     `name:"page-url" placeholder:"URL" help:"The bot's address in a browser, which turns on signing in and links."`
	Admin       adminFlags `embed:""`
	NewSecret   bool       `help:"Replace the webhook secret."`
	PointsLabel string     `placeholder:"PATTERN" help:"The points labels, such as sp/{n}. By default those that the team already uses."`
	Scale       string     `help:"Their scale, as \"1 2 4 8\" or t-shirt. By default the one that their points show."`
	Model       modelFlags `embed:""`
	NoImport    bool       `help:"Leave learning the projects' points to the running bot."`
	NoInput     bool       `help:"Ask nothing: take the default for what no flag gives."`
}

func (setupCommand) Help() string {
	return `Writes .env, creates the labels and the webhook, learns the projects' points and downloads the model. At a terminal it asks for what the flags leave open. Run it again to add projects or a second tracker; what is already right is left alone.

Example:

	pointbot setup
	GITEA_TOKEN=... GITEA_ADMIN_TOKEN=... pointbot setup --url https://git.example.com --projects acme/shop --bot-url http://pointbot:8080`
}

// setup is one run of the command.
type setup struct {
	setupCommand
	asker
	dotenv *config.Dotenv
	// settings and tracker follow the answers so far.
	settings settings
	kind     trackerKind
	tracker  trackers.Tracker
	projects []chosenProject
	admins   adminAccounts
	// hookURL is empty if the webhooks are to be left alone.
	hookURL string
	// noOthers says that the bot serves no projects but the chosen ones.
	noOthers bool
}

type chosenProject struct {
	trackers.Project
	// wide says that a pattern chose it, which future projects will match too.
	wide bool
}

// Run changes nothing until every question is answered, and then stores the
// secret before any webhook gets it.
func (c setupCommand) Run(ctx context.Context, current settings) error {
	dotenv, err := config.OpenDotenv(os.Environ(), ".env")
	if err != nil {
		return err
	}
	s := &setup{setupCommand: c, asker: asker{terminal: !c.NoInput && isTerminal(os.Stdin)}, dotenv: dotenv, settings: current, admins: c.Admin.accounts()}
	for _, step := range []func(context.Context) error{
		s.chooseTracker, s.chooseProjects, s.chooseSpelling, s.checkProjects, s.chooseWebhook, s.chooseModel, s.chooseSignIn, s.save,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	// None of these stands on another.
	if err := errors.Join(s.createLabels(ctx), s.setWebhooks(ctx), s.importHistory(ctx), s.pullModel(ctx)); err != nil {
		return fmt.Errorf("%w\nThe rest is done and .env is saved: fix this, and run pointbot setup again", err)
	}
	if err := s.chooseStrategy(ctx); err != nil {
		return err
	}
	fmt.Println("Start or restart the bot with pointbot serve, and check it with pointbot doctor.")
	return nil
}

// set changes a setting, unless the value is empty or an earlier step failed.
func (s *setup) set(name, value string) {
	if value != "" && s.err == nil {
		s.err = s.dotenv.Set(name, value)
	}
}

// reload takes up the changed settings, or returns the first failure so far.
func (s *setup) reload() error {
	if s.err != nil {
		return s.err
	}
	loaded, err := s.dotenv.Config()
	if err != nil {
		return usageError{err}
	}
	s.settings = settings{Config: loaded, log: newLogger(slog.LevelWarn)}
	all, err := s.settings.trackers()
	s.tracker = s.among(all)
	return err
}

// among returns the tracker of the chosen kind, or nil.
func (s *setup) among(all []trackers.Tracker) trackers.Tracker {
	for _, tracker := range all {
		if tracker.Name() == s.kind.Name {
			return tracker
		}
	}
	return nil
}

func (s *setup) save(context.Context) error {
	if s.settings.AdminToken == "" {
		s.set("POINTBOT_ADMIN_TOKEN", newSecret())
	}
	if err := s.reload(); err != nil {
		return err
	}
	if err := s.settings.checkServable(); err != nil {
		return err
	}
	changed, err := s.dotenv.Save()
	if err == nil && len(changed) > 0 {
		fmt.Printf("Wrote to .env: %s.\n", strings.Join(changed, ", "))
	} else if err == nil {
		fmt.Println(".env is up to date.")
	}
	return err
}

func (s *setup) importHistory(ctx context.Context) error {
	if s.NoImport {
		return nil
	}
	return s.settings.withBot(ctx, func(b *bot.Bot) error {
		for _, project := range s.projects {
			imported, err := b.Import(ctx, project.Name, progressBar("Importing "+project.Name))
			if err != nil {
				return err
			}
			fmt.Printf("%s has %d issues with points to learn from.\n", project.Name, imported.Learned)
			if imported.Advice != "" {
				fmt.Println(imported.Advice)
			}
		}
		return nil
	})
}
