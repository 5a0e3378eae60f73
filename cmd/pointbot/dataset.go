package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"pointbot/estimator/eval"
	"pointbot/internal/plumbing/interrupt"
)

type datasetCommand struct {
	JiraSR subsetCommand `cmd:"" name:"jira-sr" help:"Sample 50 issues of each priority from a Jira SR export."`
	Tawos  subsetCommand `cmd:"" help:"Sample up to 50 issues of each size from a TAWOS export."`
	Verify verifyCommand `cmd:"" abandon:"" help:"Check the subsets against checksums.txt."`
}

func (datasetCommand) Help() string {
	return `Example:

	pointbot dataset tawos tawos.csv
	pointbot dataset verify`
}

// subsetCommand serves both jira-sr and tawos. The name by which it was called picks the data set.
type subsetCommand struct {
	File string `arg:"" help:"The export: CSV, TSV, xlsx or JSON."`
	columnFlags
	Out string `default:"data/processed" placeholder:"DIR" help:"Where to write the subset and checksums.txt (default: ${default})."`
}

func (subsetCommand) Help() string {
	return `The rows and their order are those that pandas samples with random_state=42.

Example:

	pointbot dataset jira-sr issues.csv
	pointbot dataset tawos tawos.csv --out subsets`
}

func (c subsetCommand) Run(ctx context.Context, call *kong.Context) error {
	// Opening a named pipe blocks until it has a writer.
	export, err := interrupt.Run(ctx, func() (*os.File, error) { return os.Open(c.File) })
	if err != nil {
		return err
	}
	defer export.Close()
	subset, err := eval.MakeSubsetContext(ctx, call.Selected().Name, export, c.Out, c.Column)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	fmt.Printf("Wrote %d rows to %s\nSHA-256 %s\n", subset.Rows, subset.Path, subset.SHA256)
	return nil
}

type verifyCommand struct {
	Dir string `arg:"" optional:"" default:"data/processed" help:"The folder of the subsets (default: ${default})."`
}

func (verifyCommand) Help() string {
	return `Example:

	pointbot dataset verify subsets`
}

func (c verifyCommand) Run() error {
	checks, err := eval.VerifySubsets(c.Dir)
	if err != nil {
		return err
	}
	failed := false
	for _, check := range checks {
		if check.Problem == "" {
			fmt.Println("PASS", check.File)
			continue
		}
		fmt.Printf("FAIL %s: %s\n", check.File, check.Problem)
		failed = true
	}
	if failed {
		return errors.New("a subset does not match its checksum: make it again from the export")
	}
	return nil
}
