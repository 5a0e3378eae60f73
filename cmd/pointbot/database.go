package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"pointbot/bot"
)

// checkDatabase returns an error if the database is a SQLite file that does not
// exist. Opening a mistyped path would create an empty database, and a command would
// then report on that. purpose completes the sentence "there is no database to …".
func (s settings) checkDatabase(purpose string) error {
	database := string(s.Database)
	if isURL := strings.Contains(database, "://"); isURL {
		return nil
	}
	if _, err := os.Stat(database); err != nil {
		return fmt.Errorf("there is no database to %s (%w): run this in the bot's folder, or set POINTBOT_DATABASE",
			purpose, err)
	}
	return nil
}

type backupCommand struct {
	File string `arg:"" help:"The SQLite file to create."`
}

func (backupCommand) Help() string {
	return `Works on a running bot, with SQLite and PostgreSQL alike.

Example:

	pointbot backup pointbot-backup.db`
}

func (c backupCommand) Run(ctx context.Context, s settings) error {
	if err := bot.Backup(ctx, string(s.Database), c.File); err != nil {
		return err
	}
	fmt.Printf("Backed up to %s.\n", c.File)
	return nil
}

type restoreCommand struct {
	File string `arg:"" help:"A backup, or the SQLite file of a stopped bot."`
}

func (restoreCommand) Help() string {
	return `Copies into POINTBOT_DATABASE, which must be empty.
This is also how to move from SQLite to PostgreSQL.

Example:

	POINTBOT_DATABASE=postgres://pointbot@db/pointbot pointbot restore pointbot.db`
}

func (c restoreCommand) Run(ctx context.Context, s settings) error {
	if err := bot.Restore(ctx, c.File, string(s.Database)); err != nil {
		return err
	}
	fmt.Printf("Restored from %s.\n", c.File)
	return nil
}

type purgeCommand struct {
	Project string `arg:"" help:"${project_forms}."`
}

func (purgeCommand) Help() string {
	return `Deletes the project's history, estimates and commands from the database. The tracker is left as it is.

Example:

	pointbot purge acme/retired`
}

func (c purgeCommand) Run(ctx context.Context, s settings) error {
	if err := s.checkDatabase("purge"); err != nil {
		return err
	}
	return s.withBot(ctx, func(b *bot.Bot) error {
		if err := b.Purge(ctx, c.Project); err != nil {
			return err
		}
		fmt.Printf("Purged %s.\n", c.Project)
		return nil
	})
}
