package main

import (
	"context"
	"errors"
	"log/slog"

	"pointbot/bot"
	"pointbot/estimator"
)

// withBot opens the bot for the length of a command. The trackers may be
// missing: a command that needs one says so itself.
func (s settings) withBot(ctx context.Context, use func(*bot.Bot) error) error {
	all, err := s.trackers()
	if err != nil && !errors.Is(err, errNoTracker) {
		return err
	}
	options := s.Estimator(s.log)
	options.KeepAlive = s.modelKeepAlive
	engine, err := estimator.New(options)
	if err != nil {
		return err
	}
	oauth := s.oauthClient()
	b, err := bot.New(ctx, bot.Options{
		Database: string(s.Database), Trackers: all, Estimator: engine, Policy: s.Policy(),
		Calls: s.Calls, Sweep: s.Sweep, Trials: s.TrialsFor(engine), AdminToken: string(s.AdminToken), Logger: s.log,
		URL: s.URL, OAuthID: oauth.id, OAuthSecret: oauth.secret,
	})
	if err != nil {
		return err
	}
	return errors.Join(use(b), b.Close())
}

// withStoredBot is withBot for a command that only reads the database. It calls no
// model, so a missing key is no reason to stop.
func (s settings) withStoredBot(ctx context.Context, purpose string, use func(*bot.Bot) error) error {
	if err := s.checkDatabase(purpose); err != nil {
		return err
	}
	if _, err := estimator.New(s.Estimator(s.log)); err != nil {
		s.Model, s.Judges, s.Parser = estimator.NoModel, nil, ""
	}
	return s.withBot(ctx, use)
}

// withTrackerBot is withBot for a command that works through a tracker's
// issues. It logs only warnings, to leave the terminal to the progress bar.
func (s settings) withTrackerBot(ctx context.Context, use func(*bot.Bot) error) error {
	if _, err := s.trackers(); err != nil {
		return err
	}
	if s.LogLevel == slog.LevelInfo {
		s.log = newLogger(slog.LevelWarn)
	}
	return s.withBot(ctx, use)
}
