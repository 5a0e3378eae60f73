package main

import (
	"context"
	"errors"
	"log/slog"

	"pointbot/bot"
	"pointbot/estimator"
)

// withBot opens the bot, calls use, and closes it again. The settings need not name a
// tracker; a command that needs one calls withTrackerBot.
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
		Database:    string(s.Database),
		Trackers:    all,
		Estimator:   engine,
		Policy:      s.Policy(),
		Calls:       s.Calls,
		Sweep:       s.Sweep,
		Trials:      s.TrialsFor(engine),
		AdminToken:  string(s.AdminToken),
		URL:         s.URL,
		OAuthID:     oauth.id,
		OAuthSecret: oauth.secret,
		Logger:      s.log,
	})
	if err != nil {
		return err
	}
	return errors.Join(use(b), b.Close())
}

// withStoredBot is withBot for a command that uses only the database, which must
// exist; purpose is as for checkDatabase. Such a command calls no model, so it runs
// without one if the model's settings are incomplete.
func (s settings) withStoredBot(ctx context.Context, purpose string, use func(*bot.Bot) error) error {
	if err := s.checkDatabase(purpose); err != nil {
		return err
	}
	if _, err := estimator.New(s.Estimator(s.log)); err != nil {
		s.Model = estimator.NoModel
		s.Judges = nil
		s.Parser = ""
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
