package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"strings"

	"pointbot/bot"
	"pointbot/trackers"
)

type doctorCommand struct {
	Admin adminFlags `embed:""`
}

func (doctorCommand) Help() string {
	return `Checks the settings, database, token, permissions, webhook, labels, points field, model and source of grams, and says how to fix each problem. Run it where the bot runs, whether that is up or not. The exit status is 1 if anything is broken.

Example:

	pointbot doctor
	GITEA_ADMIN_TOKEN=... pointbot doctor`
}

// Run loads the settings itself, since wrong ones are a finding.
func (c doctorCommand) Run(ctx context.Context) error {
	broken := 0
	report := func(finding trackers.Finding) {
		if ctx.Err() != nil {
			return // An interrupted check has found nothing.
		}
		if printFinding(finding); finding.Verdict == trackers.Broken {
			broken++
		}
	}
	if err := cmp.Or(c.examine(ctx, report), ctx.Err()); err != nil {
		return err
	}
	if broken > 0 {
		return fmt.Errorf("%d of the checks failed", broken)
	}
	fmt.Println("Nothing is broken.")
	return nil
}

func (c doctorCommand) examine(ctx context.Context, report func(trackers.Finding)) error {
	s, err := loadSettings()
	if err == nil {
		err = s.checkServable()
	}
	if err != nil {
		report(trackers.Broken.Of("settings", "%v", err))
		return nil
	}
	admins, err := s.adminTrackers(c.Admin.accounts())
	if err != nil {
		return err
	}
	s.log = slog.New(slog.DiscardHandler)
	err = s.withBot(ctx, func(b *bot.Bot) error {
		report(settingsFinding())
		b.Check(ctx, bot.CheckOptions{Addr: s.Addr, Admins: admins, Report: report})
		return nil
	})
	if err != nil {
		report(trackers.Broken.Of("settings", "%v", err))
	}
	return nil
}

func settingsFinding() trackers.Finding {
	if file, err := os.Stat(".env"); err == nil && file.Mode().Perm()&0o007 != 0 && runtime.GOOS != "windows" {
		return trackers.Warning.Of("settings", "Every user of this machine can read .env. Run chmod 600 .env.")
	}
	return trackers.OK.Of("settings", "They are valid.")
}

func printFinding(finding trackers.Finding) {
	fmt.Printf("%-8s %s: %s\n", finding.Verdict, finding.Subject, strings.ReplaceAll(finding.Text, "\n", "\n         "))
}
