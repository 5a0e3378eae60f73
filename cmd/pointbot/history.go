package main

import (
	"fmt"
	"os"
	"regexp"

	"pointbot/estimator/eval"
	"pointbot/estimator/points"
	"pointbot/internal/planning/issuefile"
	"pointbot/internal/plumbing/table"
)

// columnFlags are the flags of every command that reads a table.
type columnFlags struct {
	Column []string `sep:"none" placeholder:"FIELD=HEADER" help:"Name a file's column, as in title=Betreff or points=Size. Repeatable."`
}

// Validate is called by kong while it parses, so a wrong --column is a usage error.
func (f columnFlags) Validate() error {
	_, err := table.ParseMapping(f.Column)
	return err
}

// historyFlags are the flags of every command that reads a history file.
type historyFlags struct {
	columnFlags
	Dates eval.DateOrder `placeholder:"ORDER" help:"How to read dates such as 03/04/2024: day-first or month-first."`
}

// fileOptions says how to read a history file whose points are on a scale.
func (f historyFlags) fileOptions(scale points.Scale) issuefile.Options {
	columns, _ := table.ParseMapping(f.Column) // Validate has refused a wrong one.
	return issuefile.Options{Columns: columns, Dates: string(f.Dates), Scale: scale}
}

// readHistoryFile reads the history at path, or standard input for "-". It prints a
// summary and any warnings to standard error.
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
	fmt.Fprintln(os.Stderr, file.Summary())
	for _, warning := range file.Warnings {
		fmt.Fprintln(os.Stderr, warning)
	}
	return file, nil
}

var (
	// projectName matches what may be a project's name, such as "acme/shop" or "SHOP".
	projectName = regexp.MustCompile(`^(\w[\w.-]*/[\w.-]+|\pL\w*)$`)
	// fileExtension matches the end of a data file's name, as in "exports/done.csv".
	fileExtension = regexp.MustCompile(`(?i)\.(csv|tsv|xlsx|jsonl?|xml|txt)$`)
)

// namesProject reports whether an argument that may be a file or a project is a
// project. It is a file if such a file exists, or if it has a data file's extension.
func namesProject(argument string) bool {
	return !isFile(argument) && !fileExtension.MatchString(argument) && projectName.MatchString(argument)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
