package main

import (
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
	return `Checks the settings, database, token, links, sign-in, permissions, webhook, labels, points field,
chat messages, model and CO2 measurement, and says how to fix each problem. Run it where the bot runs,
whether that is up or not. The exit status is 1 if anything is broken.

Example:

	pointbot doctor
	GITEA_ADMIN_TOKEN=... pointbot doctor`
}

// Run does not have kong load the settings, so that it can report wrong ones as a finding.
func (c doctorCommand) Run(ctx context.Context) error {
	broken := 0
	report := func(finding trackers.Finding) {
		if ctx.Err() != nil {
			return // After Ctrl-C every check fails, which says nothing of the installation.
		}
		printFinding(finding)
		if finding.Verdict == trackers.Broken {
			broken++
		}
	}
	if err := c.examine(ctx, report); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if broken > 0 {
		return fmt.Errorf("%d of the checks failed", broken)
	}
	fmt.Println("Nothing is broken.")
	return nil
}

// examine runs the checks, and calls report with each finding. It returns an error
// only if the administrator's flags are wrong.
func (c doctorCommand) examine(ctx context.Context, report func(trackers.Finding)) error {
	s, err := loadSettings(ctx)
	if err != nil {
		report(brokenSettings(err))
		return nil
	}
	if err := s.checkServable(); err != nil {
		report(brokenSettings(err))
		return nil
	}
	admins, err := s.adminTrackers(c.Admin.accounts())
	if err != nil {
		return err
	}
	s.log = slog.New(slog.DiscardHandler)
	err = s.withBot(ctx, func(b *bot.Bot) error {
		report(validSettings())
		b.Check(ctx, bot.CheckOptions{Addr: s.Addr, Admins: admins, Report: report})
		return nil
	})
	if err != nil {
		report(brokenSettings(err))
	}
	return nil
}

func brokenSettings(err error) trackers.Finding {
	return trackers.Broken.Of("settings", "%v", err)
}

// validSettings returns the finding for settings that work. It is a warning if their
// file is open to every user.
func validSettings() trackers.Finding {
	if isOpenToAll(dotenvFile) {
		return trackers.Warning.Of("settings", "Every user of this machine can read .env. Run chmod 600 .env.")
	}
	return trackers.OK.Of("settings", "They are valid.")
}

// isOpenToAll reports whether a file gives any permission to users outside its owner
// and group. On Windows the permission bits do not tell.
func isOpenToAll(path string) bool {
	const others = 0o007
	file, err := os.Stat(path)
	if err != nil || runtime.GOOS == "windows" {
		return false
	}
	return file.Mode().Perm()&others != 0
}

// printFinding prints the verdict in a column of its own, and indents further lines past it.
func printFinding(finding trackers.Finding) {
	text := strings.ReplaceAll(finding.Text, "\n", "\n         ")
	fmt.Printf("%-8s %s: %s\n", finding.Verdict, finding.Subject, text)
}
