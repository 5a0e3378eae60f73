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

var errNoItems = usagef("there is nothing to estimate: " +
	"give a file, pipe a list in (Markdown, plain lines, CSV, TSV, xlsx or JSON), or use --title or --project")

// readItems returns what to estimate: the story in the flags, a project's issues, or
// the items of a list. terminal is nil if no questions may be asked.
func (c estimateCommand) readItems(
	ctx context.Context, s settings, terminal *backlog.Terminal,
) ([]estimator.Request, error) {
	switch {
	case c.Title != "":
		return []estimator.Request{c.itemFromFlags()}, nil
	case c.fromTracker():
		return c.itemsFromTracker(ctx, s)
	default:
		return c.itemsFromList(ctx, terminal)
	}
}

func (c estimateCommand) itemFromFlags() estimator.Request {
	parsed, _ := story.Parse(c.Title, c.Description)
	parsed.AcceptanceCriteria = strings.TrimSpace(parsed.AcceptanceCriteria + "\n" + c.Acceptance)
	return estimator.Request{Project: c.Project, Story: parsed}
}

// itemsFromList reads a list, and says on standard error what it read and what it skipped.
func (c estimateCommand) itemsFromList(ctx context.Context, terminal *backlog.Terminal) ([]estimator.Request, error) {
	list, err := c.readList(ctx, terminal)
	if errors.Is(err, backlog.ErrEmpty) && isStdin(c.File) {
		return nil, errNoItems
	}
	if err != nil {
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

// readList reads the file or standard input. At a terminal it asks the user to paste a list.
func (c estimateCommand) readList(ctx context.Context, terminal *backlog.Terminal) (backlog.List, error) {
	if isStdin(c.File) && terminal != nil {
		return terminal.Paste(ctx)
	}
	// With --no-input, the command must not wait for someone to type.
	if c.File == "" && isTerminal(os.Stdin) {
		return backlog.List{}, backlog.ErrEmpty
	}
	file, err := openFileOrStdin(c.File)
	if err != nil {
		return backlog.List{}, err
	}
	defer file.Close()
	list, err := backlog.ReadWith(file, c.File, c.Column)
	if err != nil {
		if isStdin(c.File) {
			return backlog.List{}, err
		}
		return backlog.List{}, fmt.Errorf("%s: %w", c.File, err)
	}
	return list, nil
}

// itemsFromTracker returns the project's issues that match --milestone or --jql.
func (c estimateCommand) itemsFromTracker(ctx context.Context, s settings) ([]estimator.Request, error) {
	tracker, project, err := s.findProject(ctx, c.Project)
	if err != nil {
		return nil, err
	}
	// A JQL query decides for itself whether closed issues count, and in which order they come.
	hasJQL := c.JQL != ""
	query := trackers.Query{OpenOnly: !hasJQL, Milestone: c.Milestone, Filter: c.JQL}
	var issues []trackers.Issue
	for issue, err := range tracker.Issues(ctx, project, query) {
		if err != nil {
			return nil, err
		}
		issues = append(issues, issue)
		if len(issues) > backlog.MaxItems {
			return nil, backlog.ErrTooMany
		}
	}
	if len(issues) == 0 {
		return nil, fmt.Errorf("%s has no open issues that match", project.Name)
	}
	if !hasJQL {
		slices.SortFunc(issues, oldestFirst)
	}
	items := make([]estimator.Request, len(issues))
	for i, issue := range issues {
		parsed, _ := story.Parse(issue.Title, issue.Body)
		items[i] = estimator.Request{StoryID: issue.Key, Project: project.Name, Story: parsed}
	}
	return items, nil
}

// oldestFirst orders issues by when they were created, and then by their number.
// Shorter keys come first, so that SHOP-9 is before SHOP-10.
func oldestFirst(a, b trackers.Issue) int {
	return cmp.Or(a.Created.Compare(b.Created), len(a.Key)-len(b.Key), cmp.Compare(a.Key, b.Key))
}
