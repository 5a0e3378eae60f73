package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"pointbot/bot"
	"pointbot/estimator/eval"
	"pointbot/estimator/points"
	"pointbot/internal/planning/issuefile"
	"pointbot/internal/plumbing/table"
)

// columnFlags are for each command that reads a table.
type columnFlags struct {
	Column []string `sep:"none" placeholder:"FIELD=HEADER" help:"Name a file's column, as in title=Betreff or points=Size. Repeatable."`
}

// Validate is called by kong, so that a mistake here is wrong usage.
func (f columnFlags) Validate() error {
	_, err := table.ParseMapping(f.Column)
	return err
}

// historyFlags are for each command that reads a history.
type historyFlags struct {
	columnFlags
	Dates eval.DateOrder `placeholder:"ORDER" help:"How to read dates such as 03/04/2024: day-first or month-first."`
}

func (f historyFlags) options(scale points.Scale) issuefile.Options {
	columns, _ := table.ParseMapping(f.Column) // Validate has seen it.
	return issuefile.Options{Columns: columns, Dates: string(f.Dates), Scale: scale}
}

// readHistoryFile reads the history at path, or standard input for "-", and says what it read.
func readHistoryFile(path string, options issuefile.Options) (*issuefile.File, error) {
	input, err := openFileOrStdin(path)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	file, err := issuefile.ReadHistory(input, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, line := range append([]string{file.Summary()}, file.Warnings...) {
		fmt.Fprintln(os.Stderr, line)
	}
	return file, nil
}

// namesProject reports whether an argument that may be a file or a project is a
// project. A file of that name wins, and a name with an extension of a file is one.
func namesProject(argument string) bool {
	info, err := os.Stat(argument)
	isFile := err == nil && !info.IsDir() || fileExtension.MatchString(argument)
	return !isFile && projectName.MatchString(argument)
}

var (
	projectName   = regexp.MustCompile(`^(\w[\w.-]*/[\w.-]+|\pL\w*)$`)
	fileExtension = regexp.MustCompile(`(?i)\.(csv|tsv|xlsx|jsonl?|xml|txt)$`)
)

// export writes a project's history file from its tracker, and says what it read.
func (s settings) export(ctx context.Context, w io.Writer, name string) error {
	tracker, project, err := s.findProject(ctx, name)
	if err != nil {
		return err
	}
	read, err := bot.Export(ctx, w, tracker, project, s.Policy(), progressBar("Reading "+project.Name))
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Read %s: %d issues have points that a person set.", project.Name, read.Learned)
	if read.Skipped > 0 {
		fmt.Fprintf(os.Stderr, " Not learned from: %s.", read.Reasons)
	}
	fmt.Fprintln(os.Stderr)
	return nil
}

// projectHistory reads a project's issues from its tracker. It returns none if there are none.
func (s settings) projectHistory(ctx context.Context, name string) (*issuefile.File, error) {
	var exported bytes.Buffer
	if err := s.export(ctx, &exported, name); errors.Is(err, errNoTracker) {
		return nil, fmt.Errorf("there is no file %s, and to read a project of that name %w", name, err)
	} else if err != nil {
		return nil, err
	}
	if bytes.Count(exported.Bytes(), []byte("\n")) == 1 {
		return &issuefile.File{}, nil
	}
	return issuefile.ReadHistory(&exported, issuefile.Options{})
}

type exportCommand struct {
	Project string `arg:"" help:"${project_forms}."`
}

func (exportCommand) Help() string {
	return `Prints CSV that eval, estimate --history, forecast and import all read. The bot's own guesses are left out, and so are issues with a security level. It needs only a token that can read.

Example:

	pointbot export acme/shop > history.csv`
}

func (c exportCommand) Run(ctx context.Context, s settings) error {
	return s.export(ctx, os.Stdout, c.Project)
}
