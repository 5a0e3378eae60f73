// Command pointbot gives issues story points, a confidence and the estimate's
// cost in grams of CO2: as a bot on Gitea and Jira, or from the command line.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

// version is set by the linker in a release build.
var version = "dev"

const (
	exitFailed = 1
	exitUsage  = 2
)

type commandLine struct {
	Version kong.VersionFlag `help:"Print the version."`

	BotCommands     botCommands     `embed:""`
	StoryCommands   storyCommands   `embed:""`
	HistoryCommands historyCommands `embed:""`
}

// usageError is a command's own finding that it was called wrongly.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

func main() {
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends a command that is slow to stop.
	context.AfterFunc(ctx, stop)

	parser := kong.Must(&commandLine{},
		kong.Name("pointbot"),
		kong.Description("Story points, an honest confidence and grams of CO2 for Gitea and Jira issues."),
		kong.Vars{"version": "pointbot " + version},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.BindSingletonProvider(loadSettings),
	)
	command, err := parser.Parse(args)
	if err != nil {
		err = usagef("%w (see pointbot --help)", err)
	} else {
		err = command.Run()
	}
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "pointbot:", err)
	if _, wrongUsage := errors.AsType[usageError](err); wrongUsage {
		return exitUsage
	}
	return exitFailed
}
