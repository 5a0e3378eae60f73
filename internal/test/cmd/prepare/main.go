// Command prepare installs what the tests need and tries each server once, so
// that no test spends its time on a download. With -linter it installs only
// golangci-lint, and prints its path.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"pointbot/internal/test/testbed"
)

func main() {
	log.SetFlags(0)
	linter := flag.Bool("linter", false, "install only golangci-lint, and print its path")
	flag.Parse()
	prepare := servers
	if *linter {
		prepare = printLinter
	}
	if err := prepare(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func printLinter(ctx context.Context) error {
	path, err := testbed.Linter(ctx)
	fmt.Println(path)
	return err
}

func servers(ctx context.Context) error {
	if _, err := testbed.Chromium(ctx); err != nil {
		return err
	}

	gitea, err := testbed.StartGitea(ctx, testbed.GiteaOptions{})
	if err != nil {
		return err
	}
	gitea.Close()

	postgres, err := testbed.StartPostgres(ctx)
	if err != nil {
		return err
	}
	postgres.Close()

	ollama, err := testbed.StartOllama(ctx, 0)
	if err != nil {
		return err
	}
	defer ollama.Close()
	return ollama.Get(ctx, testbed.TestModel)
}
