package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pointbot/bot"
	"pointbot/estimator"
	"pointbot/internal/plumbing/interrupt"
)

type importCommand struct {
	Project string `arg:"" help:"${project_forms}."`
	File    string `arg:"" optional:"" help:"An export to learn from in place of the tracker's issues; - for standard input."`
	historyFlags
}

func (importCommand) Help() string {
	return `Writes nothing to the tracker, and can run beside the bot.
The bot does the same by itself when it starts work in a project.

Example:

	pointbot import acme/shop
	pointbot import acme/shop old-tracker.csv`
}

func (c importCommand) Run(ctx context.Context, s settings) error {
	return s.withTrackerBot(ctx, func(b *bot.Bot) error {
		imported, err := c.learn(ctx, s, b)
		if err != nil {
			return err
		}
		fmt.Printf("Learned the points of %d issues for %s.\n", imported.Learned, c.Project)
		if imported.Skipped > 0 {
			fmt.Printf("Skipped %d: %s.\n", imported.Skipped, imported.Reasons)
		}
		if imported.Advice != "" {
			fmt.Println(imported.Advice)
		}
		return nil
	})
}

// learn imports the file if one is given, and otherwise the tracker's issues.
func (c importCommand) learn(ctx context.Context, s settings, b *bot.Bot) (bot.Imported, error) {
	if c.File == "" {
		return b.Import(ctx, c.Project, progressBar("Importing"))
	}
	examples, err := interrupt.Run(ctx, func() ([]estimator.Example, error) { return c.readExamples(s) })
	if err != nil {
		return bot.Imported{}, err
	}
	return b.ImportExamples(ctx, c.Project, examples)
}

// readExamples returns the project's rows of the file.
func (c importCommand) readExamples(s settings) ([]estimator.Example, error) {
	scale := s.forProject(c.Project).Scale
	file, err := readHistoryFile(c.File, c.fileOptions(scale))
	if err != nil {
		return nil, err
	}
	return rowsOf(c.Project, file.Examples())
}

// rowsOf picks one project's rows from a file that holds several projects. A file
// with a single project is taken whole, whatever that project is called in it.
func rowsOf(project string, examples []estimator.Example) ([]estimator.Example, error) {
	byProject := map[string][]estimator.Example{}
	for _, example := range examples {
		name := strings.ToLower(example.Team)
		byProject[name] = append(byProject[name], example)
	}
	if len(byProject) <= 1 {
		return examples, nil
	}
	if rows, ok := byProject[strings.ToLower(project)]; ok {
		return rows, nil
	}
	names := slices.Sorted(maps.Keys(byProject))
	return nil, fmt.Errorf("the file holds several projects, %q, and none is %s: "+
		"export one project, or remove the project column", names, project)
}
