package main

import (
	"cmp"
	"context"
	"os"

	"pointbot/estimator"
	"pointbot/estimator/story"
	"pointbot/internal/plumbing/jiramarkup"
	"pointbot/internal/plumbing/limits"
	"pointbot/internal/plumbing/markdown"
	"pointbot/internal/plumbing/table"
)

type parseCommand struct {
	File  string `arg:"" optional:"" help:"The issue's body in Markdown or Jira's wiki markup; - or nothing for standard input."`
	Title string `help:"The issue's title."`
	Model string `placeholder:"NAME" help:"A model that fills the metadata which the Markdown does not give, such as anthropic/sonnet (POINTBOT_PARSER)."`
}

func (parseCommand) Help() string {
	return `Example:

    pointbot parse issue.md --title "Export orders as CSV"`
}

// parsedIssue is the output of parse: one JSON object with the fields of both types.
type parsedIssue struct {
	story.Story
	story.Metadata
}

func (c parseCommand) Run(ctx context.Context, s settings) error {
	if c.File == "" && isTerminal(os.Stdin) {
		return usagef("give a Markdown file, or pipe the issue's body in")
	}
	body, err := c.readBody()
	if err != nil {
		return err
	}
	// The parser reads no more than this, so no more is worth converting.
	body = body[:min(len(body), markdown.MaxBytes)]
	if jiramarkup.IsWiki(body) {
		body = jiramarkup.Wiki(body, nil)
	}
	options := s.Estimator(s.log)
	options.Model = estimator.NoModel
	options.Parser = cmp.Or(c.Model, options.Parser)
	engine, err := estimator.New(options)
	if err != nil {
		return err
	}
	var parsed parsedIssue
	parsed.Story, _ = story.Parse(c.Title, body)
	parsed.Metadata = engine.Metadata(ctx, c.Title, body)
	return table.WriteJSON(os.Stdout, parsed)
}

// readBody returns the text of the file, converted to UTF-8.
func (c parseCommand) readBody() (string, error) {
	file, err := openFileOrStdin(c.File)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := limits.ReadAll(file)
	if err != nil {
		return "", err
	}
	if text, err := table.Text(data); err == nil {
		return text, nil
	}
	// The data is not text: it may hold NUL bytes. The parser accepts any input, so it
	// gets the bytes as they are.
	return string(data), nil
}
