package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"pointbot/estimator"
	"pointbot/estimator/backlog"
	"pointbot/estimator/story"
	"pointbot/trackers"
)

var errNoItems = usagef("there is nothing to estimate: give a file, pipe a list in (Markdown, plain lines, CSV, TSV, xlsx or JSON), " +
	"or use --title or --project")

func (c estimateCommand) items(ctx context.Context, s settings, terminal *backlog.Terminal) ([]estimator.Request, error) {
	switch {
	case c.Title != "":
		one, _ := story.Parse(c.Title, c.Description)
		one.AcceptanceCriteria = strings.TrimSpace(one.AcceptanceCriteria + "\n" + c.Acceptance)
		return []estimator.Request{{Project: c.Project, Story: one}}, nil
	case c.Project != "" && c.File == "":
		return c.issues(ctx, s)
	}
	list, err := c.list(ctx, terminal)
	switch {
	case errors.Is(err, backlog.ErrEmpty) && isStdin(c.File):
		return nil, errNoItems
	case err != nil:
		return nil, err
	}
	fmt.Fprintln(os.Stderr, cmp.Or(list.Summary, "Read the list."))
	for _, text := range list.Skipped {
		fmt.Fprintf(os.Stderr, "Not read as an item: %.80q\n", text)
	}
	for i := range list.Items {
		list.Items[i].Project = cmp.Or(list.Items[i].Project, c.Project)
	}
	return list.Items, nil
}

func (c estimateCommand) list(ctx context.Context, terminal *backlog.Terminal) (backlog.List, error) {
	switch {
	case isStdin(c.File) && terminal != nil:
		return terminal.Paste(ctx)
	case c.File == "" && isTerminal(os.Stdin):
		return backlog.List{}, backlog.ErrEmpty
	}
	file, err := openFileOrStdin(c.File)
	if err != nil {
		return backlog.List{}, err
	}
	defer file.Close()
	list, err := backlog.ReadWith(file, c.File, c.Column)
	if err != nil && !isStdin(c.File) {
		err = fmt.Errorf("%s: %w", c.File, err)
	}
	return list, err
}

func (c estimateCommand) issues(ctx context.Context, s settings) ([]estimator.Request, error) {
	tracker, project, err := s.findProject(ctx, c.Project)
	if err != nil {
		return nil, err
	}
	var issues []trackers.Issue
	// A query of the user's own says for itself whether closed issues count.
	for issue, err := range tracker.Issues(ctx, project, trackers.Query{OpenOnly: c.JQL == "", Milestone: c.Milestone, Filter: c.JQL}) {
		if err != nil {
			return nil, err
		}
		if issues = append(issues, issue); len(issues) > backlog.MaxItems {
			return nil, backlog.ErrTooMany
		}
	}
	if len(issues) == 0 {
		return nil, fmt.Errorf("%s has no open issues that match", project.Name)
	}
	// Oldest first, whichever way the tracker lists them; a query keeps its own order.
	if c.JQL == "" {
		slices.SortFunc(issues, func(a, b trackers.Issue) int {
			return cmp.Or(a.Created.Compare(b.Created), len(a.Key)-len(b.Key), cmp.Compare(a.Key, b.Key))
		})
	}
	items := make([]estimator.Request, len(issues))
	for i, issue := range issues {
		items[i] = estimator.Request{StoryID: issue.Key, Project: project.Name}
		items[i].Story, _ = story.Parse(issue.Title, issue.Body)
	}
	return items, nil
}
